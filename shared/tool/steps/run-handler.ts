import { logFault } from '../../http/log.js';
import { pending, unknownOutcome, withInstructions, type Envelope } from '../../result/envelope.js';
import { toResponse, type Invocation } from '../invocation/invocation.js';
import { readArguments, type Arguments } from '../invocation/read-arguments.js';
import type { ToolResponse } from '../protocol/protocol.js';
import type { Assignment, Order } from '../protocol/step-orders.js';
import {
  assign,
  decideNext,
  isPartlyDone,
  isUndoing,
  partlyDone,
  takeReport,
  type Journal,
} from './journal.js';
import { replay, type Replayed } from './replay.js';
import { viewSteps } from './view-steps.js';

const NO_ARGUMENTS = 'Its arguments are no longer valid, as when a card is no longer held.';

/** A handler's answer, once its checks have passed. It throws what the handler throws before any step. */
export async function runHandler(
  invocation: Invocation,
  { parsed }: Arguments,
  plan: unknown,
): Promise<Envelope> {
  const { tool, request, notes } = invocation;
  const first = await replay(invocation, parsed, { done: [], plan });
  const { report, outcome, error } = first;
  if (outcome) return outcome;
  if (!report.next) throw report.problem ? new Error(`${tool.name}: ${report.problem}`) : error;
  if (!request.context?.journal) return runStraightThrough(invocation, parsed, first, plan);
  notes.steps = { ...report, plan };
  return pending();
}

/** For an action whose steps have begun. Its checks have had their say. */
export async function continueSteps(
  invocation: Invocation,
  assignment: Assignment,
): Promise<ToolResponse> {
  const args = await readArguments(invocation).catch(() => undefined);
  let replayed: Replayed = { report: { hasThrown: true } };
  if (args)
    replayed =
      'error' in args
        ? { report: { problem: NO_ARGUMENTS } }
        : await replay(invocation, args.parsed, assignment);
  const { report, outcome } = logTrouble(invocation, replayed);
  invocation.notes.steps = report;
  return toResponse(invocation, outcome ?? pending());
}

/** With no agent, the journal is kept in memory, and nobody comes back to what has to wait. */
async function runStraightThrough(
  invocation: Invocation,
  args: Arguments['parsed'],
  first: Replayed,
  plan: unknown,
): Promise<Envelope> {
  const { context } = invocation;
  let journal: Journal = { steps: [], plan, throws: 0 };
  let [{ report, outcome }, order] = [first, undefined as Order | undefined];
  for (;;) {
    const now = Date.now();
    const taken = takeReport(journal, {
      order,
      report,
      envelope: outcome ?? pending(),
      from: now,
      until: now,
    });
    journal = taken.journal;
    const next = decideNext(journal, now);
    if (next.kind === 'end') return next.outcome;
    if (next.kind === 'order' && !taken.pauses && !context.signal.aborted) {
      order = next.order;
      ({ report, outcome } = logTrouble(
        invocation,
        await replay(invocation, args, assign(journal, order)),
      ));
      continue;
    }
    if (report.finding?.status === 'Pending' && !isUndoing(journal)) return report.finding;
    context.log.error('A direct call has stopped between its steps', {
      steps: viewSteps(journal, context.idempotencyKey),
    });
    const stopped = isPartlyDone(journal) ? partlyDone() : unknownOutcome();
    return withInstructions(stopped, journal.problem ? [journal.problem] : []);
  }
}

function logTrouble({ context: { log } }: Invocation, replayed: Replayed): Replayed {
  const { report, error } = replayed;
  if (report.problem)
    log.error('A handler cannot go on with its steps', { problem: report.problem });
  if (report.hasThrown) logFault(log, 'A handler threw between its steps', error);
  return replayed;
}
