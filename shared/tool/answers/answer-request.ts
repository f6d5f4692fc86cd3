import { logFault } from '../../http/log.js';
import { unknownOutcome } from '../../result/envelope.js';
import { checkOutcome } from '../invocation/check-outcome.js';
import { toResponse, type Invocation } from '../invocation/invocation.js';
import { hasSameRules, mayCall } from '../protocol/manifest.js';
import {
  bareResponse,
  type ToolPlan,
  type ToolResponse,
  type ToolRoute,
} from '../protocol/protocol.js';
import { changedMeanwhile } from '../protocol/refusals.js';
import { continueSteps } from '../steps/run-handler.js';
import { planTool } from './plan-tool.js';
import { runTool } from './run-tool.js';

/** What a tool says to a request. It never throws. */
export async function answerRequest(
  route: ToolRoute,
  invocation: Invocation,
): Promise<ToolResponse | ToolPlan> {
  const { journal } = invocation.request.context ?? {};
  if (journal && (journal.order ?? journal.done.length > 0))
    return continueSteps(invocation, journal);
  if (route === 'recover' || route === 'cancel') return lookUp(route, invocation);
  const { manifest, request } = invocation;
  const { manifest: known = manifest.digest, repeated } = request.context ?? {};
  const news = known === manifest.digest ? {} : { manifest };
  // Once an attempt may have run, new rules come too late for it.
  if (!repeated && !hasSameRules(known, manifest.digest)) {
    const objection = { ...bareResponse(changedMeanwhile()), untouched: true };
    return { ...(route === 'plan' ? { objection } : objection), ...news, outdated: true };
  }
  return { ...(await (route === 'plan' ? planTool : runTool)(invocation)), ...news };
}

/** Finding nothing leaves the outcome unknown, since an attempt may still be on its way. */
async function lookUp(route: 'recover' | 'cancel', invocation: Invocation): Promise<ToolResponse> {
  const { tool, manifest, context } = invocation;
  try {
    const found = mayCall(tool, context) ? await tool[route]?.(context) : undefined;
    if (found) return toResponse(invocation, checkOutcome(found, tool));
  } catch (error) {
    logFault(context.log, `A tool's ${route} threw`, error);
  }
  return { ...toResponse(invocation, unknownOutcome()), ...(!tool.recover && { manifest }) };
}
