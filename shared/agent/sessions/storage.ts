import type { Store } from '../../store/store.js';
import { EntryLog } from '../conversation/entry-log.js';
import { openDatabase, type Database } from './database.js';
import { RunningTurns } from './running-turns.js';

/** One instance's way to its conversations. */
export interface Storage {
  database: Database;
  entryLog: EntryLog;
  running: RunningTurns;
  retentionDays: number;
}

export function openStorage(store: Store, retentionDays: number): Storage {
  const database = openDatabase(store);
  return { database, entryLog: new EntryLog(database), running: new RunningTurns(), retentionDays };
}
