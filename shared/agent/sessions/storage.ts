import type { Store } from '../../store/store.js';
import { EntryLog } from '../conversation/entry-log.js';
import type { Bucket } from '../storage/bucket/bucket.js';
import { openDatabase, type Database } from '../storage/database.js';
import { sessionNotFound } from '../storage/problems.js';

/** One instance's way to its conversations. */
export interface Storage {
  database: Database;
  entryLog: EntryLog;
  bucket: Bucket;
  running: RunningTurns;
  retentionDays: number;
}

export function openStorage(store: Store, bucket: Bucket, retentionDays: number): Storage {
  const database = openDatabase(store);
  return {
    database,
    bucket,
    entryLog: new EntryLog(database),
    running: new RunningTurns(),
    retentionDays,
  };
}

/** The turns that run on this instance, by their session's nonce, so that a deletion can stop them. */
class RunningTurns {
  readonly #nonces = new Map<AbortController, string>();

  add(nonce: string, turn: AbortController): void {
    this.#nonces.set(turn, nonce);
  }

  remove(turn: AbortController): void {
    this.#nonces.delete(turn);
  }

  stopDeleted(nonce: string): void {
    for (const [turn, own] of this.#nonces) if (own === nonce) turn.abort(sessionNotFound());
  }
}
