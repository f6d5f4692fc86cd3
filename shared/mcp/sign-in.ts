// RFC 9728, by which a client finds where to sign in.
import type { IncomingMessage } from 'node:http';
import { HttpProblem } from '../http/problem.js';
import { isDeployed } from '../http/settings.js';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

export function describeResource(request: IncomingMessage, issuer: string): object {
  return {
    resource: readAddress(request),
    authorization_servers: [issuer],
    bearer_methods_supported: ['header'],
  };
}

/** The same error, which points to the metadata if it is a 401. */
export function pointToMetadata(error: unknown, request: IncomingMessage): unknown {
  if (!(error instanceof HttpProblem) || error.status !== 401) return error;
  return new HttpProblem(401, error.code, error.message, {
    'www-authenticate': `Bearer resource_metadata="${readAddress(request)}${METADATA_PATH}"`,
    'access-control-expose-headers': 'WWW-Authenticate',
  });
}

/** A client accepts only the address that it called, and a service has several. No token is judged by it. */
function readAddress({ headers: { host = '' } }: IncomingMessage): string {
  if (!/^[\w.:[\]-]+$/.test(host)) {
    throw new HttpProblem(400, 'invalid_request', 'The Host header must name a host.');
  }
  // The local stack serves the function under a path.
  return `${isDeployed() ? 'https' : 'http'}://${host}${process.env.SUREHAND_MCP_PATH ?? ''}`;
}
