// A file is listed before its bytes are written, and they go before its listing, so none is left over.
import type { SentFile } from '../../api/agent-api.js';
import type { Log } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import { findPlaceholders, writePlaceholder } from '../../tool/protocol/placeholders.js';
import type { Given } from '../actions/action.js';
import type { Settings } from '../settings.js';
import type { Bucket } from '../storage/bucket/bucket.js';
import { expiryAfter } from '../storage/database.js';
import type { FilesDocument, KeptFile, SessionDocument } from '../storage/documents.js';
import { Snapshot, type Change } from '../storage/draft.js';
import { deriveId } from '../storage/ids.js';
import { inSeries } from '../storage/in-series.js';
import { sessionNotFound } from '../storage/problems.js';
import {
  ALL_GUESTS,
  changeSpending,
  spendOf,
  dateSpend,
  findShortfall,
} from '../storage/spending.js';
import { isAnonymous, isLive } from './access.js';
import type { Storage } from './storage.js';

// Gemini and a tool's function each take this much in one request, as base64.
export const MOST_BYTES_AT_ONCE = 21_000_000;

type Session = StoredDocument<SessionDocument>;

export function requireFiles({ files }: Settings): NonNullable<Settings['files']> {
  if (files) return files;
  throw new HttpProblem(
    404,
    'files_not_allowed',
    'This agent has no files option, so it takes none.',
  );
}

export function listKept(document: FilesDocument | undefined): KeptFile[] {
  return document?.files.filter(({ expiresAt }) => expiresAt > Date.now()) ?? [];
}

export interface JudgedFile extends Pick<SentFile, 'name' | 'type'> {
  bytes: Buffer;
  hash: string;
}

/** The same file gets the same id, so that an upload can be sent again. */
export function fileIdOf(nonce: string, { name, hash }: JudgedFile): string {
  return deriveId('file', nonce, name, hash);
}

export async function keepFile(
  { database, bucket }: Storage,
  settings: Settings,
  { id: sessionId, data: session }: Session,
  judged: JudgedFile,
): Promise<string> {
  const { perSession, perUserPerDay } = requireFiles(settings);
  const { owner, nonce } = session;
  const { bytes, name, type } = judged;
  const fileId = fileIdOf(nonce, judged);
  const key = `${nonce}-${fileId}`;
  const expiresAt = expiryAfter(settings.limits.retentionDays);
  const guests = isAnonymous(session) ? settings.guests : undefined;

  const list: Change = async (draft) => {
    const before = await draft.read(database.files, sessionId);
    const kept = listKept(before);
    if (kept.some((file) => file.fileId === fileId)) return;
    if (kept.length >= perSession) throw tooMany(`A session may have ${perSession} files.`);
    await countFile(owner, perUserPerDay, 'A user')(draft);
    if (guests) await countFile(ALL_GUESTS, guests.filesPerDay, 'All guests together')(draft);
    const uploads = (before?.uploads ?? 0) + 1;
    const label = writePlaceholder('FILE', uploads);
    const file = { fileId, name, type, size: bytes.length, label, key, expiresAt: +expiresAt };
    // Those that have expired stay listed for a while, so that a deletion still finds their bytes.
    const files = [...(before?.files.filter((old) => old.fileId !== fileId) ?? []), file];
    const document = { owner, sessionId, expiresAt, uploads, files: files.slice(-2 * perSession) };
    draft.put(database.files, sessionId, document);
  };

  function countFile(spender: string, most: number, who: string): Change {
    const claim = spendOf(fileId, { name: 'files that were sent', hours: 24, most, amount: 1 });
    return changeSpending(database, spender, (spending) => {
      if (findShortfall(spending, claim))
        throw tooMany(`${who} may send ${most} files in 24 hours.`);
      return dateSpend(spending, claim, Date.now());
    });
  }

  await inSeries(`files ${sessionId}`, () => new Snapshot(database.store).commit(list));
  await bucket.write(key, bytes);
  const current = (await database.sessions.get(sessionId))?.data;
  if (current?.nonce === nonce && isLive(current)) return fileId;
  // Its deletion began meanwhile, and may have passed this by.
  await bucket.delete(key);
  await new Snapshot(database.store).commit(async (draft) => {
    const listed = await draft.read(database.files, sessionId);
    if (listed?.files.every((file) => file.key.startsWith(nonce)))
      draft.put(database.files, sessionId, undefined);
  });
  throw sessionNotFound();
}

/** The files that a message names. */
export function findSent(settings: Settings, kept: KeptFile[], ids: string[] = []): KeptFile[] {
  if (ids.length === 0) return [];
  requireFewFiles(settings, ids.length);
  const files = [...new Set(ids)].map((id) => requireFile(kept, id));
  if (sumSizes(files) > MOST_BYTES_AT_ONCE)
    throw new HttpProblem(400, 'too_many_files', "A message's files may have 21 MB in all.");
  return files;
}

export function requireFewFiles(settings: Settings, count: number): void {
  const { perMessage } = requireFiles(settings);
  if (count > perMessage)
    throw new HttpProblem(400, 'too_many_files', `A message may have ${perMessage} files.`);
}

export function requireFile(kept: KeptFile[], id: string): KeptFile {
  const file = kept.find(({ fileId }) => fileId === id);
  if (file) return file;
  throw fileNotFound();
}

export function fileNotFound(): HttpProblem {
  return new HttpProblem(404, 'file_not_found', 'This session has no such file. Upload it again.');
}

/** The files whose labels stand in a call's arguments. One that was uploaded and never sent is none. */
export function findNamed(
  kept: KeptFile[],
  { sentFiles = [] }: SessionDocument,
  args: unknown,
): NonNullable<Given['files']> {
  const labels = findPlaceholders('FILE', JSON.stringify(args)).filter((label) =>
    sentFiles.includes(label),
  );
  return Object.fromEntries(
    kept
      .filter(({ label }) => labels.includes(label))
      .map(({ label, name, type, size, key }) => [label, { name, type, size, key }]),
  );
}

/** Reads each file once in a turn. The turn goes on without one that cannot be read. */
export function createFileReader(
  bucket: Bucket,
  log: Log,
): (key: string) => Promise<string | undefined> {
  const read = new Map<string, string | undefined>();
  return async (key) => {
    if (read.has(key)) return read.get(key);
    const bytes = await bucket
      .read(key)
      .catch((error: unknown) => void log.error('A file could not be read', { error }));
    return read.set(key, bytes?.toString('base64')).get(key);
  };
}

export function sumSizes(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function tooMany(detail: string): HttpProblem {
  return new HttpProblem(429, 'too_many_files', detail);
}
