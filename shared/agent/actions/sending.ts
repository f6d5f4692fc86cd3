import { mergeDecisions } from '../../tool/protocol/decision.js';
import { bareResponse, type ToolResponse } from '../../tool/protocol/protocol.js';
import { unavailable } from '../../toolbox/send-call.js';
import { MOST_MANIFEST_CHANGES } from '../../toolbox/toolbox.js';
import { digest } from '../../values/digest.js';
import { EARLY_MS } from '../schedule/job.js';
import { hasStaffApproval, type Action, type Advance, type EventOf } from './action.js';
import { doubt, mayResend, waitOn } from './following.js';
import { readEffectStatus } from './receipts.js';
import {
  ask,
  end,
  LASTS_MS,
  lookLater,
  markSent,
  refer,
  refuse,
  SENDING_MARGIN_MS,
  settle,
} from './stages.js';
import { beginSteps } from './steps/take-reply.js';

// The part of `advance` from an approval to the first answer.

const QUICK_TRIES = 2;
const LOCK_WAIT = { firstMs: 100, longestMs: 1000, brieflyMs: 5000, mostMs: 60_000 };

export function go(before: Action, event: EventOf<'go'>, now: number): Advance {
  const { obstacle, waitedMs = 0 } = event;
  const isResend = before.stage === 'unknown';
  if (isResend && (!mayResend(before, now) || obstacle)) return { action: waitOn(before, now) };
  if (now >= before.endsAt) return { action: refuse(before, 'too_late', now) };

  const action = { ...before, decisions: mergeDecisions(before.decisions, event.decisions) };
  if (obstacle && 'refusal' in obstacle) {
    return {
      action: end(action, { response: bareResponse(obstacle.refusal), notRun: 'refused' }, now),
    };
  }
  const reserved = { ...action, isReserved: true };
  if (obstacle) {
    // A lock that will lapse soon is worth waiting out.
    const lapsesSoon = obstacle.lockedUntil - now < LOCK_WAIT.mostMs;
    if (waitedMs >= (lapsesSoon ? LOCK_WAIT.mostMs : LOCK_WAIT.brieflyMs)) {
      return { action: refuse(action, 'locked', now) };
    }
    const afterMs = Math.min(LOCK_WAIT.firstMs + waitedMs, LOCK_WAIT.longestMs);
    return {
      action: before.isReserved ? before : reserved,
      effect: { kind: 'go', afterMs, waitedMs: waitedMs + afterMs },
    };
  }
  // Staff are asked only about what the user's approval still covers.
  if (needsStaff(action)) return { action: reserved, effect: { kind: 'check' } };

  return { action: markSent(reserved, now), effect: { kind: 'send' } };
}

/** The tool has been asked again about a call that is approved. */
export function takePlan(
  before: Action,
  { plan, traits }: EventOf<'checked'>,
  now: number,
): Advance {
  if (plan.outdated) return checkAgain(before, now);
  const action = {
    ...before,
    traits,
    usesSteps: plan.usesSteps,
    decisions: mergeDecisions(before.decisions, plan.decisions),
  };
  if (plan.objection) return takeObjection(action, plan.objection, now);

  const agreed = action.given.terms;
  const isSameCharge = digest(plan.terms?.charge) === digest(agreed?.charge);
  if (!isSameCharge && action.question && agreed?.charge && !agreed.charge.logOnly) {
    return { action: refuse(action, 'changed', now) };
  }
  const { charge, lock, approvers } = plan.terms ?? {};
  const terms = { ...agreed, charge, lock };
  if (!hasStaffApproval(action)) terms.approvers = approvers ?? agreed?.approvers;
  const checked = { ...action, given: { ...action.given, terms }, isReserved: isSameCharge };
  if (isSameCharge && needsStaff(checked)) return { action: refer(checked, now) };
  return { action: checked, effect: { kind: 'go' } };
}

