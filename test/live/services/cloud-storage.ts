import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { Storage } from '@google-cloud/storage';
import { expect } from 'vitest';
import { LARGEST_FILE } from '../../../shared/agent/routes/file-routes.js';
import { probeBucket } from '../../../shared/agent/routes/probe-services.js';
import { openBucket } from '../../../shared/agent/storage/bucket/bucket.js';
import { createCloudStorage } from '../../support/cloud-storage.js';
import { fetchGoogleToken, requireVariables, serveLoopback, type Service } from '../service.js';

const DAY_MS = 86_400_000;
const bytes = randomBytes(1000);
const keptFor = (days) => openBucket(days, () => false);

async function open({ id, defer }) {
  const { SUREHAND_BUCKET: name, STORAGE_EMULATOR_HOST } = process.env;
  if (!STORAGE_EMULATOR_HOST) await fetchGoogleToken();
  const bucket = keptFor(1);
  let count = 0;
  function newKey() {
    const key = `${id}-${++count}`;
    defer(`gs://${name}/${key}`, () => bucket.delete(key));
    return key;
  }
  // The deploy's own check, under a key that the plan names.
  const key = newKey();
  await probeBucket({
    write: (_, content) => bucket.write(key, content),
    read: () => bucket.read(key),
    delete: () => bucket.delete(key),
  });
  return { id, bucket, newKey, inspect: (key) => new Storage().bucket(name).file(key) };
}

async function readExpiryDays(file) {
  const [{ customTime }] = await file.getMetadata();
  return Math.round((Date.parse(customTime) - Date.now()) / DAY_MS);
}

export const cloudStorage: Service<Awaited<ReturnType<typeof open>>> = {
  name: 'storage',
  title: 'Cloud Storage',
  redirects: ['STORAGE_EMULATOR_HOST', 'SUREHAND_FILES_FOLDER'],
  plan(environment, id) {
    requireVariables(environment, 'GOOGLE_CLOUD_PROJECT', 'SUREHAND_BUCKET');
    if (!/^[\w.-]+$/.test(environment.SUREHAND_BUCKET))
      throw new Error("SUREHAND_BUCKET must be a bucket's name alone, with no gs:// or slash.");
    return `It will create a few objects, about 7 MB in all, as gs://${environment.SUREHAND_BUCKET}/${id}-*, and delete them.`;
  },
  async standIn(defer) {
    const url = await serveLoopback(createCloudStorage('files').handle, defer);
    return { met: 'a fake', environment: { STORAGE_EMULATOR_HOST: url, SUREHAND_BUCKET: 'files' } };
  },
  open,
  assumptions: {
    async 'The largest file is taken in one request, and reads back at once, byte for byte.'({
      bucket,
      newKey,
    }) {
      const [key, largest] = [newKey(), randomBytes(LARGEST_FILE)];
      await bucket.write(key, largest);
      expect(largest.equals(await bucket.read(key))).toBe(true);
    },

    async 'A download comes with the checksum by which the client notices a corrupt one.'({
      bucket,
      newKey,
      inspect,
    }) {
      const key = newKey();
      await bucket.write(key, bytes);
      let headers;
      const download = inspect(key).createReadStream();
      await buffer(download.on('response', (response) => ({ headers } = response)));
      expect(headers['x-goog-hash']).toContain('crc32c=');
      expect(headers['x-goog-stored-content-encoding']).toBe('identity');
    },

    async "A file keeps its expiry as the custom time that the bucket's rule reads."({
      newKey,
      inspect,
    }) {
      const key = newKey();
      await keptFor(30).write(key, bytes);
      expect(await readExpiryDays(inspect(key))).toBe(30);
    },

    async 'A file can be written again, and then has the new expiry, even an earlier one.'({
      newKey,
      inspect,
    }) {
      const key = newKey();
      await keptFor(30).write(key, bytes);
      await keptFor(2).write(key, bytes);
      expect(await readExpiryDays(inspect(key))).toBe(2);
    },

    async 'A deleted file is gone at once, and deleting it again is no error.'({ bucket, newKey }) {
      const key = newKey();
      await bucket.write(key, bytes);
      await bucket.delete(key);
      expect(await bucket.read(key)).toBeUndefined();
      await bucket.delete(key);
    },

    async 'A write to a bucket that does not exist fails with a 404.'({ id }) {
      process.env.SUREHAND_BUCKET = `${id}-missing`;
      expect(
        await keptFor(1)
          .write(id, bytes)
          .catch(({ code }) => code),
      ).toBe(404);
    },
  },
};
