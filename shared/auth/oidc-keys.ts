import type { JWTVerifyGetKey } from 'jose';
import { authUnavailable } from './bearer-token.js';

const TIMEOUT_MS = 5000;

/** Whoever could change the keys on their way could sign in as anyone. */
export function isSafeUrl(text: unknown): text is string {
  if (typeof text !== 'string' || !URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return protocol === 'https:' || (protocol === 'http:' && isLoopback);
}

/** Finds an issuer's signing keys when they are first needed. A failure is not remembered. */
export function discoverKeys(
  issuer: string,
  url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
): JWTVerifyGetKey {
  let found: Promise<JWTVerifyGetKey> | undefined;
  return async (header, token) => {
    found ??= fetchKeys(issuer, url).catch((error: unknown) => {
      found = undefined;
      throw error;
    });
    return (await found)(header, token);
  };
}

async function fetchKeys(issuer: string, url: string): Promise<JWTVerifyGetKey> {
  const { issuer: named, jwks_uri: keysUrl } = await fetchDocument(url);
  if (named !== issuer) {
    throw authUnavailable(`${url} names the issuer ${JSON.stringify(named)}, not "${issuer}".`);
  }
  if (!isSafeUrl(keysUrl) || (url.startsWith('https:') && !keysUrl.startsWith('https:'))) {
    throw authUnavailable(`${url} gives no https URL as its jwks_uri.`);
  }
  const { createRemoteJWKSet } = await import('./jwt.js');
  const keys = createRemoteJWKSet(new URL(keysUrl), { timeoutDuration: TIMEOUT_MS });
  // So that a jwks_uri is kept only once it has worked.
  await keys.reload();
  return keys;
}

async function fetchDocument(url: string): Promise<Record<string, unknown>> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // A redirect could lead away from https.
  const response = await fetch(url, { signal, redirect: 'manual' }).catch(() => undefined);
  if (!response) throw authUnavailable(`${url} could not be reached.`);
  const document: unknown = await response.json().catch(() => undefined);
  if (!response.ok) throw authUnavailable(`${url} answered ${response.status}.`);
  if (typeof document !== 'object') throw authUnavailable(`${url} gave no JSON object.`);
  return { ...document };
}
