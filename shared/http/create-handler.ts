import type { IncomingMessage, ServerResponse } from 'node:http';
import { logFault, rootLog, withFields, type Log } from './log.js';
import { HttpProblem } from './problem.js';
import { inSpan } from './span.js';
import { readTrace, traceFields, type Trace } from './trace.js';

/** Fits functions-framework, Express and `http.createServer` alike. It never rejects. */
export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface HttpExchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Without a trailing slash, so the root is `''`. */
  path: string;
  query: URLSearchParams;
  trace: Trace;
  log: Log;
}

/** Adds what every function shares: a health route, a traced log, and errors as problems. */
export function createHandler(respond: (exchange: HttpExchange) => Promise<void>): Handler {
  return (request, response) => {
    const { method = '', url = '', headers } = request;
    const [pathname = '', search] = url.split(/\?(.*)/s);
    const path = pathname.replace(/\/$/, '');
    const attributes = { 'http.request.method': method };
    return inSpan(
      readTrace(headers),
      { name: method, kind: 'SERVER', attributes },
      async (span) => {
        const { trace } = span;
        const log = withFields(rootLog, traceFields(trace));
        try {
          if (method === 'GET' && path === '/health') sendJson(response, 200, { status: 'ok' });
          else
            await respond({
              request,
              response,
              path,
              query: new URLSearchParams(search),
              trace,
              log,
            });
        } catch (error) {
          sendProblem(response, toProblem(error, log));
        }
        const status = response.statusCode;
        span.note({
          'http.response.status_code': status,
          'error.type': status >= 500 ? String(status) : undefined,
        });
      },
    );
  };
}

export function toProblem(error: unknown, log: Log): HttpProblem {
  if (error instanceof HttpProblem) return error;
  const reference = logFault(log, 'A request failed', error);
  return new HttpProblem(500, 'internal', `Something went wrong. Log reference: ${reference}.`);
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): void {
  const text = JSON.stringify(body);
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
  });
  response.end(text);
}

export function sendProblem(response: ServerResponse, problem: HttpProblem): void {
  if (response.headersSent) return void response.end();
  const headers = { 'content-type': 'application/problem+json', ...problem.headers };
  sendJson(response, problem.status, problem, headers);
}

export function routeNotFound(): HttpProblem {
  return new HttpProblem(404, 'route_not_found', 'There is no such route.');
}

export function methodNotAllowed(allowed: string[]): HttpProblem {
  const allow = allowed.join(', ');
  return new HttpProblem(405, 'method_not_allowed', `This route takes ${allow}.`, { allow });
}
