import { setTimeout as sleep } from 'node:timers/promises';
import { inSpan, type SpanOptions } from '../http/span.js';
import { failure } from '../result/envelope.js';
import type { CallScope, Tool } from '../tool/definition/tool.js';
import {
  bareResponse,
  type ToolPlan,
  type ToolRequest,
  type ToolResponse,
  type ToolRoute,
} from '../tool/protocol/protocol.js';
import { readPlan, readResponse } from './read-response.js';
import { NotDeliveredError, ToolGoneError } from './remote-tool.js';

// Requests to a tool, with retries inside one deadline.

const RETRY_DELAYS_MS = [0, 100, 600];

/** Once `signal` aborts, no further attempt is made. */
export type SendScope = Omit<CallScope, 'signal'> & { signal?: AbortSignal };

/** Why there is no answer. Only after `lost` may the request have reached the tool. */
export type Silence = 'unreached' | 'gone' | 'lost';

export function sendPlan(
  tool: Tool,
  request: ToolRequest,
  scope: SendScope,
): Promise<ToolPlan | Silence> {
  return inSpan(scope.trace, planSpan(tool.manifest.name), ({ trace }) =>
    send(tool, 'plan', request, { ...scope, trace }, readPlan),
  );
}

export function sendCall(
  tool: Tool,
  route: Exclude<ToolRoute, 'plan'>,
  request: ToolRequest,
  scope: SendScope,
): Promise<ToolResponse | Silence> {
  return inSpan(scope.trace, toolSpan(tool.manifest.name), async (span) => {
    const answer = await send(tool, route, request, { ...scope, trace: span.trace }, readResponse);
    const isSilence = typeof answer === 'string';
    span.note({
      'surehand.status': isSilence ? undefined : answer.status,
      'error.type': isSilence ? answer : answer.status === 'Error' ? answer.error.code : undefined,
    });
    return answer;
  });
}

export function unavailable(tool: string): ToolResponse {
  const refusal = failure('unavailable', `${tool} did not answer.`, { retryable: true });
  return { ...bareResponse(refusal), untouched: true };
}

async function send<Answer>(
  tool: Tool,
  route: ToolRoute,
  { args, context }: ToolRequest,
  { log, trace, signal: stop }: SendScope,
  read: (body: unknown) => Answer,
): Promise<Answer | Silence> {
  const { name, digest, readOnly, timeoutSeconds } = tool.manifest;
  const request = { args, context: { manifest: digest, ...context } };
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutSeconds * 1000);
  const { signal } = deadline;
  let silence: Silence = 'unreached';
  try {
    for (const delay of RETRY_DELAYS_MS) {
      if (delay > 0) await sleep(delay);
      if (signal.aborted || stop?.aborted) break;
      try {
        return read(
          await untilAborted(tool.answer(route, request, { signal, log, trace }), signal),
        );
      } catch (error) {
        log.warn('A tool did not answer', { tool: name, error });
        const isUndelivered = error instanceof NotDeliveredError;
        silence = error instanceof ToolGoneError ? 'gone' : isUndelivered ? 'unreached' : 'lost';
        // Whether a side effect may be sent twice is for its action to say.
        if (!isUndelivered && route === 'run' && !readOnly) break;
      }
    }
    return silence;
  } finally {
    clearTimeout(timer);
  }
}

/** An in-process handler may ignore its signal. */
function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(new Error('The deadline passed.')));
    work.then(resolve, reject);
  });
}

// Spans follow OpenTelemetry's GenAI conventions. None holds an argument or a result.
export function toolSpan(name: string): SpanOptions {
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.type': 'function',
  };
  return { name: `execute_tool ${name}`, kind: 'INTERNAL', attributes };
}

export function planSpan(name: string): SpanOptions {
  return { name: `plan_tool ${name}`, kind: 'INTERNAL', attributes: { 'gen_ai.tool.name': name } };
}
