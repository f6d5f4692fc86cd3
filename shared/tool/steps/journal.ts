import {
  failure,
  type Envelope,
  type Outcome,
  type UnknownOutcome,
} from '../../result/envelope.js';
import type { Assignment, Order, StepReport, StepShape } from '../protocol/step-orders.js';
import type { StepPart } from './step-key.js';

// The journal of an action's steps, as pure functions. It decides what happens next, and not the handler.

const RUNS = { most: 6, atOnce: 2, withinMs: 3_600_000 };
const MOST_THROWS = 8;

/** How one effect stands. */
export interface Effort extends Readonly<StepShape['run']> {
  /** `ready` may be run. An undo is so from the start. */
  state: 'ready' | 'doubt' | 'pending' | 'done' | 'failed';
  /** Of the attempts that may have taken effect unseen: how many, the first's time, and when the last would show. */
  doubt?: { runs: number; since: number; settledAt: number };
  /** A later attempt's failure, which counts only once `find` has ruled the earlier ones out. */
  refusal?: Outcome;
}

export interface StepRecord extends Omit<StepShape, StepPart> {
  run: Effort;
  undo?: Effort;
  result?: unknown;
}

export interface Journal {
  steps: StepRecord[];
  plan?: unknown;
  /** What the call ends with. Once it is a failure, the action never goes forward again. */
  ending?: Outcome;
  problem?: string;
  /** How often in a row the handler has thrown between steps. */
  throws: number;
}

export type Next =
  | { kind: 'order'; order?: Order }
  | { kind: 'end'; outcome: Outcome }
  | { kind: 'stuck'; reason: 'unknown_outcome' | 'not_undone' | 'handler' };

export function isUndoing({ ending }: Journal): boolean {
  return ending !== undefined && ending.status !== 'Success';
}

/** The one effect that has begun and not ended. */
export function findCurrent(
  journal: Journal,
): { step: StepRecord; part: StepPart; effort: Effort } | undefined {
  const part = isUndoing(journal) ? 'undo' : 'run';
  const step = journal.steps.findLast((one) => {
    const { state = 'done' } = one[part] ?? {};
    return state !== 'done' && state !== 'failed' && (part === 'run' || one.run.state === 'done');
  });
  const effort = step?.[part];
  return step && effort && { step, part, effort };
}

/** Whether an effect may or may not have taken place. */
export function isInDoubt(journal: Journal): boolean {
  const { state, doubt } = findCurrent(journal)?.effort ?? {};
  return state === 'pending' || doubt !== undefined;
}

export function stands({ steps }: Journal): boolean {
  return steps.some(
    ({ run, undo, isRead }) => !isRead && run.state === 'done' && undo?.state !== 'done',
  );
}

/** It is certain that something stands, and that the rest does not. */
export function isPartlyDone(journal: Journal): boolean {
  if (!isInDoubt(journal)) return stands(journal);
  const { step } = findCurrent(journal) ?? {};
  const others = journal.steps.filter((one) => one !== step);
  return isUndoing(journal) && stands({ ...journal, steps: others });
}

export function decideNext(journal: Journal, now: number): Next {
  if (journal.problem) return { kind: 'stuck', reason: 'handler' };
  const current = findCurrent(journal);
  if (!current) {
    if (!journal.ending) return { kind: 'order' };
    const isWhole = !isUndoing(journal) || !stands(journal);
    return isWhole
      ? { kind: 'end', outcome: journal.ending }
      : { kind: 'stuck', reason: 'not_undone' };
  }
  const { step, part, effort } = current;
  const order = (verb: Order['verb']): Next => ({
    kind: 'order',
    order: { step: step.name, part, verb },
  });
  if (effort.state === 'ready' && mayRun(effort, now)) return order('run');
  if (effort.canFind) return order('find');
  return effort.isIdempotent && mayRun(effort, now)
    ? order('run')
    : { kind: 'stuck', reason: 'unknown_outcome' };
}

export function assign({ steps, plan }: Journal, order: Order | undefined): Assignment {
  const end = order ? steps.findIndex(({ name }) => name === order.step) + 1 : steps.length;
  // One that has failed since it was done still gives its result, on the way to a later one's undo.
  const done = steps
    .slice(0, end)
    .filter(({ run }, index) => index < end - 1 || run.state === 'done');
  const effort = order?.verb === 'run' ? steps[end - 1]?.[order.part] : undefined;
  const isRepeat = effort?.doubt && effort.isIdempotent;
  return { done: done.map(({ name, result }) => ({ name, result })), order, isRepeat, plan };
}

/** `from` is when the request set out, and `until` when it was surely over. */
export interface Answered {
  order?: Order;
  report: StepReport;
  envelope: Envelope;
  from: number;
  until: number;
}

