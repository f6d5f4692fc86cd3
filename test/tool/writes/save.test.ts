import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fields, toIdKey } from 'surehand';
import { callTool } from 'surehand/testing';
import { ask } from '../../support/approval.js';
import { attic, createRooms, floorKey, roomIdKey } from './rooms.js';

const approve = { approve: true };
const cellar = { name: 'Cellar', seats: 2, floorIdKey: floorKey('f2') };
const pathsOf = ({ error }) => error.issues.map(({ path }) => path).sort();
const withField = (extra, value?) =>
  createRooms({
    save: { fields: z.object({ name: z.string(), extra }) },
    stored: { name: 'Attic', extra: value },
  });

describe('fields', () => {
  test.each([undefined, null, '', ' \n'])('all stay when they are sent as %j', async (blank) => {
    const { saveRoom, read } = createRooms();
    const blanks = Object.fromEntries([...Object.keys(attic), 'clear'].map((key) => [key, blank]));
    const first = await callTool(saveRoom, { ...blanks, roomIdKey, seats: 5 }, approve);
    expect(first).toMatchObject({ result: { IdKey: roomIdKey, Saved: ['Seats'] } });
    await callTool(saveRoom, { ...blanks, roomIdKey, name: 'Loft' }, approve);
    expect(read()).toEqual({ ...attic, seats: 5, name: 'Loft' });
  });

  test.each([
    ['coerced number', z.coerce.number(), 7],
    ['coerced boolean', z.coerce.boolean(), true],
    ['date', z.date(), new Date(5)],
    ['list', z.array(z.string()), ['a']],
    ['amount', fields.money('USD'), { minor: 100, currency: 'USD' }],
    ['email', z.email(), 'a@example.com'],
    ['text that is transformed', z.string().transform((text) => text.split(',')), ['a']],
    ['text with a fallback', z.string().min(1).catch('x'), 'a'],
  ])('a blank changes no %s', async (_, schema, extra) => {
    for (const blank of [undefined, null, '', ' ']) {
      const { saveRoom, read } = withField(schema, extra);
      await callTool(saveRoom, { roomIdKey, name: 'Loft', extra: blank }, approve);
      expect(read(), JSON.stringify(blank)).toEqual({ name: 'Loft', extra });
    }
  });

  test('false and 0 are values', async () => {
    const { saveRoom, read } = withField(z.number(), 3);
    await callTool(saveRoom, { roomIdKey, extra: 0 }, approve);
    expect(read().extra).toBe(0);
    const flagged = withField(z.boolean().default(true), true);
    await callTool(flagged.saveRoom, { roomIdKey, extra: false }, approve);
    expect(flagged.read().extra).toBe(false);
  });

  test('a new record gets the defaults', async () => {
    const { saveRoom, rows } = createRooms();
    const { result } = await callTool(saveRoom, { ...cellar, roomIdKey: null, kind: '' }, approve);
    const [id, { values }] = [...rows].at(-1);
    expect(values).toEqual({
      ...cellar,
      floorIdKey: 'f2',
      kind: 'hall',
      isOpen: true,
      phone: null,
    });
    expect(result.IdKey).toBe(toIdKey('Room', id));
  });

  test('clear empties an optional field and a nullable one', async () => {
    const { saveRoom, read } = createRooms();
    await callTool(saveRoom, { roomIdKey, note: null, clear: ['note', 'phone'] }, approve);
    expect(read()).toEqual({ ...attic, note: undefined, phone: null });
  });

  test('clear empties a nullable field that has a default', async () => {
    const { saveRoom, read } = withField(z.string().nullable().default('new'), 'old');
    await callTool(saveRoom, { roomIdKey, clear: ['extra'] }, approve);
    expect(read().extra).toBeNull();
  });

  test.each([{ clear: ['name'] }, { clear: ['kind'] }, { clear: ['note'], note: 'Warm' }])(
    '%j is refused',
    async (args) => {
      const { saveRoom, read } = createRooms();
      const { error } = await callTool(saveRoom, { roomIdKey, ...args }, approve);
      expect(error.code).toBe('invalid_arguments');
      expect(read()).toEqual(attic);
    },
  );

  test('a refinement after optional() holds', async () => {
    const schema = z
      .string()
      .optional()
      .refine((text) => text !== 'bad');
    const { saveRoom } = withField(schema);
    expect(pathsOf(await callTool(saveRoom, { roomIdKey, extra: 'bad' }))).toEqual(['extra']);
  });

  test('the model is told what a new record needs, and sees no default', () => {
    const { manifest } = createRooms().saveRoom;
    expect(manifest.parameters.description).toContain('A new room needs name, seats, floorIdKey.');
    expect(manifest.parameters.required ?? []).toEqual([]);
    expect(manifest.parameters.properties.kind).toEqual({
      type: 'string',
      enum: ['office', 'hall'],
    });
  });

  test.each([
    [{ ownerIdKey: fields.idKey('User') }, 'Give it a relation'],
    [{ clear: z.string() }, 'added for you'],
    [{ doors: z.array(z.object({ to: fields.idKey('Room') })) }, 'list of keys', { doors() {} }],
  ])('a mistake in the definition throws: %#', (shape, message, relations = {}) => {
    expect(() => createRooms({ save: { fields: z.object(shape), relations } })).toThrow(message);
  });
});

