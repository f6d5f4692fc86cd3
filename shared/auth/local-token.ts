import type { IncomingMessage } from 'node:http';
import { isDeployed } from '../http/settings.js';
import { readBearer } from './bearer-token.js';
import type { Identity } from './identity.js';

/** The local stack sets it. Each of its tokens is this, a dot, and the user as base64url JSON. */
export const LOCAL_TOKEN_PREFIX = 'SUREHAND_LOCAL_TOKEN_PREFIX';

/** The end user of a token from the local stack's `/token`. A deployed agent knows none. */
export function readLocalUser(request: IncomingMessage): Identity | undefined {
  const prefix = !isDeployed() && process.env[LOCAL_TOKEN_PREFIX];
  const [first, payload = ''] = (prefix && readBearer(request)?.split('.')) || [];
  if (!prefix || first !== prefix) return undefined;
  try {
    const claims = JSON.parse(Buffer.from(payload, 'base64url').toString()) as {
      sub: string;
      roles: string[];
    };
    return { userId: claims.sub, roles: claims.roles };
  } catch {
    return undefined;
  }
}
