import type { Stuck } from '../../../api/staff-api.js';
import { failure, success, unknownOutcome, type Outcome } from '../../../result/envelope.js';
import { bareResponse } from '../../../tool/protocol/protocol.js';
import {
  decideNext,
  findCurrent,
  isPartlyDone,
  isUndoing,
  partlyDone,
  type Journal,
} from '../../../tool/steps/journal.js';
import { backOff } from '../../storage/backoff.js';
import type { Action, Advance } from '../action.js';
import { end, getStuck } from '../stages.js';
import { listWatched, startWatching } from './watching.js';

const RERUN = { firstMs: 100, longestMs: 600 };

export type Stepped = Action & { journal: Journal };

export function hasSteps(action: Action): action is Stepped {
  return action.journal !== undefined;
}

/** Does what the journal says, now. */
export function goOn(action: Stepped, now: number): Advance {
  const next = decideNext(action.journal, now);
  if (next.kind === 'stuck') return { action: stick(action, next.reason, now) };
  if (next.kind === 'end') return { action: finish(action, next.outcome, now) };
  const due = action.dueAt <= now ? action : { ...action, dueAt: now };
  if (next.order?.verb !== 'run')
    return { action: due, effect: { kind: 'recover', order: next.order } };
  const { runs } = findCurrent(action.journal)?.effort.doubt ?? {};
  return { action: due, effect: { kind: 'go', afterMs: runs && backOff(runs, RERUN) } };
}

export function stick(action: Stepped, reason: Stuck['reason'], now: number): Action {
  const isPartly = isPartlyDone(action.journal);
  const response = bareResponse(isPartly ? partlyDone() : unknownOutcome());
  return getStuck(action, reason, now, { response, isPartlyDone: isPartly });
}

function finish(action: Stepped, outcome: Outcome, now: number): Action {
  const { journal, isUnwanted: isKnown } = action;
  const watchMs = Math.max(0, ...listWatched(journal).map((step) => step.watchMs ?? 0));
  // The results of its steps have served, and the handler's may need their room.
  const steps = watchMs ? journal.steps : journal.steps.map(({ result, ...step }) => step);
  const ending = isUndoing(journal) ? failure('not_run', '') : success(undefined);
  const kept = { ...action, journal: { ...journal, steps, ending } };
  const ended = end(kept, { response: bareResponse(outcome), isKnown }, now);
  return watchMs ? startWatching(ended, watchMs, now) : ended;
}
