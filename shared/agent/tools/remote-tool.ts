import * as z from 'zod';
import { lightFetch } from '../../http/light-fetch.js';
import { requireSetting } from '../../http/settings.js';
import { formatTraceparent } from '../../http/trace.js';
import type { ToolManifest } from '../../tool/manifest.js';
import type { ToolResponse } from '../../tool/protocol.js';
import type { Tool } from '../../tool/tool.js';
import { fetchIdToken } from './id-tokens.js';
import { toolUrlVariable } from './tool-url.js';

// The connection was never made.
const UNREACHED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

const notes = z.object({
  instructions: z.array(z.string()).optional(),
  repairs: z.array(z.object({ path: z.string(), rule: z.string() })),
  state: z.record(z.string(), z.unknown()),
});

// An answer that broke the loop would break every attempt to close its turn too.
const responseSchema = z.discriminatedUnion('status', [
  notes.extend({ status: z.enum(['Success', 'NoData', 'Unknown']) }),
  notes.extend({ status: z.literal('Error'), error: z.object({ message: z.string() }) }),
  notes.extend({ status: z.literal('NeedsConfirmation'), summary: z.string() }),
]);

/** The request certainly did not reach the tool's handler. */
export class NotDeliveredError extends Error {
  override name = 'NotDeliveredError';
}

/** What the build puts in an agent's bundle in place of a tool. */
export function remoteTool(manifest: ToolManifest): Tool {
  return Object.freeze<Tool>({
    kind: 'surehand.tool',
    manifest,
    cloud: {},
    async call(request, { signal, trace }) {
      const headers = { 'content-type': 'application/json', traceparent: formatTraceparent(trace) };
      const body = JSON.stringify(request);
      const answer = await send(manifest.name, { method: 'POST', headers, body, signal });
      if (!isToolResponse(answer)) throw new Error('The answer is not an envelope.');
      return answer;
    },
    fetchManifest: (signal) => send(manifest.name, { signal }) as Promise<ToolManifest>,
  });
}

async function send(name: string, init: RequestInit): Promise<unknown> {
  const headers = new Headers(init.headers);
  let url: string;
  try {
    url = requireSetting(toolUrlVariable(name));
    if (url.startsWith('https:')) headers.set('authorization', `Bearer ${await fetchIdToken(url)}`);
  } catch (cause) {
    throw new NotDeliveredError(`${name} cannot be called.`, { cause });
  }
  const response = await lightFetch(url, { ...init, headers }).catch((error: Error) => {
    const { code = '' } = (error.cause ?? {}) as { code?: string };
    throw UNREACHED.includes(code) ? new NotDeliveredError(`${name}: ${code}.`) : error;
  });
  if (response.ok) return response.json();
  await response.body?.cancel();
  // Below 500 the request itself was turned away, by IAM, a full service or the body's limits.
  const Fault = response.status < 500 ? NotDeliveredError : Error;
  throw new Fault(`${name} answered ${response.status}.`);
}

function isToolResponse(answer: unknown): answer is ToolResponse {
  return responseSchema.safeParse(answer).success;
}
