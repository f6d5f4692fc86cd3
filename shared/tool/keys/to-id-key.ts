import { packId } from './pack-id.js';
import { spellType } from './record-type.js';
import { seal } from './seal.js';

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
