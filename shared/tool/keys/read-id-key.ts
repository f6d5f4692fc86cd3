import { unpackId } from './pack-id.js';
import { unseal } from './seal.js';

/** What a key stands for, or `undefined` if this project never gave it out. */
export function readIdKey(key: string): { prefix: string; id: string } | undefined {
  const [, prefix, sealed] = /^([a-z0-9_]{1,80})_([a-z2-7]{1,2500})$/.exec(key) ?? [];
  if (!prefix || !sealed) return undefined;
  const packed = unseal(`key ${prefix}`, sealed);
  return packed && { prefix, id: unpackId(packed) };
}
