import { createHash } from 'node:crypto';
import { fileTypeFromBuffer } from 'file-type';
import { HttpProblem } from '../../http/problem.js';

// Those that Gemini reads, in both of its modes.
const TYPES = ['png', 'jpeg', 'webp', 'heic', 'heif'].map((kind) => `image/${kind}`);

/** By its bytes alone, since a name and a `Content-Type` are the sender's word. */
export async function judgeFile(bytes: Buffer): Promise<{ type: string; hash: string }> {
  // The start is enough for these types, and an archive is then not unpacked.
  const { mime = '' } =
    (await fileTypeFromBuffer(bytes.subarray(0, 4100)).catch(() => undefined)) ?? {};
  const type = mime === 'image/apng' ? 'image/png' : mime;
  if (type === 'application/pdf' || TYPES.includes(type))
    return { type, hash: createHash('sha256').update(bytes).digest('hex') };
  const found = bytes.length === 0 ? 'is empty' : type ? `is ${type}` : 'is none of them';
  const detail = `A file must be a PNG, JPEG, WebP, HEIC, HEIF or PDF, and this one ${found}.`;
  throw new HttpProblem(415, 'unsupported_file', detail);
}
