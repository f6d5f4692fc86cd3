import type { SessionDetail } from '../../api/agent-api.js';
import type { Identity } from '../../auth/identity.js';
import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { EntryLog } from '../conversation/entry-log.js';
import { readNewer, writeLatestCursor } from '../conversation/read-newer.js';
import { readTranscript } from '../conversation/read-transcript.js';
import { callerOf, mayOpen } from '../sessions/access.js';
import type { SessionDocument } from '../storage/documents.js';
import { inSeries } from '../storage/in-series.js';
import { Numbers } from '../storage/numbers.js';
import type { Query } from './route.js';

/** The part of a conversation that a query asks for: what is new, an older page, or the newest. */
export async function readMessages(
  entryLog: EntryLog,
  session: StoredDocument<SessionDocument>,
  query: Query<'after' | 'cursor'>,
  identity: Identity,
  { withNames = false } = {},
): Promise<Pick<SessionDetail, 'messages' | 'latestCursor' | 'nextCursor'>> {
  const sight = { withCalls: identity.trusted === true, withNames };
  // One user's reads take turns, so that many at once hold the memory of one.
  async function inTurn<Page extends Pick<SessionDetail, 'messages'>>(
    read: () => Promise<Page>,
  ): Promise<Page> {
    const page = await inSeries(`read ${session.data.owner}`, read);
    // They open only for the session's own user, so staff get masks.
    const numbers = new Numbers(mayOpen(session.data, callerOf(identity)) ? session.id : '');
    return { ...page, messages: page.messages.map((message) => numbers.show(message)) };
  }
  const cursor = query.get('after');
  if (cursor !== null) return inTurn(() => readNewer(entryLog, session, { cursor, ...sight }));
  const before = Number(readCursor(query, /^(\d{1,15})$/)[0] ?? Infinity);
  const { messages, olderBefore } = await inTurn(() =>
    readTranscript(entryLog, session, { before, ...sight }),
  );
  return {
    messages,
    latestCursor: writeLatestCursor(session.data),
    nextCursor: olderBefore?.toString(),
  };
}

export function readCursor(query: Query<'cursor'>, format: RegExp): string[] {
  const cursor = query.get('cursor');
  if (!cursor) return [];
  const match = format.exec(cursor);
  if (match) return match.slice(1);
  throw new HttpProblem(400, 'invalid_cursor', "Use the last page's nextCursor as it is.");
}
