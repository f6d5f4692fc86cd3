import { pending, unknownOutcome, type Outcome } from '../../../result/envelope.js';
import { bareResponse, splitResponse, type ToolResponse } from '../../../tool/protocol/protocol.js';
import {
  decideNext,
  findCurrent,
  isUndoing,
  mayRun,
  takeReport,
  type Answered,
  type Journal,
} from '../../../tool/steps/journal.js';
import { EARLY_MS } from '../../schedule/job.js';
import { backOff } from '../../storage/backoff.js';
import { canCancel, type Action, type Advance, type EventOf } from '../action.js';
import { trimAnswer } from '../receipts.js';
import { announce, enter, LASTS_MS, lookLater, startWaiting } from '../stages.js';
import { goOn, stick, type Stepped } from './go-on.js';
import { listWatched, watch, watchOn } from './watching.js';

// What a tool's reply about one step makes of the action.

// A step that took longer than this to say nothing is not tried again while its turn waits.
const QUICK_MS = 5000;
// After the quick attempts, the few that are left should outlast a provider's outage.
const OUTAGE = { firstMs: 250, longestMs: 1_000_000, growth: 8 };

type Reply = EventOf<'answer' | 'found'>;

/** The handler has come to its first step. */
export function beginSteps(action: Action, reply: EventOf<'answer'>, now: number): Advance {
  const { plan } = (reply.answer as ToolResponse).steps ?? {};
  return takeReply(
    { ...action, doubt: undefined, journal: { steps: [], plan, throws: 0 } },
    reply,
    now,
  );
}

/** Whether a reply is about the effect that is in question now, and may still count. */
export function isNews(
  { stage, journal, attempts }: Stepped,
  { type, attempt, order, answer }: Reply,
): boolean {
  if (stage === 'sent') return type === 'answer' && attempt === attempts;
  if (stage === 'ended')
    return order?.verb === 'find' && listWatched(journal).some(({ name }) => name === order.step);
  const { step, part } = findCurrent(journal) ?? {};
  if (step?.name !== order?.step || part !== order?.part || (!order && journal.ending))
    return false;
  const status = typeof answer === 'string' ? undefined : answer.steps?.finding?.status;
  if (status === 'Success') return true;
  // Anything else speaks only for the attempts that had been made when it was looked for.
  return type === 'found' && attempt === attempts && (stage !== 'stuck' || status === 'Error');
}

export function takeReply(before: Stepped, reply: Reply, now: number): Advance {
  const { order, answer } = reply;
  const answered = readReply(before, reply, now);
  const { finding } = answered.report;
  const { journal, pauses } = takeReport(before.journal, answered);
  if (before.stage === 'ended' && !isUndoing(journal))
    return watch(before, order?.step) ?? { action: watchOn(before, now) };

  const erase = [
    ...new Set([...(before.erase ?? []), ...((typeof answer !== 'string' && answer.erase) || [])]),
  ];
  const noted = { ...before, journal, erase };
  if (answer === 'gone') return { action: stick(noted, 'tool_gone', now) };
  const hasMoved = describePlace(before.journal) !== describePlace(journal);
  if (finding?.status === 'Pending' && hasMoved) {
    const waiting = { ...startWaiting(noted, finding, now), busyUntil: undefined };
    return { action: announce(waiting, { response: bareResponse(finding) }, now) };
  }

  const { doubt, canFind } = findCurrent(journal)?.effort ?? {};
  const wasRun = order?.verb === 'run';
  const stage = doubt ? 'unknown' : 'pending';
  const isReopened = before.stage === 'ended' || before.stage === 'stuck';
  // Its time begins anew with each thing that has happened, or may have.
  const action: Stepped =
    hasMoved || isReopened || (wasRun && finding?.status === 'Unknown')
      ? {
          ...enter(noted, stage, now, Math.max(now, doubt?.settledAt ?? 0) + LASTS_MS.sending),
          journal,
        }
      : { ...noted, stage };

  const mayBeRunning = now < answered.until;
  const isSlow = wasRun && mayBeRunning && !canFind && now - answered.from > QUICK_MS;
  if ((pauses || isSlow) && decideNext(journal, now).kind === 'order') {
    return rest(
      wasRun && answer !== 'lost' ? { ...action, busyUntil: undefined } : action,
      answered,
      now,
    );
  }
  const isWithdrawn =
    order?.verb === 'cancel' && now + EARLY_MS < before.endsAt && isUndoing(journal);
  return goOn(isWithdrawn ? { ...action, isUnwanted: true } : action, now);
}

function readReply(
  { dueAt }: Action,
  { order, answer, sentAt: from }: Reply,
  now: number,
): Answered {
  if (typeof answer === 'string') {
    const isLost = answer === 'lost' && order?.verb === 'run';
    const report = isLost ? { finding: unknownOutcome() } : {};
    // An attempt whose answer was lost may be running until its deadline.
    return {
      order,
      report,
      envelope: unknownOutcome(),
      from,
      until: isLost ? Math.max(now, dueAt) : now,
    };
  }
  const found = answer.steps?.finding;
  const finding = !found || found.status === 'Success' ? found : (trimAnswer(found) as Outcome);
  const envelope = trimAnswer(splitResponse(answer).envelope);
  return { order, report: { ...answer.steps, finding }, envelope, from, until: now };
}

function describePlace(journal: Journal): string {
  const { step, part, effort } = findCurrent(journal) ?? {};
  return JSON.stringify([step?.name, part, effort?.state]);
}

/** Until the next look. The user hears of it unless they know as much. */
function rest(before: Stepped, { order, report: { finding } }: Answered, now: number): Advance {
  if (now + EARLY_MS >= before.endsAt) {
    if (order?.verb !== 'find' || !canCancel(before))
      return { action: stick(before, 'out_of_time', now) };
    return { action: before, effect: { kind: 'cancel', order: { ...order, verb: 'cancel' } } };
  }
  const lookAt = finding?.status === 'Pending' ? finding.lookAt : undefined;
  // A wakeup leaves the time of the next look as it is, and so starts no second series of them.
  const isEarly =
    order?.verb !== 'run' && !lookAt && now + EARLY_MS < before.dueAt && before.tries > 0;
  let action = isEarly ? before : lookLater(before, now, lookAt);
  const { effort } = findCurrent(before.journal) ?? {};
  const { settledAt = 0, runs = 0 } = effort?.doubt ?? {};
  if (order?.verb === 'run' && runs > 0 && effort?.isIdempotent && mayRun(effort, now))
    action = lookLater(before, now, new Date(now + backOff(runs, OUTAGE)).toISOString());
  else if (settledAt > now)
    action = { ...action, dueAt: Math.min(action.dueAt, settledAt + EARLY_MS) };

  const envelope = action.stage === 'unknown' ? unknownOutcome() : pending();
  const isTold = action.standing?.response.status === envelope.status;
  return { action: isTold ? action : announce(action, { response: bareResponse(envelope) }, now) };
}
