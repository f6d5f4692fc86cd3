import type { IncomingMessage } from 'node:http';
import { HttpProblem } from '../http/problem.js';
import { readLocale, readTimeZone } from '../values/locale.js';

export interface Identity {
  userId: string;
  roles?: string[];
  /** They reach tools, and are never stored or shown to the model. */
  claims?: Record<string, unknown>;
  /** Such as `es-MX`. Without it, `X-User-Locale` counts, and then the agent's. */
  locale?: string;
  /** Such as `America/Mexico_City`. Without it, `X-User-Time-Zone` counts, and then the agent's. */
  timeZone?: string;
  /** The caller is your own backend, and may see tool calls and their results. */
  trusted?: boolean;
  /** Nobody knows who this is. Only an agent with `guests` lets them in, and with no roles. */
  guest?: boolean;
}

/** Says who is calling. No identity is a 401; throw an `HttpProblem` for another answer. */
export type Authenticate = (
  request: IncomingMessage,
  agent?: { admitsGuests: boolean },
) => Identity | null | undefined | Promise<Identity | null | undefined>;

export type AuthKind = 'backend' | 'end-users';

const kinds = new WeakMap<Authenticate, { kind: AuthKind; issuer?: string }>();

/** Tells a deploy whether an agent with this hook may be public, and MCP where its users sign in. */
export function markAuthKind(
  kind: AuthKind,
  authenticate: Authenticate,
  issuer?: string,
): Authenticate {
  kinds.set(authenticate, { kind, issuer });
  return authenticate;
}

export function authKindOf(authenticate: Authenticate | undefined): AuthKind | 'unknown' {
  return authenticate ? (kinds.get(authenticate)?.kind ?? 'unknown') : 'backend';
}

export function issuerOf(authenticate: Authenticate): string | undefined {
  return kinds.get(authenticate)?.issuer;
}

export function unauthenticated(detail: string): HttpProblem {
  return new HttpProblem(401, 'unauthenticated', detail, { 'www-authenticate': 'Bearer' });
}

export async function identify(
  request: IncomingMessage,
  authenticate: Authenticate,
  admitsGuests = false,
): Promise<Identity> {
  const identity = await authenticate(request, { admitsGuests });
  if (identity?.guest && !admitsGuests) throw unauthenticated('This is not for guests. Sign in.');
  if (!identity?.userId) throw unauthenticated('The request does not say who the user is.');
  const { userId, roles = [] } = identity;
  if (typeof userId !== 'string' || !Array.isArray(roles)) {
    throw new Error('authenticate must give userId as a string, and roles as a list.');
  }
  // They are only the user's own preferences, so anyone may send them.
  const { 'x-user-locale': locale, 'x-user-time-zone': timeZone } = request.headers;
  return {
    ...identity,
    userId,
    roles: identity.guest ? [] : identity.roles,
    guest: identity.guest ? true : undefined,
    claims: identity.claims,
    trusted: identity.trusted,
    locale: readLocale(identity.locale ?? locale),
    timeZone: readTimeZone(identity.timeZone ?? timeZone),
  };
}

/** What is kept of an identity for work that goes on later. Claims are never stored. */
export type Actor = Pick<Identity, 'userId' | 'roles' | 'guest' | 'locale' | 'timeZone'>;

export function toActor({ userId, roles, guest, locale, timeZone }: Identity): Actor {
  return { userId, roles, guest, locale, timeZone };
}
