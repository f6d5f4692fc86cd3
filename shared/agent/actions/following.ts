import { unknownOutcome } from '../../result/envelope.js';
import { bareResponse, type ToolResponse } from '../../tool/protocol/protocol.js';
import { unavailable, type Silence } from '../../toolbox/send-call.js';
import { EARLY_MS } from '../schedule/job.js';
import { backOff } from '../storage/backoff.js';
import type { Action, Advance, EventOf } from './action.js';
import { readEffectStatus } from './receipts.js';
import { announce, end, getStuck, LASTS_MS, lookLater, settle } from './stages.js';

// The part of `advance` for an action that has begun or may have. Only evidence ends a doubt.

const RESENDS = { most: 5, atOnce: 2, firstMs: 100, longestMs: 600 };

/** For an attempt that has told nothing, or nothing that counts. */
export function doubt(before: Action, answer: ToolResponse | Silence, now: number): Advance {
  const { traits, attempts } = before;
  if (traits.readOnly) {
    return { action: end(before, { response: unavailable(before.name), notRun: 'refused' }, now) };
  }
  const isSilence = typeof answer === 'string';
  const {
    since = before.since,
    attempt = attempts,
    resendsLeft = RESENDS.most + 1,
  } = before.doubt ?? {};
  const isRefusal = !isSilence && !readEffectStatus(answer);
  const left = isRefusal ? 0 : resendsLeft - (isSilence && answer !== 'lost' ? 0 : 1);
  let action: Action = {
    ...before,
    stage: 'unknown',
    doubt: { since, attempt, resendsLeft: left },
    dueAt: now,
    endsAt: since + LASTS_MS.open,
  };
  const response = isSilence ? bareResponse(unknownOutcome()) : answer;
  if (!before.doubt) action = announce(action, { response }, now);

  // What the tool itself could not say, it cannot say a moment later.
  if (answer !== 'lost') return { action: waitOn(action, now) };
  const isQuick = attempts - attempt < RESENDS.atOnce && now < since + traits.timeoutSeconds * 1000;
  // An attempt that nobody waited for is overdue already.
  const isOverdue = now + EARLY_MS >= before.dueAt;
  return investigate(isQuick || isOverdue ? action : lookLater(action, now), now);
}

export function investigate(action: Action, now: number): Advance {
  return action.traits.recover ? { action, effect: { kind: 'recover' } } : findNothing(action, now);
}

export function takeFinding(
  action: Action,
  { attempt, answer, by }: EventOf<'found'>,
  now: number,
): Advance {
  const isOver = now + EARLY_MS >= action.endsAt;
  if (typeof answer !== 'string') {
    const status = readEffectStatus(answer);
    // A failure speaks only for the attempts that had been made when it was looked for.
    if (status === 'done' || (!status && attempt === action.attempts)) {
      const isKnown = by === 'cancel' && !isOver && !status;
      return { action: end(action, { response: answer, isKnown }, now) };
    }
    // The answer that was lost may have held something for the person, such as a link.
    if (status === 'pending' && action.stage === 'unknown')
      return { action: settle(action, answer, now) };
  }
  if (action.stage === 'stuck') return { action };
  if (answer === 'gone') return { action: getStuck(action, 'tool_gone', now) };
  const cancels = isOver && by === 'recover' && action.stage === 'pending' && action.traits.cancel;
  if (cancels) return { action, effect: { kind: 'cancel' } };
  const lookAt =
    typeof answer !== 'string' && answer.status === 'Pending' ? answer.lookAt : undefined;
  return lookAt && !isOver ? { action: lookLater(action, now, lookAt) } : findNothing(action, now);
}

function findNothing(action: Action, now: number): Advance {
  // A wakeup leaves the time of the next look as it is, and so starts no second series of them.
  if (action.stage === 'stuck' || (now + EARLY_MS < action.dueAt && hasHope(action, now)))
    return { action };
  if (!mayResend(action, now)) return { action: waitOn(action, now) };
  return { action, effect: { kind: 'go', afterMs: backOff(action.attempts, RESENDS) } };
}

/** Until the next look, or for a person if no look could tell more. */
export function waitOn(action: Action, now: number): Action {
  if (now + EARLY_MS >= action.endsAt) return getStuck(action, 'out_of_time', now);
  return hasHope(action, now) ? lookLater(action, now) : getStuck(action, 'unknown_outcome', now);
}

function hasHope(action: Action, now: number): boolean {
  return action.traits.recover || mayResend(action, now);
}

export function mayResend({ stage, traits, doubt, isUnwanted }: Action, now: number): boolean {
  if (stage !== 'unknown' || !traits.idempotent || !doubt || isUnwanted) return false;
  return doubt.resendsLeft > 0 && now < doubt.since + LASTS_MS.sending;
}
