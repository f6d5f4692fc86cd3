import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { TurnState } from '../conversation/conversation.js';
import type { Logged } from '../conversation/entry.js';
import { fold } from '../conversation/fold.js';
import type { SessionDocument } from '../storage/documents.js';
import { sessionNotFound } from '../storage/problems.js';
import type { Storage } from './storage.js';

const ENTRIES_PER_READ = 16;

/** The finished turn that starts at `start`. */
export async function readTurn(
  { entryLog, database }: Storage,
  session: StoredDocument<SessionDocument>,
  start: number,
): Promise<TurnState> {
  const entries: Logged[] = [];
  const end = session.data.nextSequence;
  for (let from = start; from < end; from += ENTRIES_PER_READ) {
    entries.push(...(await entryLog.read(session, from, Math.min(end, from + ENTRIES_PER_READ))));
    const [turn] = fold(entries).turns;
    if (turn?.start !== start) break;
    if (!turn.reply) continue;
    // Meanwhile the session may have been deleted, and its key have begun one with the same entry ids.
    const { nonce } = (await database.sessions.get(session.id))?.data ?? {};
    if (nonce !== session.data.nonce) throw sessionNotFound();
    return turn;
  }
  throw new HttpProblem(410, 'turn_expired', 'That turn has expired.');
}
