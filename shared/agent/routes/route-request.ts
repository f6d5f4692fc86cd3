import { methodNotAllowed, routeNotFound, type Exchange } from '../../http/create-handler.js';
import { backendAuth } from '../auth/backend-auth.js';
import { identify } from '../auth/identity.js';
import type { Runtime } from '../runtime.js';
import { isId, ownerOf } from '../sessions/ids.js';
import { sessionNotFound } from '../sessions/session-problems.js';
import { allowOrigin } from './allow-origin.js';
import { answerReadiness } from './readiness.js';
import type { RouteCall } from './route-call.js';
import * as sessions from './session-routes.js';
import * as turns from './turn-routes.js';

type Methods = Partial<Record<string, (call: RouteCall) => Promise<void>>>;

const ROUTES: [RegExp, Methods][] = [
  [/^\/sessions$/, { POST: sessions.createSession, GET: sessions.listSessions }],
  [/^\/sessions\/([^/]+)$/, { GET: sessions.showSession, DELETE: sessions.removeSession }],
  [/^\/sessions\/([^/]+)\/messages$/, { POST: turns.postMessage }],
  [/^\/sessions\/([^/]+)\/confirmations\/([^/]+)$/, { POST: turns.postAnswer }],
  [/^\/user$/, { DELETE: sessions.removeUser }],
];

export async function routeRequest(runtime: Runtime, exchange: Exchange): Promise<void> {
  const arrivedAt = Date.now();
  if (allowOrigin(exchange, runtime.options.allowedOrigins)) return;
  const { request, path } = exchange;
  if (request.method === 'GET' && path === '/ready') return answerReadiness(runtime, exchange);
  const [pattern, methods] = ROUTES.find(([candidate]) => candidate.test(path)) ?? [];
  if (!pattern || !methods) throw routeNotFound();
  const answer = methods[request.method ?? ''];
  if (!answer) throw methodNotAllowed(Object.keys(methods));

  const identity = await identify(request, runtime.options.authenticate ?? backendAuth());
  const [, sessionId = '', confirmationId = ''] = pattern.exec(path) ?? [];
  if (sessionId && !isId(sessionId)) throw sessionNotFound();
  const owner = ownerOf(identity.userId);
  await answer({ ...exchange, runtime, arrivedAt, identity, owner, sessionId, confirmationId });
}
