import type { Envelope, NeedsConfirmation } from '../../result/envelope.js';
import { digest } from '../../values/digest.js';
import { enforcesBudget, mayCall } from '../protocol/manifest.js';
import * as refusals from '../protocol/refusals.js';
import type { Terms } from '../protocol/terms.js';
import { findCharge, findLock, runCheck } from './apply-rules.js';
import { hideSecrets } from './hide-secrets.js';
import type { Invocation } from './invocation.js';
import { readArguments, type Arguments } from './read-arguments.js';
import { readConfirmation } from './read-confirmation.js';

export type Admission = { terms?: Terms; plan?: unknown } & (
  { args: Arguments; objection?: undefined } | { args?: Arguments; objection: Envelope }
);

/** In order: roles, prerequisites, arguments, `check`, the amount, the lock and approval. All are safe to repeat. */
export async function admit(invocation: Invocation): Promise<Admission> {
  const { tool, manifest, context, notes } = invocation;
  if (!mayCall(tool, context)) return { objection: refusals.forbidden() };

  const missing = manifest.after.filter((name) => !Object.hasOwn(context.prerequisites, name));
  if (missing.length > 0) return { objection: refusals.prerequisiteMissing(tool.name, missing) };

  const args = await readArguments(invocation);
  if ('error' in args) return { objection: args };

  const refusal = tool.check && (await runCheck(invocation, args));
  if (refusal) return { args, objection: refusal };
  const charge = await findCharge(invocation, args);
  if (charge && 'error' in charge) return { args, objection: charge };

  const lock = await findLock(invocation, args);
  const { question, plan, ...conditions } = await readConfirmation(invocation, args);
  if (question?.status === 'Error') return { args, objection: question };
  const found = {
    ...conditions,
    charge,
    lock,
    plan: plan === undefined ? undefined : digest(plan),
  };
  const terms = Object.values(found).some((term) => term !== undefined) ? found : undefined;
  // What needs no approval now is not what was approved.
  if (!question && invocation.request.context?.approvedSummary !== undefined) {
    return { args, objection: refusals.changedMeanwhile() };
  }
  if (!question || isApproved(invocation, question, found)) return { args, terms, plan };
  if (args.shareable) notes.repairedArgs = args.input;
  if (terms) notes.terms = terms;
  return { args, terms, objection: question };
}

/** As `admit`, for a call that is about to run: what the agent did about its terms must still do. */
export async function admitToRun(invocation: Invocation): Promise<Admission> {
  const { tool, manifest, request, notes } = invocation;
  const { manifest: known, terms: agreed } = request.context ?? {};
  const hasBudget = enforcesBudget(manifest);
  if (hasBudget && !known && !agreed?.charge) {
    return { objection: refusals.budgetNeedsAgent(tool.name) };
  }
  const admission = await admit(invocation);
  const { args, objection, terms } = admission;
  const withoutStaff = (): Admission => {
    notes.terms = terms;
    return { args, objection: refusals.approversNeedAgent(tool.name) };
  };
  if (terms?.approvers && !known) return withoutStaff();
  if (objection) return admission;
  const isReserved = !hasBudget || digest(terms?.charge) === digest(agreed?.charge);
  if (!isReserved || (known && terms?.lock !== agreed?.lock)) {
    return { args, objection: refusals.changedMeanwhile() };
  }
  return !terms?.approvers || isApprovedByStaff(invocation, terms.approvers)
    ? admission
    : withoutStaff();
}

/** We do not know which of the agreed roles the approver had, so all of them must still be allowed. */
function isApprovedByStaff({ request, context }: Invocation, approvers: string[]): boolean {
  const { terms, approvedSummary } = request.context ?? {};
  const hasSecondYes = context.approvals.some(
    ({ by, summary }) => by !== context.userId && summary === approvedSummary,
  );
  return hasSecondYes && (terms?.approvers?.every((role) => approvers.includes(role)) ?? false);
}

function isApproved(
  { request, secrets }: Invocation,
  { summary }: NeedsConfirmation,
  found: Terms,
): boolean {
  const { approvedSummary, terms } = request.context ?? {};
  // A direct caller may approve by the summary alone.
  const isSame = (term: 'version' | 'plan'): boolean =>
    (terms?.[term] ?? found[term]) === found[term];
  return isSame('version') && isSame('plan') && hideSecrets(summary, secrets) === approvedSummary;
}
