import type { StoredDocument } from '../../store/store.js';
import { hasExpired, type Database } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { parseEntry, type Logged } from './entry.js';
import { EntryCache } from './entry-cache.js';
import { isIn, listPacks, packId, unpack, type PackPlace, type StoredEntry } from './packs.js';

type SessionRef = Pick<StoredDocument<SessionDocument>, 'id' | 'data'>;

export function entryId(sessionId: string, sequence: number): string {
  return `${sessionId}-${sequence}`;
}

export function toLogged(sequence: number, stored: StoredEntry): Logged | undefined {
  const { entry: json, createdAt, expiresAt } = stored;
  const entry = parseEntry(json);
  return entry && { ...entry, sequence, createdAt, expiresAt, json, size: json.length };
}

/** Reads sessions' logs: from memory, else from their packs, else entry by entry. */
export class EntryLog {
  readonly #database: Database;
  readonly #cache = new EntryCache();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The entries from `start` up to but not including `end`, less those that have expired. */
  async read(session: SessionRef, start: number, end: number): Promise<Logged[]> {
    const sequences = Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index);
    const cached = this.#cache.find(cacheKey(session));
    const missing = sequences.filter((sequence) => !cached?.has(sequence));
    const fetched = await this.#fetch(session, missing);
    const entries = sequences.flatMap((sequence) => {
      const stored = fetched.get(sequence);
      return cached?.get(sequence) ?? (stored && toLogged(sequence, stored)) ?? [];
    });
    this.keep(session, entries);
    return entries.filter((entry) => !hasExpired(entry));
  }

  /** Only for entries that are committed. */
  keep(session: SessionRef, entries: Logged[]): void {
    if (entries.length > 0) this.#cache.keep(cacheKey(session), entries);
  }

  async #fetch({ id, data }: SessionRef, sequences: number[]): Promise<Map<number, StoredEntry>> {
    if (sequences.length === 0) return new Map();
    const packs = listPacks(data).filter(
      (pack) => pack.expiresAt > Date.now() && sequences.some((one) => isIn(pack, one)),
    );
    const isPacked = (sequence: number): boolean => packs.some((pack) => isIn(pack, sequence));
    const loose = sequences.filter((sequence) => !isPacked(sequence));
    const found = new Map(await this.#readDocuments(id, packs, loose));
    // A turn may have dropped a pack since the session was read.
    const lost = sequences.filter((sequence) => isPacked(sequence) && !found.has(sequence));
    return lost.length > 0
      ? new Map([...found, ...(await this.#readDocuments(id, [], lost))])
      : found;
  }

  async #readDocuments(
    sessionId: string,
    places: PackPlace[],
    sequences: number[],
  ): Promise<[number, StoredEntry][]> {
    const { store, packs, entries } = this.#database;
    const documents = await store.getMany([
      ...places.map((place) => packs.ref(packId(sessionId, place))),
      ...sequences.map((sequence) => entries.ref(entryId(sessionId, sequence))),
    ]);
    return documents.flatMap((document, index) => {
      if (!document) return [];
      const sequence = sequences[index - places.length];
      return sequence === undefined
        ? unpack(packs.open(document)?.data.entries ?? '[]')
        : [[sequence, entries.open(document)?.data as StoredEntry]];
    });
  }
}

/** The nonce tells a session from an earlier one with the same id. */
function cacheKey({ id, data }: SessionRef): string {
  return `${id}-${data.nonce}`;
}
