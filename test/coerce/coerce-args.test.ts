import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { coerceArgs } from '../../shared/coerce/coerce-args.js';

const text = z.string();
const point = z.object({ x: z.number(), y: z.number().optional() });
const texts = z.array(text);
const pet = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('cat'), lives: z.int() }),
  z.object({ kind: z.literal('dog'), name: text }),
]);

const coerceOne = (schema, value) => coerceArgs(z.object({ it: schema }), { it: value });
const pathsOf = (result) => result.issues?.map(({ path }) => path);

describe('repairs', () => {
  it.each([
    ['value-wrapper', text, { value: 'a' }, 'a'],
    ['value-wrapper', z.union([z.number(), text]), { value: '8' }, '8'],
    ['value-wrapper', z.record(text, z.int()), { value: { a: 1 } }, { a: 1 }],
    ['value-wrapper', z.coerce.string(), { value: 'a' }, 'a'],
    ['text-wrapper', z.number(), { text: '2.5' }, 2.5],
    ['item-wrapper', texts, { item: 'a' }, ['a']],
    ['schema-echo', z.int(), { type: 'INTEGER', value: 4 }, 4],
    ['protobuf-value', texts, { listValue: { values: [{ string_value: 'a' }] } }, ['a']],
    ['one-element-list', point, [{ x: 1 }], { x: 1 }],
    ['list-from-item', z.array(point), { x: 1 }, [{ x: 1 }]],
    ['list-from-item', z.array(z.object({ value: text })), { value: 'a' }, [{ value: 'a' }]],
    ['index-keyed-object', texts, { 1: 'b', 0: 'a' }, ['a', 'b']],
    ['string-from-number', text, 90210, '90210'],
    ['number-from-string', z.number(), '-7.654,3', -7654.3],
    ['number-from-string', z.number(), '0,125', 0.125],
    ['number-from-string', z.number().catch(0), '6', 6],
    ['number-from-string', z.union([z.int(), z.array(z.int())]), '6', 6],
    ['number-from-string', z.tuple([text, z.int()]), ['a', '2'], ['a', 2]],
    ['number-from-string', z.int().transform((count) => count * 2), '4', 8],
    ['number-from-string', point.and(z.object({ z: z.int() })), { x: 1, z: '2' }, { x: 1, z: 2 }],
    ['number-from-string', z.preprocess((value) => value, point), { x: '1' }, { x: 1 }],
    ['boolean-word', z.boolean(), ' NO ', false],
    ['boolean-word', z.coerce.boolean(), 'false', false],
    ['enum-spelling', z.enum(['on_hold', 'open']), 'On Hold', 'on_hold'],
    ['enum-spelling', pet, { kind: 'DOG', name: 7 }, { kind: 'dog', name: '7' }],
    ['date-spelling', z.iso.date(), 'June 3rd, 2031', '2031-06-03'],
    ['date-spelling', z.iso.date(), '5.5.2031', '2031-05-05'],
    ['surrounding-space', z.email(), ' demo@example.com', 'demo@example.com'],
    ['null-word', z.int().nullable(), 'None', null],
    ['null-as-absent', z.int().default(9), { value: null }, 9],
    ['json-text', point, "```json\n{x: 1, 'y': None,}\n```", { x: 1 }],
    ['json-text', texts, '["a\nb"]', ['a\nb']],
    ['key-spelling', point, { x: 1, Y: 2 }, { x: 1, y: 2 }],
    ['arguments-wrapper', point, { x: 1, params: '{"y":2}' }, { x: 1, y: 2 }],
    ['dotted-key', z.object({ at: z.array(point) }), { 'at[0].x': 1 }, { at: [{ x: 1 }] }],
    ['dotted-key', z.object({ at: point }), { at: { x: 1 }, 'at.y': 2 }, { at: { x: 1, y: 2 } }],
  ])('%s, case %#', (rule, schema, input, expected) => {
    const result = coerceOne(schema, input);
    expect(result).toEqual({
      ok: true,
      value: { it: expected },
      repairs: expect.arrayContaining([expect.objectContaining({ rule })]),
    });
  });

  it('reports a key that an earlier option of a preprocessed union strips', () => {
    const schema = z.preprocess((it) => it, z.union([z.object({ x: z.number() }), point]));
    expect(coerceArgs(schema, { x: 1, y: 2 }).repairs).toEqual([
      { path: 'y', rule: 'unknown-key' },
    ]);
  });

  it('drops unknown keys and reports their paths', () => {
    const input = JSON.parse('{"it":[{"x":1,"why":2}],"__proto__":{"admin":true}}');
    expect(coerceArgs(z.object({ it: z.array(point) }), input)).toStrictEqual({
      ok: true,
      value: { it: [{ x: 1 }] },
      repairs: [
        { path: 'it.0.why', rule: 'unknown-key' },
        { path: '__proto__', rule: 'unknown-key' },
      ],
    });
  });

  it.each([
    [text, '{"value":1}', '{"value":1}'],
    [z.looseObject({ aB: text.optional() }), { a_b: 1 }, { a_b: 1 }],
    [z.preprocess((old) => ({ x: old.left }), point), { left: 1 }, { x: 1 }],
    [z.int().catch(0), 'many', 0],
  ])('leaves valid input to the schema, case %#', (schema, input, it) => {
    expect(coerceOne(schema, input)).toEqual({ ok: true, value: { it }, repairs: [] });
  });
});