describe('defaults inside a field', () => {
  const alerts = z.object({ email: z.boolean().default(true), sms: z.boolean().default(false) });
  const off = { email: false, sms: false };
  const sms = { sms: true };
  const by = (name, shape) => z.object({ by: z.literal(name), ...shape });

  test.each([
    ['an object', alerts, off, sms, 'email'],
    ['an optional object, as JSON text', alerts.optional(), off, '{"sms":true}', 'email'],
    ['a deeper object', z.object({ alerts }), { alerts: off }, { alerts: sms }, 'alerts.email'],
    ['a whole default', z.object({ alerts: alerts.prefault({}) }), { alerts: off }, {}, 'alerts'],
    ['a list', z.array(alerts), [{ ...off, email: true }, off], [sms], '0.email'],
    ['a record', z.record(z.string(), alerts), { ana: off }, { ana: sms }, 'ana.email'],
    ['a fallback', z.object({ n: z.number().catch(0), sms: z.boolean() }), { n: 3 }, sms, 'n'],
    ['a transform', alerts.transform(Object.values), [false, false], sms, 'email'],
    [
      'a union',
      z.union([by('post', { email: z.boolean().optional() }), by('phone', alerts.shape)]),
      { by: 'phone', ...off },
      { by: 'phone', ...sms },
      'email',
    ],
  ])('replace nothing that is stored in %s', async (_, schema, stored, extra, key) => {
    const { saveRoom, read } = withField(schema, stored);
    const answer = await callTool(saveRoom, { roomIdKey, extra }, approve);
    expect([pathsOf(answer), read().extra]).toEqual([[`extra.${key}`], stored]);
  });

  test('the refusal comes with other problems, and says enough to mend the call', async () => {
    const { saveRoom, read } = withField(alerts, off);
    const { error } = await callTool(saveRoom, { roomIdKey, name: [1, 2], extra: sms }, approve);
    expect(error.issues).toMatchObject([
      { path: 'name' },
      { path: 'extra.email', message: expect.stringContaining(JSON.stringify(off)) },
    ]);
    await callTool(saveRoom, { roomIdKey, extra: { ...off, ...sms } }, approve);
    expect(read().extra).toEqual({ email: false, sms: true });
  });

  test.each([
    ['a new record', off, { name: 'Loft' }],
    ['a field that was empty', undefined, { roomIdKey }],
    ['a value that is the default', { email: true, sms: false }, { roomIdKey }],
  ])('apply to %s', async (_, stored, args) => {
    const { saveRoom, rows } = withField(alerts.optional(), stored);
    await callTool(saveRoom, { ...args, extra: sms }, approve);
    expect([...rows.values()].at(-1).values.extra).toEqual({ email: true, sms: true });
  });

  test.each([
    z.array(z.string()).default([]).readonly(),
    z
      .string()
      .default('new')
      .transform((text) => [text]),
  ])('a default under another wrapper changes no field that is left out: %#', async (schema) => {
    const { saveRoom, read } = withField(schema, ['old']);
    await callTool(saveRoom, { roomIdKey, name: 'Loft' }, approve);
    expect(read()).toEqual({ name: 'Loft', extra: ['old'] });
  });
});

