import { randomUUID } from 'node:crypto';
import { rootLog } from '../http/log.js';
import { readTrace } from '../http/trace.js';
import type { Tool } from '../tool/definition/tool.js';
import type { ToolPlan, ToolRequest, ToolResponse } from '../tool/protocol/protocol.js';
import { ensureTestStore } from './use-test-store.js';

/** Anything: a test may send what a careless model would. Unlike `unknown`, it keeps the editor's hints. */
export type Sloppy = NonNullable<unknown> | null | undefined;

/** What the agent would supply. `userId` is `demo` by default. */
export type CallOptions = NonNullable<ToolRequest['context']> & {
  /** Approves whatever the tool asks, as the person would, and then staff if it has `approvers`. */
  approve?: boolean;
};

/**
 * Calls a tool in-process, through all of its checks, and gives the envelope with `repairs` and `state`.
 * @example await callTool(trackOrder, { orderId: 'A-17' }, { userId: 'demo' });
 */
export async function callTool<
  Args = unknown,
  Result = unknown,
  // Inferred from where the answer is put, so that one variable can take the answers of two tools.
  Held = Result,
>(
  tool: Tool<Args, Result>,
  args: NoInfer<Args> | Sloppy = {},
  options: CallOptions = {},
): Promise<ToolResponse<Held>> {
  ensureTestStore();
  const { approve, ...given } = options;
  const context = { userId: 'demo', idempotencyKey: randomUUID(), ...given };
  const signal = AbortSignal.timeout(Math.ceil(tool.manifest.timeoutSeconds * 1000));
  const scope = { signal, log: rootLog, trace: readTrace({}) };
  const call = async (): Promise<ToolResponse<Held>> =>
    (await tool.answer('run', { args, context }, scope)) as ToolResponse<Held>;
  if (tool.manifest.budget && !context.terms) {
    // The agent keeps the totals, so here any amount counts as reserved.
    const plan = (await tool.answer('plan', { args, context }, scope)) as ToolPlan;
    if (plan.objection?.status === 'Error') return plan.objection;
    context.terms = plan.terms;
  }
  let response = await call();
  if (response.terms?.approvers && !context.manifest) {
    // Only an agent may make such a call.
    context.manifest = tool.manifest.digest;
    response = await call();
  }
  if (!approve || response.status !== 'NeedsConfirmation') return response;

  const { summary, terms } = response;
  const people = terms?.approvers
    ? [context.userId, `staff-for-${context.userId}`]
    : [context.userId];
  const approved = await callTool<Args, Result, Held>(tool, response.repairedArgs ?? args, {
    approvals: people.map((by) => ({ by, at: new Date().toISOString(), summary })),
    ...context,
    approvedSummary: summary,
    terms,
  });
  return { ...approved, repairs: response.repairs };
}
