import type { Turn } from '../../../api/agent-api.js';
import { hasExpired } from '../../storage/database.js';
import { isProblem } from '../../storage/problems.js';
import type { AttendedInput } from '../../sessions/input.js';
import { isUsable } from './read-content.js';
import type { Resume } from './run-input.js';
import { toInput, type Sorted } from './sort-messages.js';

/** Something in a run was passed over, and the run went on. */
export interface Warning {
  code: string;
  message: string;
  messageIds?: string[];
}

export interface Runner {
  take: (input: AttendedInput) => Promise<Turn>;
  warn: (warning: Warning) => void;
  /** Whether the session ever had this confirmation. */
  wasAsked: (confirmationId: string) => Promise<boolean>;
}

export function warnOfSkipped({ warn }: Runner, sorted: Sorted): void {
  for (const { id, skipped } of sorted.new.filter(({ skipped }) => skipped.length > 0)) {
    const types = [...new Set(skipped)].slice(0, 5).join(', ');
    const message = `The agent has skipped parts that it does not take, of these types: ${types}.`;
    warn({ code: 'part_skipped', message, messageIds: [id] });
  }
  if (sorted.history.length > 0) {
    const message = 'The agent has skipped a history that is not from this thread.';
    warn({ code: 'history_skipped', message, messageIds: sorted.history.map(({ id }) => id) });
  }
}

/** Takes the turns that a run asks for: its answer to a confirmation, and then its messages. */
export async function runTurns(runner: Runner, sorted: Sorted, resume?: Resume): Promise<Turn[]> {
  const turns = resume ? await answer(runner, sorted, resume) : [];
  const earlier = sorted.new.filter(isUsable).map((message) => toInput(sorted, message));
  const newest = earlier.pop();
  if (newest) return [...turns, await runner.take({ ...newest, earlier })];
  const replayed = resume ? undefined : sorted.answered.find(({ isLast }) => isLast);
  const again = sorted.unfinished.at(-1) ?? replayed;
  return again ? [...turns, await runner.take(toInput(sorted, again))] : turns;
}

/**
 * A client runs nothing more while it holds an interrupt, and only `RUN_FINISHED` takes that away.
 * So to answer one that has closed is no error.
 */
async function answer(
  { take, warn, wasAsked }: Runner,
  { origin, session }: Sorted,
  { confirmationId, verdict }: Resume,
): Promise<Turn[]> {
  const { confirmation } = session.data;
  const approve = verdict === 'approve';
  const input = { ...origin, kind: 'answer', confirmationId, approve } as const;
  const pending = confirmation?.id === confirmationId ? confirmation : undefined;
  if (verdict === 'cancel') return pending ? [await take(input)] : [];
  const message = 'This confirmation had expired or been answered, so this answer did nothing.';
  const closed = { code: 'interrupt_closed', message };
  try {
    const isLate = approve && pending && hasExpired(pending);
    const turn = await take({ ...input, idempotencyKey: `ag-ui resume ${confirmationId}` });
    if (isLate) warn(closed);
    return [turn];
  } catch (error) {
    const hasClosed =
      isProblem(error, 'idempotency_key_reused') ||
      (isProblem(error, 'confirmation_not_found') && (await wasAsked(confirmationId)));
    if (!hasClosed) throw error;
    warn(closed);
    return [];
  }
}