describe('refusals', () => {
  it.each([
    [z.number(), '7,654'],
    [z.int(), '2.000'],
    [z.number(), '0x1f'],
    [z.int(), '9007199254740993'],
    [z.int(), '1.00000000000000000001'],
    [text, 2 ** 60],
    [text, { value: 'a', text: 'b' }],
    [z.number(), { value: 5, unit: 'kg' }],
    [z.enum(['A', 'B']), 'a-'],
    [z.enum(['ab', 'AB']), 'Ab'],
    [z.iso.date(), '01/02/2031'],
    [z.iso.date(), '30 Feb 2031'],
    [texts, 'a, b'],
    [texts, '["a"'],
    [texts, { 0: 'a', 2: 'c' }],
    [z.array(texts), ['a', 'b']],
    [point, '{"x":1,"x":2}'],
    [z.union([z.number(), z.boolean()]), '1'],
  ])('does not guess, case %#', (schema, input) => {
    expect(pathsOf(coerceOne(schema, input))).toEqual(['it']);
  });

  it.each([
    [point, { x: 1, X: 2 }, 'it.x'],
    [point, { x: 1, args: { x: 2 } }, 'it.x'],
    [pet, { kind: 'eel' }, 'it.kind'],
    [z.union([z.object({ a: text.optional() }), z.object({ n: z.int() })]), { n: 'x' }, 'it.n'],
  ])('names the inner path, case %#', (schema, input, path) => {
    expect(pathsOf(coerceOne(schema, input))).toEqual([path]);
  });

  it('gives every problem a sentence', () => {
    const schema = z.object({
      room: text.meta({ examples: ['4B'] }),
      guests: z.int().max(6, 'Rooms sleep six.'),
      pet,
      stay: point.refine(({ x }) => x > 0, { error: 'Stay a night.', path: ['x'] }),
    });
    const { issues } = coerceArgs(schema, { guests: 8, pet: { kind: 'eel' }, stay: { x: 0 } });
    expect(issues.map(({ message }) => message)).toEqual([
      '"room" is missing and must be text (for example "4B").',
      '"guests" must be a whole number no greater than 6 (for example 3), but got 8: Rooms sleep six.',
      '"pet.kind" must be one of "cat", "dog", but got "eel".',
      '"stay.x" must be a number (for example 12.5), but got 0: Stay a night.',
    ]);
  });
});

describe('awkward input', () => {
  const boom = () => {
    throw new Error('private');
  };
  const cycle = {};
  cycle.self = cycle;

  it.each([
    [z.unknown(), cycle],
    [point, Object.defineProperty({}, 'x', { get: boom, enumerable: true })],
    [point, '['.repeat(100_000)],
    [text, 1n],
    [text.refine(boom), 'a'],
    [text.refine(async () => boom()), 'a'],
    [text.transform(async () => boom()), 'a'],
    [point.superRefine(async () => boom()), { x: 1 }],
  ])('is refused without a throw, case %#', (schema, input) => {
    const result = coerceOne(schema, input);
    expect(result.ok).toBe(false);
    expect(JSON.stringify(result)).not.toContain('private');
  });

  it('takes 64 levels and refuses 65', () => {
    const nest = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));
    expect(coerceArgs(z.unknown(), nest(64)).ok).toBe(true);
    expect(coerceArgs(z.unknown(), nest(65)).issues[0].message).toContain('64 levels');
  });

  it('checks each level of nested unions a bounded number of times', () => {
    let checks = 0;
    const size = z.int().refine(() => ++checks < 5000 || boom());
    const node = z.lazy(() =>
      z.union(
        ['a', 'b'].map((tag) => z.object({ tag: z.literal(tag), size, next: node.optional() })),
      ),
    );
    let input;
    for (let level = 0; level < 50; level++) input = { tag: 'b', size: String(level), next: input };
    expect(coerceArgs(node, input).repairs).toHaveLength(50);
    expect(checks).toBeLessThan(50 * 6);
  });
});