export function takeAnswer(before: Action, event: EventOf<'answer'>, now: number): Advance {
  const { attempt, answer } = event;
  if (typeof answer !== 'string' && answer.steps) {
    if (attempt !== before.attempts) return { action: before };
    if (before.isUnwanted) return { action: refuse(before, 'withdrawn', now) };
    // No step has begun, so nothing has happened, and whoever was to send one has given up.
    return before.stage === 'sent'
      ? beginSteps(before, event, now)
      : { action: refuse(before, 'interrupted', now) };
  }
  if (answer === 'lost' && before.usesSteps) {
    if (before.stage !== 'sent' || attempt !== before.attempts) return { action: before };
    return sendAnew(before, now);
  }
  const isCurrent = attempt === before.attempts;
  const action = isCurrent && answer !== 'lost' ? { ...before, busyUntil: undefined } : before;
  const reached = typeof answer === 'string' || answer.untouched ? undefined : answer;
  const status = reached && readEffectStatus(reached);
  if (reached && (status === 'done' || status === 'pending'))
    return { action: settle(action, reached, now) };
  if (!isCurrent) return { action };

  // Where an earlier attempt was already in doubt when this one set out, its failure proves nothing.
  const followsDoubt = action.doubt !== undefined && action.doubt.attempt < attempt;
  if (answer === 'lost' || followsDoubt || (status === 'unknown' && !action.traits.readOnly)) {
    return action.stage === 'sent' ? doubt(action, answer, now) : { action };
  }
  if (reached) return { action: settle(action, reached, now) };
  if (action.stage !== 'sent') return { action: refuse(action, 'failed', now) };
  if (action.isUnwanted) return { action: refuse(action, 'withdrawn', now) };

  const unsent = { ...action, stage: 'approved' } as const;
  if (typeof answer === 'string') return takeObjection(unsent, unavailable(action.name), now);
  return answer.outdated ? checkAgain(unsent, now) : takeObjection(unsent, answer, now);
}

/** For a handler with steps whose first answer was lost, and which has therefore done nothing. */
export function sendAnew(sent: Action, now: number): Advance {
  const action = { ...sent, stage: 'approved', busyUntil: undefined } as const;
  const isQuick = action.tries < QUICK_TRIES && now + EARLY_MS < sent.dueAt - SENDING_MARGIN_MS;
  if (!isQuick) return takeObjection(action, unavailable(action.name), now);
  return {
    action: { ...action, tries: action.tries + 1 },
    effect: { kind: 'go', afterMs: LOCK_WAIT.firstMs },
  };
}

function checkAgain(action: Action, now: number): Advance {
  if (action.tries >= MOST_MANIFEST_CHANGES)
    return takeObjection(action, unavailable(action.name), now);
  return { action: { ...action, tries: action.tries + 1 }, effect: { kind: 'check' } };
}

/** The handler was not reached, so nothing has happened. */
function takeObjection(action: Action, response: ToolResponse, now: number): Advance {
  const code = response.status === 'Error' ? response.error.code : undefined;
  const [, staff] = action.approvals;
  if (staff) {
    // An approval that took days is not given up for a tool that is down for a moment.
    const mayWait = code === 'unavailable' && now < Date.parse(staff.at) + LASTS_MS.sending;
    if (mayWait) return { action: lookLater(action, now) };
    const judged = { ...action, decisions: mergeDecisions(action.decisions, response.decisions) };
    if (!code || code === 'changed' || response.terms)
      return { action: refuse(judged, 'changed', now) };
    if (code === 'internal') return { action: refuse(judged, 'failed', now) };
  } else if (response.status === 'NeedsConfirmation') {
    const { summary, display } = response;
    const question = { summary, display, warning: action.question?.warning };
    return { action: ask(action, question, response, now) };
  } else if (response.terms?.approvers) {
    // The summary is the one that the user approved, but the tool now wants staff too.
    const terms = { ...action.given.terms, approvers: response.terms.approvers };
    return { action: refer({ ...action, given: { ...action.given, terms } }, now) };
  }
  return { action: end(action, { response, notRun: 'refused' }, now) };
}

function needsStaff(action: Action): boolean {
  return action.given.terms?.approvers !== undefined && !hasStaffApproval(action);
}
