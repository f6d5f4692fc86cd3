import { spellType } from './record-type.js';
import { seal, unseal } from './seal.js';

export type RecordId = string | number | bigint;

/**
 * The key under which a model may know a record. `fields.idKey(type)` turns it back into the id.
 * @example return success({ IdKey: toIdKey('Order', order.id) });
 */
export function toIdKey(type: string, id: RecordId): string {
  const { prefix } = spellType(type);
  if (!['string', 'number', 'bigint'].includes(typeof id) || id === '') {
    throw new Error(`A ${type} has no id to make a key from.`);
  }
  return `${prefix}_${seal(`key ${prefix}`, packId(String(id)))}`;
}

/** What a key stands for, or `undefined` if this project never gave it out. */
export function readIdKey(key: string): { prefix: string; id: string } | undefined {
  const [, prefix, sealed] = /^([a-z0-9_]{1,80})_([a-z2-7]{1,2500})$/.exec(key) ?? [];
  if (!prefix || !sealed) return undefined;
  const packed = unseal(`key ${prefix}`, sealed);
  return packed && { prefix, id: unpackId(packed) };
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
// No UTF-8 text has this byte.
const UUID_MARK = 0xff;

/** A UUID goes as its 16 bytes, which makes its key a third shorter. */
export function packId(id: string): Buffer {
  if (!UUID.test(id)) return Buffer.from(id);
  return Buffer.from([UUID_MARK, ...Buffer.from(id.replaceAll('-', ''), 'hex')]);
}

function unpackId(packed: Buffer): string {
  if (packed[0] !== UUID_MARK) return packed.toString();
  return packed.toString('hex', 1).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
