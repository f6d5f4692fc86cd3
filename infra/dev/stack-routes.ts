import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpProblem } from '../../shared/http/problem.js';
import { AGENT } from '../build/project.js';
import { MODEL_HEADER } from '../chat/agent-connection.js';
import type { LocalStore } from './choose-store.js';
import type { FunctionPool } from './function-pool.js';
import { proxyRequest } from './proxy-request.js';
import type { Route } from './stack-server.js';

export function stackRoutes(pool: FunctionPool, store: LocalStore, model: string): Route[] {
  async function forward(
    request: IncomingMessage,
    response: ServerResponse,
    name: string,
    rest: string,
  ): Promise<void> {
    const { socket } = await pool.connect(name);
    try {
      await proxyRequest(request, response, { name, socket, path: rest.replace(/^\/?/, '/') });
    } finally {
      if (request.method !== 'GET') store.noteWrite();
    }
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
        const tools = (await pool.list()).filter((other) => other !== AGENT);
        if (!tools.includes(name)) {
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
      label: '/status',
      pattern: /^\/status\/?(\?|$)/,
      async handle(request, response) {
        if (request.method !== 'GET' && request.method !== 'HEAD') {
          throw new HttpProblem(405, 'method_not_allowed', '/status takes GET.', {
            allow: 'GET, HEAD',
          });
        }
        const functions = await Promise.all((await pool.list()).map(describeFunction));
        response.writeHead(200, { 'content-type': 'application/json' });
        response.end(JSON.stringify({ store: store.kind, model, functions }));
      },
    },
  ];
}
