import { HttpProblem } from '../http/problem.js';
import { markAuthKind, unauthenticated, type Authenticate } from './identity.js';

/** It starts RFC 8187's extended value, in which the client sends text that is not plain. */
const MARK = "UTF-8''";

/**
 * For a backend that Cloud Run's IAM has let in. It names its user in `X-User-Id`, and their roles,
 * with commas between, in `X-User-Roles`. Whoever reaches the agent is believed, so keep it private.
 */
export function backendAuth(): Authenticate {
  return markAuthKind('backend', ({ headers }) => {
    const userId = decode('X-User-Id', String(headers['x-user-id'] ?? ''));
    if (!userId) throw unauthenticated('Name the user in the X-User-Id header.');
    const roles = String(headers['x-user-roles'] ?? '')
      .split(',')
      .map((role) => decode('X-User-Roles', role.trim()))
      .filter(Boolean);
    return { userId, roles, trusted: true };
  });
}

function decode(header: string, value: string): string {
  if (!value.startsWith(MARK)) return value;
  try {
    if (/^[!-~]+$/.test(value)) return decodeURIComponent(value.slice(MARK.length));
  } catch {
    // It is refused below.
  }
  const detail = `In ${header}, what follows ${MARK} must be percent-encoded UTF-8.`;
  throw new HttpProblem(400, 'invalid_request', detail);
}
