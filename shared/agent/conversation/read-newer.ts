import type { Message } from '../../api/agent-api.js';
import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { SessionDocument } from '../storage/documents.js';
import { deriveId } from '../storage/ids.js';
import type { Logged } from './entry.js';
import type { EntryLog } from './entry-log.js';
import { fold } from './fold.js';
import { countEntriesPerRead, Page } from './page-size.js';
import { viewMessages, type Sight } from './views.js';

const CURSOR = /^([0-9a-f]{8})-(\d{1,15})-(\d{1,15})$/;

/** A reply is made of its whole turn, so a cursor holds where that begins, and what has been seen. */
export function writeLatestCursor(session: SessionDocument, turnStart?: number): string {
  const { openTurn, nextSequence } = session;
  const [from, seen] = [turnStart ?? openTurn ?? nextSequence, turnStart ?? nextSequence];
  return `${tagOf(session)}-${from}-${seen}`;
}

/** The messages after a cursor. It reads nothing when the log has not grown. */
export async function readNewer(
  entryLog: EntryLog,
  session: StoredDocument<SessionDocument>,
  { cursor, ...sight }: { cursor: string } & Sight,
): Promise<{ messages: Message[]; latestCursor: string }> {
  const { from, seen } = readCursor(session.data, cursor);
  const end = session.data.nextSequence;
  const count = countEntriesPerRead(session.data);
  const entries: Logged[] = [];

  for (let start = from; start < end && seen < end; start += count) {
    entries.push(...(await entryLog.read(session, start, Math.min(end, start + count))));
    const isAll = start + count >= end;
    const { turns } = fold(entries);
    const page = new Page();
    // A long backlog is given some whole turns at a time.
    for (const turn of turns) {
      const mayBeCut = !isAll && turn === turns.at(-1);
      if (page.isFull || (mayBeCut && page.messages.length > 0)) {
        return {
          messages: page.messages,
          latestCursor: writeLatestCursor(session.data, turn.start),
        };
      }
      for (const { sequence, message } of viewMessages(turn, sight))
        if (sequence >= seen) page.add(message);
    }
    if (isAll) return { messages: page.messages, latestCursor: writeLatestCursor(session.data) };
  }
  return { messages: [], latestCursor: writeLatestCursor(session.data) };
}

export async function* readAll(
  entryLog: EntryLog,
  session: StoredDocument<SessionDocument>,
  withCalls: boolean,
): AsyncGenerator<Message> {
  const last = writeLatestCursor(session.data);
  for (let cursor = writeLatestCursor(session.data, 0); cursor !== last;) {
    const { messages, latestCursor } = await readNewer(entryLog, session, { cursor, withCalls });
    yield* messages;
    cursor = latestCursor;
  }
}

function readCursor(session: SessionDocument, cursor: string): { from: number; seen: number } {
  const [, tag, from, seen] = CURSOR.exec(cursor) ?? [];
  if (!tag)
    throw new HttpProblem(400, 'invalid_cursor', "Use the last read's latestCursor as it is.");
  // After a deletion, the session's key may have begun a new one, of which nothing has been seen.
  return tag === tagOf(session) ? { from: Number(from), seen: Number(seen) } : { from: 0, seen: 0 };
}

function tagOf({ nonce }: SessionDocument): string {
  return deriveId('cursor', nonce).slice(0, 8);
}
