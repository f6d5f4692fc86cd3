import { expect, test } from 'vitest';
import * as z from 'zod';
import { repairArgs } from '../../shared/coerce/repair-args.js';
import { listSloppyForms } from '../../shared/testing/sloppy-forms.js';

type Sample = [schema: z.ZodType, value: unknown];
type Pick = <Item>(items: Item[]) => Item;

const keys = ['name', 'unitPrice', 'value', 'item', 'args', 'type', 'fields', 'text'];
const junk = [null, '', '{', '[1', 'None', NaN, 1e30, [], {}, [[]], { value: {} }, { 0: 1 }, 1n];

function createPick(seed: number): Pick {
  let state = seed * 7919;
  return <Item>(items: Item[]) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length] as Item;
  };
}

function generate(pick: Pick, depth: number): Sample {
  if (depth === 0 || pick([true, false, false])) {
    return pick<Sample>([
      [z.string(), pick(['', 'elm', '42', '007', 'null', '{"a":1}', "it's, é\n"])],
      [z.number(), pick([0, -1.5, 1.125, 1e-7, 123456.789])],
      [z.int().nullable(), pick([null, 0, 1000])],
      [z.boolean(), pick([true, false])],
      [z.enum(['on_hold', 'open']), pick(['on_hold', 'open'])],
      [z.iso.date(), '2032-02-29'],
      [z.union([z.number(), z.string()]), pick([1, '1'])],
    ]);
  }
  const [schema, value] = generate(pick, depth - 1);
  return pick<Sample>([
    [z.array(schema), pick([[], [value], [value, value]])],
    [z.tuple([z.int(), schema]), [1, value]],
    [z.record(z.string(), schema), { [pick(keys)]: value }],
    generateObject(pick, depth),
  ]);
}

function generateObject(pick: Pick, depth: number): Sample {
  const shape: Record<string, z.ZodType> = {};
  const value: Record<string, unknown> = {};
  for (const key of new Set([pick(keys), pick(keys), pick(keys)])) {
    const [schema, child] = generate(pick, depth - 1);
    const isOptional = pick([true, false]);
    shape[key] = isOptional ? schema.optional() : schema;
    if (!isOptional || pick([true, false])) value[key] = child;
  }
  return [z.object(shape), value];
}

function corrupt(pick: Pick, value: unknown): unknown {
  if (typeof value !== 'object' || !value) return pick([value, pick(junk)]);
  if (Array.isArray(value)) return value.map((item) => corrupt(pick, item));
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, corrupt(pick, it)]));
}

const samples = Array.from({ length: 100 }, (_, at) => generateObject(createPick(at + 1), 3));

test('valid input is unchanged', () => {
  for (const [schema, value] of samples) {
    expect(repairArgs(schema, value)).toEqual({ ok: true, value, input: value, repairs: [] });
  }
});

test('every sloppy form comes back equal, by the rule that it names', () => {
  const rules = new Set<string>();
  for (const [schema, value] of samples) {
    for (const { rule, args } of listSloppyForms(z.toJSONSchema(schema, { io: 'input' }), value)) {
      const result = repairArgs(schema, args);
      const label = `${rule}: ${JSON.stringify(args)}`;
      expect(result.ok ? result.value : result, label).toEqual(value);
      expect(result.ok && result.repairs.map((repair) => repair.rule), label).toContain(rule);
      rules.add(rule);
    }
  }
  expect(rules.size).toBe(19);
});

test('junk breaks nothing, and repairing what was repaired changes nothing', () => {
  const pick = createPick(1);
  for (const [schema, value] of samples) {
    for (const args of [pick(junk), ...Array.from({ length: 8 }, () => corrupt(pick, value))]) {
      const result = repairArgs(schema, args);
      if (result.ok) expect(repairArgs(schema, result.input)).toEqual({ ...result, repairs: [] });
      else expect(result.issues[0]?.message).not.toMatch(/could not be read|threw/);
    }
  }
});

test.each([1, '1', 'many'])('work grows in step with nested unions around %j', (leaf) => {
  function countChecks(depth: number) {
    let checks = 0;
    const size = z.number().refine(() => ++checks > 0);
    const node: z.ZodType = z.lazy(() =>
      z.union([
        z.object({ next: node.optional(), size, left: z.boolean() }),
        z.object({ next: node.optional(), size, right: z.boolean() }),
      ]),
    );
    let input: object = { size: leaf, right: true };
    for (let level = 0; level < depth; level += 1) input = { next: input, size: 1, right: true };
    expect(repairArgs(node, input).ok).toBe(leaf !== 'many');
    return checks;
  }
  expect(countChecks(14)).toBeLessThan(countChecks(7) * 2.5);
});
