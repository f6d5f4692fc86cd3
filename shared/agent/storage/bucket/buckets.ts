import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Bucket } from './bucket.js';

const DAY_MS = 86_400_000;

/** The bucket's own rule deletes what has expired. */
export async function openCloudBucket(name: string): Promise<Bucket> {
  const { IdempotencyStrategy, Storage } = await import('@google-cloud/storage');
  // A key is only ever given the same bytes, so every request may be sent again.
  const retryOptions = { idempotencyStrategy: IdempotencyStrategy.RetryAlways, totalTimeout: 30 };
  const bucket = new Storage({ retryOptions }).bucket(name);
  return {
    write: (key, bytes) =>
      bucket.file(key).save(bytes, { resumable: false, contentType: 'application/octet-stream' }),
    read: (key) =>
      bucket
        .file(key)
        .download()
        .then(([bytes]) => bytes, ignoreMissing),
    delete: async (key) => void (await bucket.file(key).delete({ ignoreNotFound: true })),
  };
}

export function openDiskBucket(given: string, retentionDays: number): Bucket {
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
      await writeFile(join(folder, key), bytes);
    },
    read: (key) => readFile(join(folder, key)).catch(ignoreMissing),
    delete: (key) => rm(join(folder, key), { force: true }),
  };
}

function ignoreMissing(error: { code?: unknown }): undefined {
  if (error.code !== 404 && error.code !== 'ENOENT') throw error as Error;
  return undefined;
}
