import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createRefusingServer } from '../../infra/build/canaries/refusing-server.js';
import { serveGrpc } from '../support/grpc.js';
import * as z from 'zod';
import { failure } from '../../shared/index.js';
import { call, say, spyTool, startAgent, startModel } from '../support/agent.js';
import { createLocalData, sessions } from './run-sessions.js';

const ID = 'a'.repeat(32);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function restoreFormat1() {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-01-01T12:05:00Z') });
  const documents = JSON.parse(
    readFileSync('test/agent/fixtures/format-1.json', 'utf8'),
    (key, value) => (value && /(At|Until)$/.test(key) ? new Date(value) : value),
  );
  const local = createLocalData();
  await local.store.commit(documents.map((document) => ({ ...document, operation: 'create' })));
  return { ...local, id: documents[0].id };
}

test('shows a session of format 1, and leaves it as it was', async () => {
  const { id, flags, store } = await restoreFormat1();
  const before = await store.query('surehandSessions', { limit: 9 });
  const shown = await sessions('show', id, ...flags);
  expect(shown).toMatch(/Turn 0, 2026-01-01T.*\n {2}[\d:.]{12} {2}user> Account A-1, in Oslo/);
  expect(shown).toMatch(/→ 1.0 choose \{"account":"A-1"[^]*← 1.0 choose: Success/);
  expect(shown).toMatch(/Still open\n {2}A confirmation, until .*: Pay A-1\?/);
  expect(await store.query('surehandSessions', { limit: 9 })).toEqual(before);
});

test('reads on past a damaged entry, and refuses an expired session', async () => {
  const { id, flags, store } = await restoreFormat1();
  const damaged = { collection: 'surehandEntries', id: `${id}-2`, data: { entry: '{' } };
  await store.commit([{ ...damaged, operation: 'update' }]);
  expect(await sessions('show', id, ...flags)).toMatch(/! Entry 2 cannot be read[^]*Pay A-1\?/);
  vi.setSystemTime(new Date('2036-01-01'));
  await expect(sessions('show', id, ...flags)).rejects.toThrow('expired at 2026');
});

test('a result keeps its arguments when the entries before it are gone', async () => {
  const { id, flags, store } = await restoreFormat1();
  await store.commit([{ collection: 'surehandEntries', id: `${id}-0`, operation: 'delete' }]);
  expect(await sessions('show', id, ...flags)).toMatch(
    /! 1 of the \d+ entries have expired[^]*called with \{"account":"A-1"/,
  );
});

test('replaces a file only with --force', async () => {
  const { id, flags, data } = await restoreFormat1();
  const args = ['export', id, ...flags, '--out', join(data, 'new', 'one.yaml')];
  expect(await sessions(...args)).toContain('personal data');
  await expect(sessions(...args)).rejects.toThrow(/exists already.*--force/);
  expect(await sessions(...args, '--force')).toContain('Wrote');
});

test("shows repairs, rules and an unfinished turn, and users' text only as text", async () => {
  const { store, flags } = createLocalData();
  const parameters = z.object({ count: z.number() });
  const guarded = spyTool('guarded', { parameters, check: () => failure('no', 'Not now.') });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const run = vi.fn(() => held);
  const slow = spyTool('slow', { parameters, sideEffect: true, run });
  const model = await startModel([
    call('guarded', { count: '2' }),
    say('No.'),
    call('slow', { count: 1 }),
    say('Done.'),
  ]);
  const session = await (await startAgent({ store, model, tools: [guarded, slow] })).open();
  await session.send('\u001b[2J\u001b]0;title\u0007hi\u202e\nTurn 99');
  const sending = session.send('Go on');
  await vi.waitFor(() => expect(run).toHaveBeenCalled(), 10_000);
  const [{ id, data }] = await store.query('surehandSessions', { limit: 1 });
  const shown = await sessions('show', id, ...flags);
  release({ status: 'NoData' });
  await sending;

  expect(shown).toMatch(/user> hi\n +\| Turn 99\n/);
  expect(shown).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  expect(shown).toMatch(/repaired count: .*\n +rule check: refused/);
  expect(shown).toMatch(new RegExp(`\nTurn ${data.openTurn}, .* \\(unfinished\\)`));
  expect(shown).toContain('slow has no result, and may have run');
  expect(shown).toContain(`Turn ${data.openTurn} is unfinished. An instance holds it`);
});

test.each([
  [[], 'ACTION must be show or export'],
  [['show'], 'ID must be the 32 hexadecimal digits'],
  [['show', 'ticket-1'], 'ID must be the 32 hexadecimal digits'],
  [['show', ID], 'Give --project'],
  [['show', ID, '--data', 'x'], '--data needs --local'],
  [['show', ID, '--local', '--env', 'x'], '--env does not go with --local'],
  [['show', ID, '--local', '--force'], '--force goes only with export'],
  [['show', ID, '--local', '--store', 'embedded', '--data', 'none'], 'There is no embedded data'],
])('%j is refused', async (args, message) => {
  await expect(sessions(...args)).rejects.toThrow(message);
});

test('a missing session says where it was looked for', async () => {
  await expect(sessions('show', ID, ...createLocalData().flags)).rejects.toThrow(
    /no session a+ in .*embedded.db\. It may have expired/,
  );
});

test('missing credentials say how to sign in', async () => {
  vi.stubEnv('FIRESTORE_EMULATOR_HOST', undefined);
  // With this set, Google's library looks nowhere else.
  vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', join(createLocalData().data, 'none.json'));
  await expect(sessions('show', ID, '--project', 'demo-shop')).rejects.toThrow(
    /no usable credentials.*gcloud auth application-default login/,
  );
});

test.each([
  [7, 'Missing or insufficient permissions.', 'roles/datastore.viewer'],
  [16, 'Invalid credentials.', 'application-default login'],
  [5, 'The database x does not exist for project y', '--project and --env'],
])("Firestore's status %i says what to do", async (status, message, advice) => {
  const places = [];
  const server = createRefusingServer(() => [status, message]);
  server.on('stream', (_, headers) => places.push(headers['google-cloud-resource-prefix']));
  vi.stubEnv('FIRESTORE_EMULATOR_HOST', await serveGrpc(server));
  await expect(sessions('show', ID, '--project', 'demo-shop')).rejects.toThrow(advice);
  expect(places[0]).toBe('projects/demo-shop/databases/surehand-conversations');
});
