import { routeNotFound, sendJson } from '../../shared/http/create-handler.js';
import { HttpProblem } from '../../shared/http/problem.js';
import { ELEMENTS } from '../build/bundle/bundle-element.js';
import { MODEL_HEADER } from '../chat/connect-chat.js';
import { writeOpenApi } from '../openapi/write-openapi.js';
import { AGENT, MCP, WAKEUPS } from '../project/project.js';
import type { Forward } from './processes/forward.js';
import type { FunctionPool } from './processes/function-pool.js';
import { elementRoute } from './server/element-route.js';
import { requireGet, type Route } from './server/stack-server.js';
import { tokenRoute } from './server/token-route.js';
import type { LocalStore } from './store/choose-store.js';
import type { LiveBuild } from './watch/live-build.js';

export function stackRoutes({
  pool,
  build,
  forward,
  store,
  model,
  tokenPrefix,
}: {
  pool: FunctionPool;
  build: LiveBuild;
  forward: Forward;
  store: LocalStore;
  model: string;
  tokenPrefix: string;
}): Route[] {
  async function allowsOrigin(origin = ''): Promise<boolean> {
    await pool.list();
    return build.project?.agent.allowedOrigins?.includes(origin) ?? false;
  }

  async function describeFunction(name: string): Promise<object> {
    try {
      const { socket, pid } = await pool.connect(name);
      socket.destroy();
      return { name, pid };
    } catch (error) {
      return { name, pid: null, error: (error as Error).message };
    }
  }

  return [
    {
      label: '/agent/…',
      pattern: /^\/agent([/?].*)?$/,
      allowsOrigin,
      async handle(request, response, [rest = '']) {
        await pool.list();
        response.setHeader(MODEL_HEADER, model);
        await forward(request, response, AGENT, rest);
      },
    },
    {
      label: '/tools/{name}',
      pattern: /^\/tools\/([^/?]+)(.*)$/,
      async handle(request, response, [name = '', rest = '']) {
        await pool.list();
        const { tools: all = [] } = build.project ?? {};
        const { toolset } = all.find(({ manifest }) => manifest.name === name) ?? {};
        if (toolset) return forward(request, response, toolset, `/tools/${name}${rest}`);
        if (!build.namesOf('tool').includes(name)) {
          const tools = all.map(({ manifest }) => manifest.name);
          throw new HttpProblem(
            404,
            'unknown_tool',
            `There is no tool ${name}. The tools are: ${tools.join(', ')}.`,
          );
        }
        await forward(request, response, name, rest);
      },
    },
    {
      label: '/webhooks/{name}',
      pattern: /^\/webhooks\/([^/?]+)(.*)$/,
      isPublic: true,
      async handle(request, response, [name = '', rest = '']) {
        await pool.list();
        if (!build.namesOf('webhook').includes(name)) {
          const detail = `There is no webhook ${name} among the agent's webhooks.`;
          throw new HttpProblem(404, 'not_found', detail);
        }
        await forward(request, response, name, rest);
      },
    },
    {
      label: '',
      pattern: /^\/wakeups$/,
      async handle(request, response) {
        await pool.list();
        if (build.namesOf('wakeups').length === 0) throw routeNotFound();
        await forward(request, response, WAKEUPS, '/wakeups');
      },
    },
    {
      label: '/mcp',
      pattern: /^\/mcp([/?].*)?$/,
      async handle(request, response, [rest = '']) {
        await pool.list();
        await forward(request, response, MCP, rest);
      },
    },
    ...ELEMENTS.map(elementRoute),
    tokenRoute(tokenPrefix, allowsOrigin),
    {
      label: '/openapi.json',
      pattern: /^\/openapi\.json(\?|$)/,
      async handle(request, response) {
        requireGet(request);
        await pool.list();
        sendJson(response, 200, build.project && writeOpenApi(build.project));
      },
    },
    {
      label: '/status',
      pattern: /^\/status\/?(\?|$)/,
      async handle(request, response) {
        requireGet(request);
        const functions = await Promise.all((await pool.list()).map(describeFunction));
        sendJson(response, 200, { store: store.kind, model, functions });
      },
    },
  ];
}
