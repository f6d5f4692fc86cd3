import { logFault } from '../../http/log.js';
import { unknownOutcome, type Envelope } from '../../result/envelope.js';
import { pick } from '../../values/pick.js';
import { admitToRun, type Admission } from '../invocation/admit.js';
import { checkOutcome } from '../invocation/check-outcome.js';
import { toResponse, type Invocation } from '../invocation/invocation.js';
import type { Arguments } from '../invocation/read-arguments.js';
import type { ToolResponse } from '../protocol/protocol.js';
import { changedMeanwhile, checksTimedOut, internalFault } from '../protocol/refusals.js';
import { runHandler } from '../steps/run-handler.js';
import { usesSteps } from '../steps/uses-steps.js';

// Checks that give up this early can still tell the agent that nothing happened.
const CHECKS_SHARE_OF_TIMEOUT = 0.8;
const MOST_ATTEMPTS = 3;

/** From a `run` that did nothing, because its record changed after the checks had read it. */
export class StalePlanError extends Error {}

/** One call, from the model's arguments to the envelope. It never throws. */
export async function runTool(invocation: Invocation): Promise<ToolResponse> {
  const { tool, request } = invocation;
  const attempt = request.context?.repeated && !tool.readOnly ? runAgain : runFirstTime;
  for (let attempts = 1; attempts <= MOST_ATTEMPTS; attempts++) {
    const envelope = await attempt(invocation);
    if (envelope) return toResponse(invocation, envelope);
  }
  return toResponse(invocation, attempt === runAgain ? unknownOutcome() : changedMeanwhile());
}

/** Gives nothing when the call is to be planned again. */
async function runFirstTime(invocation: Invocation): Promise<Envelope | undefined> {
  const { tool, request, context, notes } = invocation;
  let reachedHandler = false;
  try {
    const { args, objection, plan } = await admitInTime(invocation);
    if (objection) return objection;
    reachedHandler = true;
    return await run(invocation, args, plan);
  } catch (error) {
    if (error instanceof StalePlanError) return undefined;
    // It has thrown before its first step.
    reachedHandler &&= !usesSteps(tool);
    const reference = logFault(context.log, 'A tool threw', error);
    return internalFault(reference, reachedHandler && !tool.readOnly);
  } finally {
    if (!reachedHandler && request.context?.manifest) notes.untouched = true;
  }
}

/** The first attempt can be the very reason why the checks refuse this one, so that proves nothing. */
async function runAgain(invocation: Invocation): Promise<Envelope | undefined> {
  const { tool, context } = invocation;
  try {
    const admission = tool.idempotent ? await admitInTime(invocation) : undefined;
    if (admission && !admission.objection)
      return await run(invocation, admission.args, admission.plan);
    const first =
      (admission?.args && (await tool.findFirstAttempt?.(admission.args.parsed, context))) ??
      (await tool.recover?.(context));
    if (first) return checkOutcome(first, tool);
  } catch (error) {
    if (error instanceof StalePlanError) return undefined;
    logFault(context.log, 'A tool threw on a repeated call', error);
  }
  return unknownOutcome();
}

async function admitInTime(invocation: Invocation): Promise<Admission> {
  const { manifest, context } = invocation;
  const timedOut = { objection: checksTimedOut(manifest.name) };
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<Admission>((resolve) => {
    timer = setTimeout(resolve, manifest.timeoutSeconds * 1000 * CHECKS_SHARE_OF_TIMEOUT, timedOut);
  });
  const admission = await Promise.race([admitToRun(invocation), deadline]).finally(() =>
    clearTimeout(timer),
  );
  return context.signal.aborted ? timedOut : admission;
}

async function run(invocation: Invocation, args: Arguments, plan: unknown): Promise<Envelope> {
  const { tool, notes } = invocation;
  const outcome = await runHandler(invocation, args, plan);
  if (outcome.status === 'Success')
    notes.state = pick(args.input, Object.keys(tool.remember ?? {}));
  return outcome;
}
