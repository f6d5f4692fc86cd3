// The rules that a tool keeps itself. Those that need the conversation are the agent's.
import { inTime } from '../../http/in-time.js';
import { logFault } from '../../http/log.js';
import { failure, type Failure } from '../../result/envelope.js';
import { digest } from '../../values/digest.js';
import { decideRule, logDecision, mergeDecisions, type ToolRule } from '../protocol/decision.js';
import type { Charge } from '../protocol/terms.js';
import { checkOutcome } from './check-outcome.js';
import type { Invocation } from './invocation.js';
import type { Arguments } from './read-arguments.js';

const LOG_ONLY_SHARE_OF_TIMEOUT = 0.1;

export function runCheck(
  invocation: Invocation,
  { parsed }: Arguments,
): Promise<Failure | undefined> {
  const { tool, context } = invocation;
  return apply(invocation, 'check', async () => {
    const outcome = await tool.check?.(parsed, context);
    if (outcome === undefined || outcome === null) return undefined;
    // `false` could mean "no objection" as well as "not allowed".
    if (outcome.status !== 'Error') throw new Error('check must return failure(), or nothing.');
    return checkOutcome(outcome, tool) as Failure;
  });
}

/** What the call would count against its budget. */
export async function findCharge(
  invocation: Invocation,
  { parsed }: Arguments,
): Promise<Charge | Failure | undefined> {
  const { tool, manifest, context } = invocation;
  if (!tool.budget || !manifest.budget) return undefined;
  const charge = { ...manifest.budget, amount: 0, logOnly: tool.logOnly?.includes('budget') };
  const objection = await apply(invocation, 'budget', async () => {
    const amount = await tool.budget?.amount(parsed, context);
    if (typeof amount !== 'number') throw new Error("A budget's amount must return a number.");
    if (Number.isFinite(amount) && amount >= 0) return void (charge.amount = amount);
    const message =
      'The amount of this call is negative or not a finite number, so it was not made.';
    return failure('invalid_arguments', message, {
      instructions: ['Call again with an amount of 0 or more.'],
    });
  });
  return objection ?? charge;
}

/** A digest, since the text may name a person. */
export async function findLock(
  { tool, context }: Invocation,
  { parsed }: Arguments,
): Promise<string | undefined> {
  if (!tool.lock) return undefined;
  const subject: unknown = await tool.lock(parsed, context);
  if (typeof subject === 'string' && subject.trim()) return digest(subject);
  throw new Error('lock must return a text that names what the call is about.');
}

/** A rule that only logs stops no call, not even by throwing or hanging. */
async function apply(
  { tool, manifest, context, notes }: Invocation,
  rule: ToolRule,
  judge: () => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  const { logOnly } = tool;
  function note(objection: string | undefined): void {
    // Whether an amount fits is for the agent to say.
    if (rule === 'budget' && objection === undefined) return;
    const decision = logDecision(context.log, decideRule(rule, { objection, logOnly }));
    notes.decisions = mergeDecisions(notes.decisions, [decision]);
  }
  try {
    const patienceMs = manifest.timeoutSeconds * 1000 * LOG_ONLY_SHARE_OF_TIMEOUT;
    const objection = await (logOnly?.includes(rule) ? inTime(judge(), patienceMs) : judge());
    note(objection && String(objection.error.code).slice(0, 100));
    return logOnly?.includes(rule) ? undefined : objection;
  } catch (error) {
    note('internal');
    if (!logOnly?.includes(rule)) throw error;
    logFault(context.log, 'A rule that only logs threw', error);
    return undefined;
  }
}
