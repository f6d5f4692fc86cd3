import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { callTool } from 'surehand/testing';
import { ask } from '../support/approval.js';
import { initdbPath, startPostgresql } from '../support/postgresql.js';
import { readPage } from './read-page.js';

const root = resolve(import.meta.dirname, '../..');
const page = readFileSync(join(root, 'docs/records.md'), 'utf8');
const skip = !initdbPath && !process.env.REQUIRE_POSTGRESQL;
if (skip)
  process.stderr.write("SKIPPED: the test of the records page needs Debian's postgresql.\n");

/** The file is inside the package, so that the sample's imports resolve. */
async function importSample() {
  mkdirSync(join(root, '.surehand'), { recursive: true });
  const folder = mkdtempSync(join(root, '.surehand/sample-'));
  writeFileSync(join(folder, 'sample.ts'), readPage(page).samples[0].code);
  return import(join(folder, 'sample.ts')).finally(() => rmSync(folder, { recursive: true }));
}

describe.skipIf(skip)("the records page's PostgreSQL example", () => {
  let server, admin, database, saveProject, deleteProject, listProjects;
  beforeAll(async () => {
    server = await startPostgresql();
    for (const [name, value] of Object.entries(server.variables)) vi.stubEnv(name, value);
    admin = new pg.Client();
    await admin.connect();
    await admin.query(/^```sql\n([^]*?)^```$/m.exec(page)[1]);
    ({ database, saveProject, deleteProject, listProjects } = await importSample());
  });
  beforeEach(() => admin.query('TRUNCATE projects, tasks'));
  afterAll(async () => {
    await Promise.allSettled([admin?.end(), database?.end()]);
    await server?.stop();
  });

  const save = (args) => callTool(saveProject, args, { approve: true });
  const create = async (name) => (await save({ name, notes: 'Old' })).result.IdKey;
  const rows = async () => (await admin.query('SELECT name, notes, version FROM projects')).rows;
  const outcomesOf = (answers) => answers.map(({ error, status }) => error?.code ?? status).sort();

  /** Holds every write back until all have passed their checks, so that they truly race. */
  async function race(calls, meanwhile = 'SELECT') {
    await admin.query('BEGIN; LOCK projects IN SHARE MODE');
    const answers = Promise.all(calls.map((call) => call()));
    const waiting = async () =>
      (await admin.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount;
    try {
      await expect.poll(waiting, { timeout: 20_000 }).toBe(calls.length);
      await admin.query(meanwhile);
    } finally {
      await admin.query('COMMIT');
    }
    return answers;
  }

  test('creates, changes, clears and deletes a project, whose text stays text', async () => {
    const name = "'); DROP TABLE projects; -- $1";
    const projectIdKey = await create('Garden');
    await save({ projectIdKey, name, notes: null });
    expect(await rows()).toEqual([{ name, notes: 'Old', version: 2 }]);
    await save({ projectIdKey, clear: ['notes'] });
    expect(await rows()).toEqual([{ name, notes: null, version: 3 }]);
    expect((await save({ name: 'a\0b' })).error.code).toBe('invalid_arguments');
    await callTool(deleteProject, { projectIdKey }, { approve: true });
    expect(await rows()).toEqual([]);
  });

  test("lists in pages, and keeps one user from another's projects", async () => {
    await admin.query(
      "INSERT INTO projects SELECT gen_random_uuid(), 'demo', 'P' || n FROM generate_series(10, 39) n",
    );
    const { items, nextCursor: cursor } = (await callTool(listProjects)).result;
    const rest = (await callTool(listProjects, { cursor })).result.items;
    expect(rest.map(({ Name }) => Name)).toEqual(['P35', 'P36', 'P37', 'P38', 'P39']);

    const [args, other] = [{ projectIdKey: items[0].IdKey }, { userId: 'other' }];
    expect((await callTool(listProjects, {}, other)).status).toBe('NoData');
    expect((await callTool(saveProject, args, other)).error.code).toBe('not_found');
    expect((await callTool(deleteProject, args, other)).error.code).toBe('not_found');
  });

  test('of two racing updates, one is saved and the other asks again', async () => {
    const projectIdKey = await create('Garden');
    const first = await ask(saveProject, { projectIdKey, notes: 'One' });
    const second = await ask(saveProject, { projectIdKey, notes: 'Two' });
    const answers = await race([first.approve, second.approve]);
    expect(outcomesOf(answers)).toEqual(['NeedsConfirmation', 'Success']);
    const [{ notes, version }] = await rows();
    expect(version).toBe(2);
    expect(answers.find(({ summary }) => summary).summary).toContain(`Notes: "${notes}" →`);
  });

  test('an update from elsewhere asks again', async () => {
    const { approve } = await ask(saveProject, {
      projectIdKey: await create('Garden'),
      name: 'Yard',
    });
    await admin.query("UPDATE projects SET notes = 'New'");
    expect((await approve()).status).toBe('NeedsConfirmation');
  });

  test('a creation that is repeated during and after its first attempt makes one row', async () => {
    const { approve, repeat } = await ask(saveProject, { name: 'Garden' });
    const answers = [...(await race([approve, repeat])), await repeat()];
    expect(outcomesOf(answers)).toEqual(['Success', 'Success', 'Success']);
    expect(new Set(answers.map(({ result }) => result.IdKey)).size).toBe(1);
    expect(await rows()).toHaveLength(1);
  });

  test('of two creations that race for a name, one is told that it is taken', async () => {
    const first = await ask(saveProject, { name: 'Garden' });
    const second = await ask(saveProject, { name: 'Garden' });
    const answers = await race([first.approve, second.approve]);
    expect(outcomesOf(answers)).toEqual(['Success', 'invalid_arguments']);
    expect(await rows()).toHaveLength(1);
  });

  test('a task that is added at the last moment keeps its project', async () => {
    const { approve } = await ask(deleteProject, { projectIdKey: await create('Garden') });
    const [{ error }] = await race([approve], "INSERT INTO tasks SELECT id, 'Dig' FROM projects");
    expect(error).toMatchObject({ code: 'in_use', message: expect.stringContaining('"Dig"') });
    expect(await rows()).toHaveLength(1);
  });
});
