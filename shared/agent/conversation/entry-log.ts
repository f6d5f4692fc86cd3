import type { StoredDocument } from '../../store/store.js';
import {
  hasExpired,
  type Database,
  type EntryDocument,
  type Session,
} from '../sessions/database.js';
import { parseEntry, type Logged } from './entry.js';

const CACHED_CHARACTERS = 8_000_000;
const CHARACTERS_OF_OVERHEAD = 400;

type SessionRef = Pick<StoredDocument<Session>, 'id' | 'data'>;

export function entryId(sessionId: string, sequence: number): string {
  return `${sessionId}-${sequence}`;
}

export function toLogged(sequence: number, document: EntryDocument): Logged | undefined {
  const { entry: json, createdAt, expiresAt } = document;
  const entry = parseEntry(json);
  return entry && { ...entry, sequence, createdAt, expiresAt, size: json.length };
}

/** Reads sessions' logs. A committed entry never changes, so the newest are kept in memory. */
export class EntryLog {
  readonly #database: Database;
  readonly #cache = new Map<string, Logged>();
  #cachedCharacters = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The entries from `start` up to but not including `end`, less those that have expired. */
  async read(session: SessionRef, start: number, end: number): Promise<Logged[]> {
    const sequences = Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index);
    const found = sequences.map((sequence) => this.#cache.get(cacheKey(session, sequence)));
    const missing = sequences.filter((_, index) => !found[index]);
    if (missing.length > 0) {
      const ids = missing.map((sequence) => entryId(session.id, sequence));
      const documents = await this.#database.entries.getMany(ids);
      for (const [index, sequence] of missing.entries()) {
        const document = documents[index];
        if (document) found[sequence - start] = toLogged(sequence, document.data);
      }
    }
    const entries = found.filter((entry) => entry !== undefined);
    this.keep(session, entries);
    return entries.filter((entry) => !hasExpired(entry));
  }

  /** Only for entries that are committed. */
  keep(session: SessionRef, entries: Logged[]): void {
    for (const entry of entries) {
      const key = cacheKey(session, entry.sequence);
      if (!this.#cache.delete(key)) this.#cachedCharacters += entry.size + CHARACTERS_OF_OVERHEAD;
      this.#cache.set(key, entry);
    }
    for (const [key, entry] of this.#cache) {
      if (this.#cachedCharacters <= CACHED_CHARACTERS) break;
      this.#cache.delete(key);
      this.#cachedCharacters -= entry.size + CHARACTERS_OF_OVERHEAD;
    }
  }
}

function cacheKey({ id, data }: SessionRef, sequence: number): string {
  return `${id}-${data.nonce}-${sequence}`;
}
