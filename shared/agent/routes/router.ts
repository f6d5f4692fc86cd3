import type { IncomingMessage } from 'node:http';
import { backendAuth } from '../../auth/backend-auth.js';
import { comesFrom } from '../../auth/google-token.js';
import {
  authKindOf,
  identify,
  unauthenticated,
  type Authenticate,
  type Identity,
} from '../../auth/identity.js';
import { readLocalUser } from '../../auth/local-token.js';
import { allowOrigin } from '../../http/allow-origin.js';
import {
  methodNotAllowed,
  routeNotFound,
  toProblem,
  type HttpExchange,
} from '../../http/create-handler.js';
import { withFields } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import type { Settings } from '../settings.js';
import { isId, ownerOf } from '../storage/ids.js';
import { sessionNotFound } from '../storage/problems.js';
import { respond, type RouteContext, type Routes, type ServiceRoutes } from './route.js';
import type { Throttle } from './throttle.js';

export type Router = (exchange: HttpExchange, usualAuth?: Authenticate) => Promise<void>;

type AnyHandler = (context: RouteContext, readers: unknown) => Promise<never>;

export function createRouter(
  settings: Settings,
  throttle: Throttle,
  routes: Routes,
  services: ServiceRoutes,
  showReadiness: (exchange: HttpExchange) => Promise<void>,
): Router {
  const table = Object.entries(routes).map(([route, handle]) => {
    const [method = '', path = ''] = route.split(' ');
    const source = path
      .replace('{sessionId}', '(?<sessionId>[^/]+)')
      .replace(/\{\w+\}/, '(?<id>[^/]+)');
    // Each handler has been checked against its own row.
    return { method, handle: handle as AnyHandler, pattern: new RegExp(`^${source}$`) };
  });
  const isPublic = authKindOf(settings.authenticate) !== 'backend';

  async function admit(
    exchange: HttpExchange,
    usualAuth?: Authenticate,
  ): Promise<(() => Promise<void>) | void> {
    const arrivedAt = Date.now();
    const { request, path } = exchange;
    if (Object.hasOwn(services, path)) {
      if (request.method !== 'POST') throw methodNotAllowed(['POST']);
      return services[path as keyof ServiceRoutes](exchange);
    }
    const fitting = table.filter(({ pattern }) => pattern.test(path));
    const route = fitting.find(({ method }) => method === request.method);
    if (!route)
      throw fitting.length > 0
        ? methodNotAllowed(fitting.map(({ method }) => method))
        : routeNotFound();
    const identity = await identifyCaller(request, settings, usualAuth);

    return async () => {
      const { sessionId = '', id = '' } = route.pattern.exec(path)?.groups ?? {};
      const owner = ownerOf(identity.userId);
      if (!identity.trusted) throttle.count(owner);
      if (sessionId && !isId(sessionId)) throw sessionNotFound();
      const log = withFields(exchange.log, { session: sessionId || undefined });
      const context = { ...exchange, log, arrivedAt, identity, owner, sessionId, id };
      await respond(exchange, (readers) => route.handle(context, readers)).catch(
        (error: unknown) => {
          throw toProblem(error, log);
        },
      );
    };
  }

  return async (exchange, usualAuth) => {
    const { request, path } = exchange;
    if (allowOrigin(exchange, settings.allowedOrigins)) return;
    if (request.method === 'GET' && path === '/ready') {
      if (isPublic) throttle.countStranger(request, 'readiness');
      return showReadiness(exchange);
    }
    const handle = await admit(exchange, usualAuth).catch((error: unknown) => {
      // Many users may share an address, so only what is refused anyway counts against it.
      const isRefusal =
        error instanceof HttpProblem && (error.status < 500 || error.status === 501);
      if (isRefusal && isPublic) throttle.countStranger(request, 'refusal');
      throw error;
    });
    await handle?.();
  };
}

/** A trusted service account speaks for a user. Anyone else goes through `authenticate`. */
async function identifyCaller(
  request: IncomingMessage,
  { authenticate, trustedAccounts = [] }: Settings,
  usualAuth: Authenticate | undefined,
): Promise<Identity> {
  const localUser = readLocalUser(request);
  if (localUser) return identify(request, () => localUser);
  if (!authenticate) {
    if (usualAuth) return identify(request, usualAuth);
    throw unauthenticated(
      'In your own server, the agent needs authenticate. If only your backend can reach it, give it backendAuth().',
    );
  }
  // A deploy adds the accounts of trusted webhooks.
  const added = process.env.SUREHAND_TRUSTED_ACCOUNTS?.split(',').filter(Boolean) ?? [];
  const isBackend = await comesFrom(request, [...trustedAccounts, ...added]);
  return identify(request, isBackend ? backendAuth() : authenticate);
}
