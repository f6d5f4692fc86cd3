import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFirebaseCodebase } from '../../infra/build/firebase/firebase-codebase.js';
import { writeFirebaseFiles } from '../../infra/build/firebase/firebase-files.js';
import { updateIndexesFile } from '../../infra/build/firebase/firebase-indexes.js';
import { inspectProject } from '../../infra/build/inspection/inspect-project.js';

const INDEXES = 'firestore.indexes.json';
const read = (...path) => readFileSync(join(...path), 'utf8');

function createFolder() {
  const root = mkdtempSync(join(tmpdir(), 'surehand-firebase-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

const inspect = () => inspectProject({ root: '.', scratch: createFolder(), environment: {} });

test('the committed files are current (npm run surehand build mends the indexes)', async () => {
  const root = createFolder();
  copyFileSync(INDEXES, join(root, INDEXES));
  await writeFirebaseFiles(root);
  await updateIndexesFile({ ...(await inspect()), root });
  for (const name of [INDEXES, 'firebase.json', 'firestore.rules']) {
    expect(read(name)).toBe(read(root, name));
  }
});

test('a file that is already there is kept', async () => {
  const root = createFolder();
  writeFileSync(join(root, 'firestore.rules'), 'mine');
  await writeFirebaseFiles(root);
  expect(read(root, 'firestore.rules')).toBe('mine');
});

test('declared entries come and go, and those added by hand stay', async () => {
  const root = createFolder();
  const byHand = {
    indexes: [{ collectionGroup: 'notes', queryScope: 'COLLECTION_GROUP', fields: [] }],
    fieldOverrides: [{ collectionGroup: 'orders', fieldPath: 'text', ttl: false, indexes: [] }],
    note: 'mine',
  };
  writeFileSync(join(root, INDEXES), JSON.stringify(byHand));
  const indexes = [{ equals: ['userId'], orderBy: 'at' }];
  const orders = { name: 'orders', indexes, unindexed: ['text'], expiresBy: 'until' };
  await updateIndexesFile({ root, collections: [orders] });
  expect(JSON.parse(read(root, INDEXES))).toMatchObject({
    indexes: [byHand.indexes[0], { fields: [{ fieldPath: 'userId' }, { fieldPath: 'at' }] }],
    fieldOverrides: [
      byHand.fieldOverrides[0],
      { fieldPath: 'until', ttl: true, indexes: [{}, {}, { arrayConfig: 'CONTAINS' }] },
    ],
  });
  await updateIndexesFile({ root, collections: [] });
  expect(JSON.parse(read(root, INDEXES))).toEqual(byHand);
});

test.each(['{ // mine\n}', '{ "indexes": 3 }', '[]'])('%j is refused and kept', async (text) => {
  const root = createFolder();
  writeFileSync(join(root, INDEXES), text);
  await expect(updateIndexesFile({ root, collections: [] })).rejects.toThrow(INDEXES);
  expect(read(root, INDEXES)).toBe(text);
});

test('the codebase lists every function, and loads only in the emulator', async () => {
  const root = createFolder();
  const project = await inspect();
  await writeFirebaseFiles(root);
  await writeFirebaseCodebase({ ...project, root });
  const { endpoints } = JSON.parse(read(root, 'dist/firebase/functions.yaml'));
  const names = project.tools.map(({ manifest }) => manifest.name);
  expect(Object.keys(endpoints)).toEqual([
    'agent',
    ...names,
    'mcp',
    'stripe',
    'sandbox',
    'mailbox',
  ]);

  const load = (env) =>
    spawnSync(process.execPath, ['dist/firebase/index.js'], { cwd: root, env, encoding: 'utf8' });
  expect(load({ FUNCTIONS_EMULATOR: 'true' }).status).toBe(0);
  expect(load({})).toMatchObject({ status: 1, stderr: expect.stringContaining('surehand deploy') });
});