/** With `pauses`, there is no point in going on at once. */
export function takeReport(
  before: Journal,
  answered: Answered,
): { journal: Journal; pauses: boolean } {
  const { order, report, envelope } = answered;
  const journal = { ...before, steps: before.steps.map((step) => ({ ...step })) };
  let pauses = order !== undefined;
  if (order && report.finding) {
    const step = journal.steps.find(({ name }) => name === order.step) as StepRecord;
    const was = step[order.part] as Effort;
    const effort = takeFinding(was, report.finding, answered);
    step[order.part] = effort;
    const isQuickRetry =
      order.verb === 'run' && effort.state === 'doubt' && (effort.doubt?.runs ?? 0) <= RUNS.atOnce;
    pauses =
      !isQuickRetry &&
      (effort.state === 'pending' || effort.state === 'doubt' || effort.state === was.state);
    if (order.part === 'run' && report.finding.status === 'Success')
      step.result = report.finding.result;
    if (order.part === 'run' && effort.state === 'failed')
      journal.ending = effort.refusal ?? NEVER_ARRIVED;
  }

  const { next, hasReturned, hasThrown, problem } = report;
  if (next) {
    const undo = next.undo && { ...next.undo, state: 'ready' as const };
    journal.steps.push({ ...next, run: { ...next.run, state: 'ready' }, undo });
  }
  if (hasReturned) journal.ending = envelope as Outcome;
  journal.throws = hasThrown ? journal.throws + 1 : 0;
  journal.problem =
    problem ??
    (journal.throws >= MOST_THROWS ? 'Its handler keeps throwing between steps.' : undefined);
  const isIdle = !order && !next && !hasReturned;
  return { journal, pauses: hasThrown ? journal.throws > 1 : pauses || isIdle };
}

/** A person's word on the effect in doubt. */
export function settleByWord(before: Journal, happened: boolean, result: unknown): Journal {
  const { step, part = 'run', effort } = findCurrent(before) ?? {};
  // An undo that did not take place is still owed.
  const state = happened ? 'done' : part === 'undo' ? 'ready' : 'failed';
  const settled = {
    [part]: { ...effort, state, doubt: undefined, refusal: undefined },
    ...(part === 'run' && { result }),
  };
  const steps = before.steps.map((one) => (one === step ? { ...one, ...settled } : one));
  const ending = state === 'failed' ? NEVER_ARRIVED : before.ending;
  return { ...before, steps, ending, problem: undefined, throws: 0 };
}

const NEVER_ARRIVED = failure(
  'not_run',
  'One of its steps did not take place, so nothing was done.',
  {
    instructions: ['Tell the user. Call it again only if they ask for it.'],
  },
);

function takeFinding(effort: Effort, finding: Outcome, { order, from, until }: Answered): Effort {
  const { doubt, state } = effort;
  const isRun = order?.verb === 'run';
  const evidence = (found: Effort['state'], refusal?: Outcome): Effort => ({
    ...effort,
    state: found,
    doubt: undefined,
    refusal,
  });
  switch (readStatus(finding, isRun || state === 'pending')) {
    case 'Success':
      return evidence('done');
    case 'Pending':
      return state === 'done' ? effort : evidence('pending');
    case 'Error':
      return isRun && doubt
        ? { ...effort, state: 'doubt', refusal: finding }
        : evidence('failed', finding);
    case 'Unknown': {
      if (!isRun) return effort;
      const runs = (doubt?.runs ?? 0) + 1;
      return {
        ...effort,
        state: 'doubt',
        doubt: { runs, since: doubt?.since ?? from, settledAt: until + effort.settleMs },
      };
    }
    case 'NoData': {
      if (!doubt) return effort;
      const isSettled = from >= doubt.settledAt;
      if ((isSettled || effort.isIdempotent) && mayRun(effort, from))
        return { ...effort, state: 'ready' };
      return isSettled ? evidence('failed', effort.refusal) : { ...effort, state: 'doubt' };
    }
  }
}

/** A lookup that has failed, or has found nothing yet, must not pass for an effect that has failed. */
function readStatus(finding: Outcome, isPlain: boolean): Outcome['status'] {
  if (finding.status !== 'Error' || isPlain) return finding.status;
  if (finding.error.code === 'not_found') return 'NoData';
  return finding.error.retryable ? 'Unknown' : 'Error';
}

export function mayRun({ doubt, refusal }: Effort, now: number): boolean {
  return !doubt || (!refusal && doubt.runs < RUNS.most && now < doubt.since + RUNS.withinMs);
}

/** For the model, about an action that has stopped with some of its steps standing. */
export function partlyDone(): UnknownOutcome {
  const instructions = [
    'Only part of this was done, and that part stands. Do not repeat it. Tell the user so, and that a person has to look into it.',
  ];
  return { status: 'Unknown', instructions };
}
