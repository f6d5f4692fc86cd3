import {
  createHandler,
  type HttpExchange,
  methodNotAllowed,
  routeNotFound,
  sendJson,
  type Handler,
} from '../../http/create-handler.js';
import { checkSettings } from '../../http/settings.js';
import { takeOverServer } from '../../http/take-over-server.js';
import type { Toolset } from '../definition/tool.js';
import { respondReady, respondAsTool } from './serve-tool.js';

/** The handler of a toolset's built function. Each tool has its usual routes, under `/tools/{name}`. */
export function serveToolset({ name, tools, cloud }: Toolset): Handler {
  checkSettings(cloud.secrets ?? []);

  async function respond(exchange: HttpExchange): Promise<void> {
    const { request, response, path, log } = exchange;
    const [, wanted, rest = ''] = /^\/tools\/([^/]+)(.*)$/.exec(path) ?? [];
    const tool = tools.find((one) => (one.name ?? one.manifest.name) === wanted);
    if (tool) return respondAsTool(tool, { ...exchange, path: rest });
    if (path === '/ready' && request.method === 'GET') return respondReady(response);
    if (path !== '' && path !== '/sweep') throw routeNotFound();
    const method = path === '' ? 'GET' : 'POST';
    if (request.method !== method) throw methodNotAllowed([method]);
    if (path === '')
      return sendJson(response, 200, { name, tools: tools.map(({ manifest }) => manifest) });

    const sweeps = tools
      .filter((one) => one.sweep !== undefined)
      .map(async (one) => [one.manifest.name, await one.sweep?.({ log })] as const);
    // One that fails must not cut the others short.
    await Promise.allSettled(sweeps);
    sendJson(response, 200, Object.fromEntries(await Promise.all(sweeps)));
  }

  return takeOverServer(createHandler(respond));
}
