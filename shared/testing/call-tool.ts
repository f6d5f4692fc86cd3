import { randomUUID } from 'node:crypto';
import { rootLog } from '../http/log.js';
import { readTrace } from '../http/trace.js';
import type { ToolRequest, ToolResponse } from '../tool/protocol.js';
import type { Tool } from '../tool/tool.js';
import { ensureTestStore } from './use-test-store.js';

/** What the agent would supply. `userId` is `demo` by default. */
export type CallOptions = NonNullable<ToolRequest['context']> & {
  /** Approves whatever the tool asks, as the person would. */
  approve?: boolean;
};

/**
 * Calls a tool in-process, through all of its checks, and gives the envelope with `repairs` and `state`.
 * @example await callTool(trackOrder, { orderId: 'A-17' }, { userId: 'demo' });
 */
export async function callTool(
  tool: Tool,
  args: unknown = {},
  options: CallOptions = {},
): Promise<ToolResponse> {
  ensureTestStore();
  const { approve, ...given } = options;
  const context = { userId: 'demo', idempotencyKey: randomUUID(), ...given };
  const signal = AbortSignal.timeout(Math.ceil(tool.manifest.timeoutSeconds * 1000));
  const response = await tool.call(
    { args, context },
    { signal, log: rootLog, trace: readTrace({}) },
  );
  if (!approve || response.status !== 'NeedsConfirmation') return response;
  const approved = await callTool(tool, response.repairedArgs ?? args, {
    ...context,
    approvedSummary: response.summary,
  });
  return { ...approved, repairs: response.repairs };
}
