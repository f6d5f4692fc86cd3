import { authKindOf, type Authenticate } from '../../auth/identity.js';
import { allowOrigin } from '../../http/allow-origin.js';
import {
  methodNotAllowed,
  routeNotFound,
  toProblem,
  type HttpExchange,
} from '../../http/create-handler.js';
import { withFields } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import { callerOf } from '../sessions/access.js';
import type { Settings } from '../settings.js';
import { isId } from '../storage/ids.js';
import { sessionNotFound } from '../storage/problems.js';
import { admitGuest, identifyCaller } from './identify-caller.js';
import { respond, type RouteContext, type Routes, type ServiceRoutes } from './route.js';
import type { Throttle } from './throttle.js';
import { isDeployed } from '../../http/settings.js';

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
      .replace(/\{(sessionId|fileId)\}/g, '(?<$1>[^/]+)')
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
    if (identity.guest) admitGuest(exchange, settings, throttle);

    return async () => {
      const { sessionId = '', id = '', fileId = '' } = route.pattern.exec(path)?.groups ?? {};
      const caller = callerOf(identity);
      if (!identity.trusted) throttle.count(caller.owner);
      if (sessionId && !isId(sessionId)) throw sessionNotFound();
      const log = withFields(exchange.log, { session: sessionId || undefined });
      const context = { ...exchange, ...caller, log, arrivedAt, identity, sessionId, id, fileId };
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
    if (request.method === 'GET' && path === '/features') {
      if (isPublic) throttle.countStranger(request, 'features');
      return showFeatures(settings, exchange);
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

/** A chat asks on every page, before it has a user or a session, so a browser may keep the answer. */
function showFeatures({ guests, files }: Settings, exchange: HttpExchange): Promise<void> {
  return respond<'GET /features'>(exchange, () =>
    Promise.resolve({
      status: 200,
      body: { guests: guests !== undefined, filesPerMessage: files?.perMessage ?? 0 },
      headers: isDeployed() ? { 'cache-control': 'private, max-age=600' } : undefined,
    }),
  );
}
