import { setTimeout as sleep } from 'node:timers/promises';
import { inSpan } from '../../http/span.js';
import { failure, unknownOutcome } from '../../result/envelope.js';
import { bareResponse, type ToolRequest, type ToolResponse } from '../../tool/protocol.js';
import type { CallScope, Tool } from '../../tool/tool.js';
import { toolSpan } from '../spans.js';
import { NotDeliveredError } from './remote-tool.js';

const RETRY_DELAYS_MS = [0, 100, 600];

/** Calls a tool, with retries inside one deadline. Whatever happens, there is a response. */
export function deliverCall(
  tool: Tool,
  request: ToolRequest,
  { log, trace }: Omit<CallScope, 'signal'>,
): Promise<ToolResponse> {
  return inSpan(trace, toolSpan(tool.manifest.name), async (span) => {
    const response = await callWithRetries(tool, request, { log, trace: span.trace });
    span.note({
      'surehand.status': response.status,
      'error.type': response.status === 'Error' ? response.error.code : undefined,
    });
    return response;
  });
}

async function callWithRetries(
  tool: Tool,
  request: ToolRequest,
  { log, trace }: Omit<CallScope, 'signal'>,
): Promise<ToolResponse> {
  const { name, readOnly, timeoutSeconds } = tool.manifest;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutSeconds * 1000);
  const { signal } = deadline;
  let repeated = request.context?.repeated ?? false;
  try {
    for (const delay of RETRY_DELAYS_MS) {
      if (delay > 0) await sleep(delay);
      if (signal.aborted) break;
      try {
        const attempt = { ...request, context: { ...request.context, repeated } };
        return await untilAborted(tool.call(attempt, { signal, log, trace }), signal);
      } catch (error) {
        log.warn('A tool did not answer', { tool: name, error });
        repeated ||= !(error instanceof NotDeliveredError);
      }
    }
  } finally {
    clearTimeout(timer);
  }
  if (repeated && !readOnly) return bareResponse(unknownOutcome());
  return bareResponse(failure('unavailable', `${name} did not answer.`, { retryable: true }));
}

/** An in-process handler may ignore its signal. */
function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(new Error('The deadline passed.')));
    work.then(resolve, reject);
  });
}
