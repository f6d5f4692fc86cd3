import { fetchIdToken } from '../http/id-tokens.js';
import { lightFetch } from '../http/light-fetch.js';
import { requireSetting } from '../http/settings.js';
import { formatTraceparent } from '../http/trace.js';
import type { Tool, Toolset } from '../tool/definition/tool.js';
import type { ToolManifest } from '../tool/protocol/manifest.js';
import { DIFFERENT_RELEASES, PROTOCOL } from '../tool/protocol/protocol.js';
import { toolUrlVariable } from './tool-url.js';

// The connection was never made.
const UNREACHED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

/** The request certainly did not reach the tool's handler. */
export class NotDeliveredError extends Error {
  override name = 'NotDeliveredError';
}

/** The tool's function, or the tool in its toolset, is no longer there. */
export class ToolGoneError extends NotDeliveredError {}

/** What the build puts in an agent's bundle in place of a tool. `send-call.ts` checks its responses. */
export function remoteTool(manifest: ToolManifest, toolset?: string): Tool {
  const [home, base] = toolset ? [toolset, `/tools/${manifest.name}`] : [manifest.name, ''];
  return Object.freeze<Tool>({
    kind: 'surehand.tool',
    manifest,
    cloud: {},
    answer: (route, request, { trace, signal }) =>
      send(home, route === 'run' ? base : `${base}/${route}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', traceparent: formatTraceparent(trace) },
        body: JSON.stringify(request),
        signal,
      }),
    fetchManifest: (signal) => send(home, base, { signal }),
  });
}

/** What the build puts in an agent's bundle in place of a toolset. */
export function remoteToolset({
  name,
  manifests,
  ...own
}: Pick<Toolset, 'name' | 'instructions' | 'onDemand'> & { manifests: ToolManifest[] }): Toolset {
  const tools = manifests.map((manifest) => remoteTool(manifest, name));
  return { kind: 'surehand.toolset', name, ...own, tools, cloud: {} };
}

async function send<Received>(name: string, path: string, init: RequestInit): Promise<Received> {
  const headers = new Headers(init.headers);
  headers.set(PROTOCOL.header, PROTOCOL.version);
  let url: string;
  try {
    url = requireSetting(toolUrlVariable(name));
    if (url.startsWith('https:')) headers.set('authorization', `Bearer ${await fetchIdToken(url)}`);
  } catch (cause) {
    throw new NotDeliveredError(`${name} cannot be called.`, { cause });
  }
  const address = path ? url.replace(/\/$/, '') + path : url;
  const response = await lightFetch(address, { ...init, headers }).catch((error: Error) => {
    const { code = '' } = (error.cause ?? {}) as { code?: string };
    throw UNREACHED.includes(code) ? new NotDeliveredError(`${name}: ${code}.`) : error;
  });
  const protocol = response.headers.get(PROTOCOL.header);
  if (response.ok && protocol === PROTOCOL.version) return response.json() as Promise<Received>;
  await response.body?.cancel();
  const isOtherRelease = protocol ? protocol !== PROTOCOL.version : response.ok;
  const message = `${name} answered ${response.status}.${isOtherRelease ? ` ${DIFFERENT_RELEASES}` : ''}`;
  if (response.status === 404) throw new ToolGoneError(message);
  // Below 500 the request itself was turned away, by IAM, a full service or the body's limits.
  throw !response.ok && response.status < 500 ? new NotDeliveredError(message) : new Error(message);
}
