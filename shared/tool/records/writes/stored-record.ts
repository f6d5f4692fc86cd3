import { digest } from '../../../values/digest.js';
import { isBlank } from '../../../values/json.js';
import { writeJson } from '../../../values/write-json.js';
import type { Awaitable } from '../../definition/tool-definition.js';
import type { RecordId } from '../../keys/id-keys.js';

/** A record as a Save or Delete tool loads it. It may hold anything else that the write needs. */
export interface StoredRecord {
  /** What the person knows it by. */
  name: string;
  /** It changes whenever the record does. */
  version: string | number | bigint | Date;
}

/** `false`, or a count of 0 rows, says that the write's condition failed. A list is from `commit`. */
export type WriteAnswer = boolean | number | { id: RecordId } | string[] | void;

/** Gives `false` for a write whose condition failed, however its data source says so. */
export async function attemptWrite(write: () => Awaitable<WriteAnswer>): Promise<WriteAnswer> {
  try {
    const answer = await write();
    return answer === 0 ? false : answer;
  } catch (error) {
    // That of `surehand/store`, which a tool with another data source does not load.
    if (error instanceof Error && error.name === 'ConflictError') return false;
    throw error;
  }
}

/** The plan of a write. A loaded record need not be JSON, so `run` loads it again and compares this. */
export function planWrite(current: StoredRecord | undefined): { version: string } {
  return { version: digest(current?.version) };
}

export function checkStored<Loaded extends StoredRecord>(record: Loaded): Loaded {
  if (typeof record.name === 'string' && (record.version ?? null) !== null) return record;
  throw new Error('load must give a record with a name and a version, or nothing.');
}

export function isSame(first: unknown, second: unknown): boolean {
  if (isBlank(first) || isBlank(second)) return isBlank(first) && isBlank(second);
  return digest(JSON.parse(writeJson(first))) === digest(JSON.parse(writeJson(second)));
}
