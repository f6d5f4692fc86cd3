import { existsSync, mkdtempSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openBucket } from '../../shared/agent/storage/bucket/bucket.js';
import { provideLocalStore } from '../../shared/store/local-store.js';
import { useTestStore } from '../../shared/testing/index.js';
import { serve, startAgent } from '../support/agent.js';
import { createCloudStorage } from '../support/cloud-storage.js';
import { png } from '../support/files.js';

const DAY_MS = 86_400_000;
const photo = png(7, 100_000);
const keyOf = (digit) => `${digit.repeat(32)}-${digit.repeat(32)}`;
const open = () => openBucket(30, () => false);

beforeEach(() => {
  provideLocalStore(undefined);
  for (const name of ['SUREHAND_BUCKET', 'SUREHAND_FILES_FOLDER', 'FIRESTORE_EMULATOR_HOST'])
    vi.stubEnv(name, '');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Google's client then speaks to a server on loopback. */
async function startCloud(name = 'files') {
  const cloud = createCloudStorage('files');
  vi.stubEnv('STORAGE_EMULATOR_HOST', await serve(cloud.handle));
  vi.stubEnv('SUREHAND_BUCKET', name);
  return cloud;
}

function enterNewFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'surehand-files-'));
  const [before] = [process.cwd(), process.chdir(folder)];
  onTestFinished(() => (process.chdir(before), rmSync(folder, { recursive: true })));
}

test('Cloud Storage keeps a file with its expiry, and a missing one is no error', async () => {
  const { objects } = await startCloud();
  const bucket = open();
  vi.setSystemTime('2030-01-01T12:00:00Z');
  await bucket.write('a', photo);
  expect(objects.get('a').customTime).toBe('2030-01-31T12:00:00.000Z');
  expect(photo.equals(await bucket.read('a'))).toBe(true);
  await bucket.delete('a');
  expect([objects.size, await bucket.read('a')]).toEqual([0, undefined]);
  await bucket.delete('a');
});

test.each([
  ['write', 503],
  ['write', 'reset'],
  ['read', 'corrupt'],
  ['delete', 'reset'],
])('a %s outlasts the fault %s', async (operation, fault) => {
  const { objects, faults } = await startCloud();
  if (operation !== 'write') objects.set('a', { bytes: photo });
  faults.push(fault);
  const answer = await open()[operation]('a', photo);
  expect(faults).toEqual([]);
  if (operation === 'delete') expect(objects.size).toBe(0);
  else expect(photo.equals(operation === 'read' ? answer : objects.get('a').bytes)).toBe(true);
});

test('a download that is cut off is asked for again', async () => {
  const { objects, faults } = await startCloud();
  objects.set('a', { bytes: photo });
  faults.push('cut');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const read = open().read('a');
  while (faults.length > 0) await new Promise(setImmediate);
  vi.advanceTimersByTime(20_000);
  expect(photo.equals(await read)).toBe(true);
});

test.each(['write', 'read', 'delete'])('a %s that is forbidden fails', async (operation) => {
  (await startCloud()).faults.push(403, 403);
  await expect(open()[operation]('a', photo)).rejects.toThrow('Refused with 403.');
});

test.each([
  ['files', { status: 'ok' }],
  ['other', { detail: expect.stringContaining('bucket: The specified bucket does not exist.') }],
])("a deploy's check tries the bucket %s, and leaves nothing in it", async (name, answer) => {
  const { objects } = await startCloud(name);
  vi.stubEnv('SUREHAND_HEALTH_KEY', 'the-key');
  const store = useTestStore();
  const { url } = await startAgent({ files: true, store });
  provideLocalStore(undefined);
  const response = await fetch(`${url}/ready`, { headers: { 'x-surehand-health-key': 'the-key' } });
  expect(await response.json()).toMatchObject(answer);
  expect(objects.size).toBe(0);
});

test("a test store's files are in memory, last as long as it does, and reach no bucket", async () => {
  const { objects } = await startCloud();
  enterNewFolder();
  useTestStore();
  await open().write('a', photo);
  expect(await open().read('a')).toBe(photo);
  useTestStore();
  expect(await open().read('a')).toBeUndefined();
  expect([objects.size, existsSync('.surehand')]).toEqual([0, false]);
});

test("the emulator's files are on disk until they expire, and a deployed agent's never are", async () => {
  enterNewFolder();
  vi.stubEnv('FIRESTORE_EMULATOR_HOST', '127.0.0.1:1');
  for (const [digit, days] of Object.entries({ a: 31, b: 29 })) {
    await open().write(keyOf(digit), photo);
    const then = new Date(Date.now() - days * DAY_MS);
    utimesSync(join('.surehand/files', keyOf(digit)), then, then);
  }
  await open().write(keyOf('c'), photo);
  expect(readdirSync('.surehand/files')).toEqual([keyOf('b'), keyOf('c')]);

  vi.stubEnv('K_SERVICE', 'agent');
  await expect(open().write('a', photo)).rejects.toThrow('SUREHAND_BUCKET is not set.');
});
