import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { Turn } from '../api.js';
import type { Session } from '../sessions/database.js';
import { toCall, type Logged } from '../sessions/entry.js';
import type { EntryLog } from '../sessions/entry-log.js';

const ENTRIES_PER_READ = 16;

/** The turn that starts at `start`. A first answer and its replay are both made here. */
export function collectTurn(entries: Logged[], start: number): Turn {
  const reply = entries.find((entry) => entry.sequence > start && entry.kind === 'reply');
  if (reply?.kind !== 'reply') throw new HttpProblem(410, 'turn_expired', 'That turn has expired.');
  const calls = entries
    .filter((entry) => entry.kind === 'result')
    .filter(({ sequence }) => sequence > start && sequence < reply.sequence)
    .sort((first, second) => first.step - second.step || first.index - second.index)
    .map(toCall);
  const { text, confirmation, stopped, usage } = reply;
  return { reply: text, receipts: [], confirmation, stopped, calls, usage };
}

export async function replayTurn(
  entryLog: EntryLog,
  session: StoredDocument<Session>,
  start: number,
): Promise<Turn> {
  const entries: Logged[] = [];
  const end = session.data.nextSequence;
  for (let from = start; from < end; from += ENTRIES_PER_READ) {
    const read = await entryLog.read(session, from, Math.min(end, from + ENTRIES_PER_READ));
    entries.push(...read);
    if (read.some((entry) => entry.kind === 'reply')) break;
  }
  return collectTurn(entries, start);
}
