// A pack is one document with copies of a stretch of a log, so that an instance new to a session
// reads a few documents in place of hundreds. The entries stay the truth: a lost pack loses nothing.
import type { EntryDocument, SessionDocument } from '../storage/documents.js';
import type { Logged } from './entry.js';

/** With a window of 480 entries, these keep a turn's reads within 25 documents. */
const PACK = { entries: 64, characters: 200_000, afterLooseEntries: 12 };
// A commit holds 10 MiB, and an older session may have its whole window still to pack.
const MOST_PER_COMMIT = 4;

/** Where a pack lies in the log: from `start` up to but not including `end`. */
export interface PackPlace {
  start: number;
  end: number;
  /** That of its first entry to expire, in milliseconds, so that no copy outlasts its entry. */
  expiresAt: number;
}

export interface Repacking {
  places: PackPlace[];
  written: (PackPlace & { entries: string })[];
  dropped: PackPlace[];
}

type Copy = [sequence: number, createdAt: number, expiresAt: number, entry: string];
export type StoredEntry = Pick<EntryDocument, 'createdAt' | 'expiresAt' | 'entry'>;

export function packId(sessionId: string, { start }: PackPlace): string {
  return `${sessionId}-${start}`;
}

export function listPacks({ packs = '[]' }: SessionDocument): PackPlace[] {
  return JSON.parse(packs) as PackPlace[];
}

export function isIn({ start, end }: PackPlace, sequence: number): boolean {
  return sequence >= start && sequence < end;
}

export function unpack(entries: string): [number, StoredEntry][] {
  return (JSON.parse(entries) as Copy[]).map(([sequence, createdAt, expiresAt, entry]) => [
    sequence,
    { createdAt: new Date(createdAt), expiresAt: new Date(expiresAt), entry },
  ]);
}

/** Fills the last pack and begins new ones. It gives nothing until enough entries lie loose. */
export function repack(
  session: SessionDocument,
  entries: readonly Logged[],
): Repacking | undefined {
  const before = listPacks(session);
  const last = before.at(-1);
  const window = entries.filter(({ sequence }) => sequence >= session.window.start);
  const loose = window.filter(({ sequence }) => sequence >= (last?.end ?? 0));
  if (loose.length < PACK.afterLooseEntries) return undefined;

  const written = split(window.filter(({ sequence }) => sequence >= (last?.start ?? 0)))
    .filter((stretch) => stretch.length > 1 && stretch.some((entry) => loose.includes(entry)))
    .slice(0, MOST_PER_COMMIT)
    .map(writePack);
  const [first] = written;
  if (!first) return undefined;
  const kept = before.filter(
    ({ end, expiresAt }) =>
      end > session.window.start && end <= first.start && expiresAt > Date.now(),
  );
  const places = [...kept, ...written.map(({ entries, ...place }) => place)];
  const dropped = before.filter((old) => !places.some(({ start }) => start === old.start));
  return { places, written, dropped };
}

function split(entries: Logged[]): Logged[][] {
  const stretches: Logged[][] = [];
  let characters = 0;
  for (const entry of entries) {
    const stretch = stretches.at(-1);
    characters += entry.size;
    if (stretch && stretch.length < PACK.entries && characters <= PACK.characters) {
      stretch.push(entry);
    } else {
      stretches.push([entry]);
      characters = entry.size;
    }
  }
  return stretches;
}

function writePack(stretch: Logged[]): PackPlace & { entries: string } {
  const sequences = stretch.map(({ sequence }) => sequence);
  const copies = stretch.map(({ sequence, createdAt, expiresAt, json }): Copy => [
    sequence,
    +createdAt,
    +expiresAt,
    json,
  ]);
  return {
    start: Math.min(...sequences),
    end: Math.max(...sequences) + 1,
    expiresAt: Math.min(...stretch.map(({ expiresAt }) => +expiresAt)),
    entries: JSON.stringify(copies),
  };
}
