import { constants, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { inTime } from '../../../http/in-time.js';
import { isDeployed, requireSetting } from '../../../http/settings.js';
import { findLocalStore } from '../../../store/local-store.js';
import type { Store } from '../../../store/store.js';
import { expiryAfter } from '../database.js';
import type { Bucket } from './bucket.js';

const DAY_MS = 86_400_000;
const PATIENCE_MS = 20_000;

const inMemory = new WeakMap<Store, Map<string, Buffer>>();

export async function chooseBucket(retentionDays: number, isLocal: boolean): Promise<Bucket> {
  const { SUREHAND_BUCKET, SUREHAND_FILES_FOLDER, FIRESTORE_EMULATOR_HOST } = process.env;
  if (SUREHAND_FILES_FOLDER) return openDiskBucket(SUREHAND_FILES_FOLDER, retentionDays);
  // The local stack names a folder, so this is a test or an eval, which must leave nothing behind.
  const testStore = findLocalStore();
  if (testStore) return openMemoryBucket(testStore);
  return !SUREHAND_BUCKET && !isDeployed() && (isLocal || FIRESTORE_EMULATOR_HOST)
    ? openDiskBucket('.surehand/files', retentionDays)
    : openCloudBucket(requireSetting('SUREHAND_BUCKET'), retentionDays);
}

/** The bucket's own rule deletes a file a day after its `customTime`. */
async function openCloudBucket(name: string, retentionDays: number): Promise<Bucket> {
  const { IdempotencyStrategy, Storage } = await import('@google-cloud/storage');
  // A key is only ever given the same bytes, so every request may be sent again.
  const retryOptions = { idempotencyStrategy: IdempotencyStrategy.RetryAlways, maxRetries: 2 };
  const bucket = new Storage({ retryOptions, timeout: PATIENCE_MS }).bucket(name);
  const save = (key: string, bytes: Buffer): Promise<void> =>
    bucket.file(key).save(bytes, {
      resumable: false,
      contentType: 'application/octet-stream',
      metadata: { customTime: expiryAfter(retentionDays).toISOString() },
    });
  return {
    write: (key, bytes) => tryTwice(() => save(key, bytes)),
    read: async (key) =>
      (await tryTwice(() => bucket.file(key).download().catch(ignoreMissing)))?.[0],
    delete: async (key) =>
      void (await tryTwice(() => bucket.file(key).delete({ ignoreNotFound: true }))),
  };
}

/** The client waits for ever on a download that is cut off, and does not repeat a corrupt one. */
function tryTwice<Answer>(send: () => Promise<Answer>): Promise<Answer> {
  return inTime(send(), PATIENCE_MS).catch(() => inTime(send(), PATIENCE_MS));
}

function openDiskBucket(given: string, retentionDays: number): Bucket {
  const folder = resolve(given);
  let prunedAt = 0;

  async function prune(): Promise<void> {
    prunedAt = Date.now();
    for (const key of (await readdir(folder)).filter((name) => /^[0-9a-f-]{65}$/.test(name))) {
      const { mtimeMs = Infinity } = (await stat(join(folder, key)).catch(ignoreMissing)) ?? {};
      if (mtimeMs < prunedAt - retentionDays * DAY_MS) await rm(join(folder, key), { force: true });
    }
  }

  return {
    async write(key, bytes) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      if (Date.now() - prunedAt > DAY_MS) await prune();
      // A file that is sent again is not emptied first, since a turn may be reading it.
      await writeFile(join(folder, key), bytes, { flag: constants.O_WRONLY | constants.O_CREAT });
    },
    read: (key) => readFile(join(folder, key)).catch(ignoreMissing),
    delete: (key) => rm(join(folder, key), { force: true }),
  };
}

function openMemoryBucket(store: Store): Bucket {
  const files = inMemory.get(store) ?? new Map<string, Buffer>();
  inMemory.set(store, files);
  return {
    write: (key, bytes) => Promise.resolve(void files.set(key, bytes)),
    read: (key) => Promise.resolve(files.get(key)),
    delete: (key) => Promise.resolve(void files.delete(key)),
  };
}

function ignoreMissing(error: { code?: unknown }): undefined {
  if (error.code !== 404 && error.code !== 'ENOENT') throw error as Error;
  return undefined;
}
