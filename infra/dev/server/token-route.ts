import { createHmac } from 'node:crypto';
import { sendJson } from '../../../shared/http/create-handler.js';
import { HttpProblem } from '../../../shared/http/problem.js';
import { requireGet, type Route } from './stack-server.js';

/** From a secret of the data folder, so that a token outlasts a restart and fits no other stack. */
export function deriveTokenPrefix(secret = ''): string {
  return `local-${createHmac('sha256', secret).update('local tokens').digest('base64url')}`;
}

/** Signs a developer's page in as any user, whatever the agent's `authenticate` is. */
export function tokenRoute(prefix: string, allowsOrigin: Route['allowsOrigin']): Route {
  return {
    label: '/token?user=ID',
    pattern: /^\/token(?:\?(.*))?$/,
    allowsOrigin,
    handle(request, response, [search]) {
      // The server has refused any origin that is not allowed.
      const { origin } = request.headers;
      if (origin) response.setHeader('access-control-allow-origin', origin);
      requireGet(request);
      const query = new URLSearchParams(search);
      const sub = query.get('user');
      if (!sub || [...query.keys()].some((name) => name !== 'user' && name !== 'roles')) {
        const detail = 'Ask for /token?user=ID, and add &roles=A,B for a user with roles.';
        throw new HttpProblem(400, 'invalid_request', detail);
      }
      const roles = (query.get('roles') ?? '').split(',').flatMap((role) => role.trim() || []);
      const payload = Buffer.from(JSON.stringify({ sub, roles })).toString('base64url');
      return Promise.resolve(sendJson(response, 200, { token: `${prefix}.${payload}` }));
    },
  };
}
