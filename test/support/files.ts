import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { onTestFinished, vi } from 'vitest';

function chunk(kind, data) {
  const body = Buffer.concat([Buffer.from(kind), data]);
  const [length, sum] = [Buffer.alloc(4), Buffer.alloc(4)];
  length.writeUInt32BE(data.length);
  sum.writeUInt32BE(crc32(body));
  return Buffer.concat([length, body, sum]);
}

/** One grey pixel, padded to `size`. */
export function png(shade = 0, size = 0) {
  const image = Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.from([0, shade]))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
  return Buffer.concat([image], Math.max(size, image.length));
}

export const pdf = (text) => Buffer.from(`%PDF-1.4\n% ${text}\n%%EOF\n`);

/** Agents keep their files in a new folder until the test ends. */
export function useFilesFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'surehand-files-'));
  vi.stubEnv('SUREHAND_FILES_FOLDER', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return { list: () => readdirSync(folder) };
}
