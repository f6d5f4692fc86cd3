import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { methodNotAllowed, sendProblem } from '../../../shared/http/create-handler.js';
import { HttpProblem } from '../../../shared/http/problem.js';
import { isRelayed } from './is-relayed.js';

export interface Route {
  /** How a 404 lists the route. */
  label: string;
  /** Matched against the path and query. Its groups are passed to `handle`. */
  pattern: RegExp;
  /** It checks its own callers, so a tunnel or another site may reach it. */
  isPublic?: boolean;
  /** Whether a page of another site may reach it. The Host must still be loopback. */
  allowsOrigin?(origin: string | undefined): boolean | Promise<boolean>;
  handle(request: IncomingMessage, response: ServerResponse, groups: string[]): Promise<void>;
}

export interface StackServer {
  url: string;
  /** Until this is called, requests wait. */
  serve(routes: Route[]): void;
  close(): void;
}

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export async function openStackServer(port: number): Promise<StackServer> {
  let serve: StackServer['serve'] = () => {};
  const ready = new Promise<Route[]>((resolve) => (serve = resolve));
  const server = createServer((request, response) => {
    dispatch(request, response, ready).catch((error: Error) => {
      const problem =
        error instanceof HttpProblem ? error : new HttpProblem(500, 'internal', error.message);
      sendProblem(response, problem);
    });
  });
  // Node's 5 s would race the agent, which reuses its connections to tools.
  server.keepAliveTimeout = 620_000;
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(
    (error: NodeJS.ErrnoException) => {
      const reason =
        error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${error.code})`;
      throw new Error(`Port ${port} ${reason}. Choose another with --port.`);
    },
  );
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    serve,
    close: () => server.close().closeAllConnections(),
  };
}

export function requireGet({ method }: IncomingMessage): void {
  if (method !== 'GET' && method !== 'HEAD') throw methodNotAllowed(['GET', 'HEAD']);
}

async function dispatch(
  request: IncomingMessage,
  response: ServerResponse,
  ready: Promise<Route[]>,
): Promise<void> {
  const { url = '' } = request;
  const routes = await ready;
  const route = routes.find(({ pattern }) => pattern.test(url));
  if (!route?.isPublic) await refuseOtherSites(request, route);
  if (route) return route.handle(request, response, route.pattern.exec(url)?.slice(1) ?? []);
  const labels = routes.flatMap(({ label }) => label || []).join(', ');
  throw new HttpProblem(404, 'not_found', `The local stack serves ${labels}.`);
}

/** The stack believes any `X-User-Id`, so a page from another site must not reach it. */
async function refuseOtherSites({ headers }: IncomingMessage, route?: Route): Promise<void> {
  const { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers;
  if (!LOOPBACK_HOST.test(host)) {
    throw new HttpProblem(403, 'forbidden', 'The Host header must be 127.0.0.1 or localhost.');
  }
  // A tunnel may rewrite Host to that of its target.
  if (isRelayed(headers)) {
    throw new HttpProblem(
      403,
      'forbidden',
      'Through a tunnel, the local stack serves only /webhooks/.',
    );
  }
  // A GET by an image, a frame or a no-cors fetch has no Origin. Following a link is allowed.
  const isEmbedded = (site === 'cross-site' || site === 'same-site') && destination !== 'document';
  const isOtherSite = isEmbedded || (origin !== undefined && origin !== `http://${host}`);
  if (!isOtherSite || (await route?.allowsOrigin?.(origin))) return;
  throw new HttpProblem(
    403,
    'forbidden',
    "The local stack takes no requests from other origins. Only the agent's routes and /token take them, from the agent's allowedOrigins.",
  );
}
