import {
  createHandler,
  methodNotAllowed,
  routeNotFound,
  sendJson,
  type Handler,
  type HttpExchange,
} from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import { MIB, readBody } from '../../http/read-body.js';
import { checkSettings } from '../../http/settings.js';
import { takeOverServer } from '../../http/take-over-server.js';
import type { Tool } from '../definition/tool.js';
import {
  DIFFERENT_RELEASES,
  PROTOCOL,
  toolRequestSchema,
  type ToolPlan,
  type ToolResponse,
  type ToolRoute,
} from '../protocol/protocol.js';
import { checkAppStore, quoteError } from '../../http/store-check.js';

const ROUTES = new Map<string, ToolRoute>([
  ['', 'run'],
  ['/plan', 'plan'],
  ['/recover', 'recover'],
  ['/cancel', 'cancel'],
]);

/** The handler of a tool's built function. */
export function serveTool(tool: Tool): Handler {
  checkSettings(tool.cloud.secrets ?? []);
  return takeOverServer(createHandler((exchange) => respondAsTool(tool, exchange)));
}

export async function respondAsTool(
  tool: Tool,
  { request, response, path, log, trace }: HttpExchange,
): Promise<void> {
  response.setHeader(PROTOCOL.header, PROTOCOL.version);
  if (path === '/sweep' && tool.sweep) {
    if (request.method !== 'POST') throw methodNotAllowed(['POST']);
    return sendJson(response, 200, await tool.sweep({ log }));
  }
  if (path === '' && request.method === 'GET') return sendJson(response, 200, tool.manifest);
  if (path === '/ready' && request.method === 'GET') return respondReady(response);
  const route = ROUTES.get(path);
  if (!route) throw routeNotFound();
  if (request.method !== 'POST') throw methodNotAllowed(path === '' ? ['GET', 'POST'] : ['POST']);

  if ((request.headers[PROTOCOL.header] ?? PROTOCOL.version) !== PROTOCOL.version) {
    log.error(DIFFERENT_RELEASES);
    throw new HttpProblem(400, 'different_releases', DIFFERENT_RELEASES);
  }
  const limit = tool.manifest.takesFiles ? { maxBytes: 30 * MIB } : undefined;
  const body = await readBody(request, toolRequestSchema, limit);
  const started = Date.now();
  const signal = AbortSignal.timeout(Math.ceil(tool.manifest.timeoutSeconds * 1000));
  const given = (await tool.answer(route, body, { signal, log, trace })) as ToolResponse | ToolPlan;
  log.info(route === 'plan' ? 'Tool planned' : 'Tool answered', {
    tool: tool.manifest.name,
    session: body.context?.sessionId,
    status: 'status' in given ? given.status : given.objection?.status,
    latencyMs: Date.now() - started,
  });
  sendJson(response, 200, given);
}

/** Whether a tool reaches its own store. Only those who may invoke the tool can read the cause. */
export async function respondReady(response: HttpExchange['response']): Promise<void> {
  await checkAppStore().catch((error: unknown) => {
    throw new HttpProblem(503, 'not_ready', `Its store failed: ${quoteError(error)}`);
  });
  sendJson(response, 200, { status: 'ok' });
}