describe('problems', () => {
  test('a bad value, a missing field, a dead relation and a taken name come in one answer', async () => {
    const { saveRoom, rows } = createRooms();
    const args = { name: 'Attic', kind: 'cave', floorIdKey: floorKey('gone') };
    const answer = await callTool(saveRoom, args, approve);
    expect(pathsOf(answer)).toEqual(['floorIdKey', 'kind', 'name', 'seats']);
    expect(rows.size).toBe(1);
  });

  test('an update with a bad item in a list is still validated, and nothing of it is saved', async () => {
    const { saveRoom, rows, read } = withField(z.array(z.number()), [1]);
    rows.set('r2', { version: 1, values: { name: 'Loft' } });
    const answer = await callTool(saveRoom, { roomIdKey, name: 'Loft', extra: [1, 'x'] }, approve);
    expect(pathsOf(answer)).toEqual([expect.stringMatching(/^extra/), 'name']);
    expect(read().name).toBe('Attic');
  });

  test('a stored record that lacks a needed field is still validated', async () => {
    const { saveRoom, rows } = createRooms({ stored: { ...attic, seats: null } });
    rows.set('r2', { version: 1, values: { name: 'Loft' } });
    expect(pathsOf(await callTool(saveRoom, { roomIdKey, name: 'Loft' }))).toEqual(['name']);
  });

  test("the schema's own refinement sees stored and new values together", async () => {
    const schema = z
      .object({ name: z.string(), least: z.number(), most: z.number() })
      .refine(({ least, most }) => least <= most, { path: ['most'], error: 'Too low.' });
    const stored = { name: 'Attic', least: 3, most: 5 };
    const { saveRoom } = createRooms({ save: { fields: schema }, stored });
    expect(pathsOf(await callTool(saveRoom, { roomIdKey, most: 2 }))).toEqual(['most']);
    expect((await callTool(saveRoom, { roomIdKey, most: 4 }, approve)).status).toBe('Success');
    expect(pathsOf(await callTool(saveRoom, { name: 'Loft', most: 2 }))).toEqual(['least']);
  });

  test.each([
    [{ roomIdKey: 'room_aaaaaaaaaaaaaaaaaaaaaaaaaa' }, 'invalid_arguments'],
    [{ roomIdKey: 'r1' }, 'invalid_arguments'],
    [{ roomIdKey: 0 }, 'invalid_arguments'],
    [{ roomIdKey: floorKey('f1') }, 'invalid_arguments'],
    [{ recordNumber: roomIdKey }, 'invalid_arguments'],
    [{ roomIdKey: toIdKey('Room', 'gone') }, 'not_found'],
  ])('a made-up key creates nothing: %j', async (key, code) => {
    const { saveRoom, rows } = createRooms();
    const fromAgent = { ...approve, manifest: saveRoom.manifest.digest };
    expect((await callTool(saveRoom, { ...cellar, ...key }, fromAgent)).error.code).toBe(code);
    expect([...rows.values()]).toEqual([{ version: 1, values: attic }]);
  });

  test('without the role, nothing is loaded', async () => {
    const { saveRoom } = createRooms({ save: { roles: ['staff'], load: expect.unreachable } });
    const { error } = await callTool(saveRoom, { roomIdKey, seats: 'many' }, approve);
    expect(error.code).toBe('forbidden');
  });
});

describe('races and repeats', () => {
  test('a record that changed is asked about again, though the summary reads the same', async () => {
    const { saveRoom, change, read } = createRooms();
    const { summary, approve } = await ask(saveRoom, { roomIdKey, seats: 5 });
    change({ note: 'Warm' });
    expect(await approve()).toMatchObject({ status: 'NeedsConfirmation', summary });
    expect(read().seats).toBe(4);
  });

  test('a change between the last load and the save is kept, and asks again', async () => {
    const { saveRoom, hooks, change, read } = createRooms();
    const { approve } = await ask(saveRoom, { roomIdKey, seats: 5 });
    hooks.beforeWrite = () => change({ seats: 9 });
    expect((await approve()).summary).toContain('Seats: 9 → 5');
    expect(read().seats).toBe(9);
  });

  test.each([false, 0])('a save that keeps giving %j is never reported as done', async (answer) => {
    const { saveRoom } = createRooms({ save: { save: () => answer } });
    for (const args of [cellar, { roomIdKey, seats: 5 }]) {
      expect((await callTool(saveRoom, args, approve)).error?.code).toBe('changed');
    }
  });

  test.each([{}, { validate: undefined }])(
    'a repeated creation makes one record: %#',
    async (save) => {
      const { saveRoom, rows } = createRooms({ save });
      const { approve, repeat } = await ask(saveRoom, cellar);
      const { result, receipt } = await approve();
      expect(await repeat()).toMatchObject({ status: 'Success', result, receipt });
      expect(rows.size).toBe(2);
    },
  );

  test('two creations that are not one call make two records', async () => {
    const { saveRoom, rows } = createRooms({ save: { validate: undefined } });
    await callTool(saveRoom, cellar, approve);
    await callTool(saveRoom, cellar, approve);
    expect(rows.size).toBe(3);
  });

  test('a data source may choose the id of a new record', async () => {
    const { saveRoom } = createRooms({ save: { save: () => ({ id: 17 }) } });
    expect((await callTool(saveRoom, cellar, approve)).result.IdKey).toBe(toIdKey('Room', 17));
  });

  test('a repeated update writes once, and never over a later change', async () => {
    const { saveRoom, rows, change, read } = createRooms();
    const { approve, repeat } = await ask(saveRoom, { roomIdKey, seats: 5 });
    await approve();
    expect((await repeat()).status).toBe('Success');
    expect(rows.get('r1').version).toBe(2);
    change({ seats: 4 });
    expect((await repeat()).status).toBe('Unknown');
    expect(read().seats).toBe(4);
  });

  test('an update that changes nothing neither asks nor writes', async () => {
    const { saveRoom, rows } = createRooms();
    expect((await callTool(saveRoom, { roomIdKey, seats: 4 })).result.Saved).toEqual([]);
    expect(rows.get('r1').version).toBe(1);
  });
});
