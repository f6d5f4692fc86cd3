import type { JWTPayload } from 'jose';
import { checkOptionNames } from '../tool/definition/check-option-names.js';
import { readBearer, refuseToken } from './bearer-token.js';
import { readClaim, readRoles } from './claims.js';
import { markAuthKind, unauthenticated, type Authenticate } from './identity.js';
import { discoverKeys, isSafeUrl } from './oidc-keys.js';

const ALGORITHMS = [
  ...['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512'],
  ...['ES256', 'ES384', 'ES512', 'EdDSA', 'Ed25519'],
];
const CLAIM_OPTIONS = ['audienceClaim', 'rolesClaim'] as const;

export interface OidcAuthOptions {
  /** Exactly as in the tokens' `iss`, with its final slash if it has one. */
  issuer: string;
  /** The tokens' `aud` must hold it, or one of them. */
  audience: string | string[];
  /** The claim that counts as `aud` in a token without one, such as Cognito's `client_id`. */
  audienceClaim?: string;
  /** Where the provider's `openid-configuration` is, if not under `issuer`, as with Azure AD B2C. */
  discoveryUrl?: string;
  /** The claim that lists the user's roles, or a dotted path to it. `roles` by default. */
  rolesClaim?: string;
}

/**
 * For end users, who send a JWT of an OpenID Connect provider as `Authorization: Bearer …`.
 * @example defineAgent({ tools, authenticate: oidcAuth({ issuer: 'https://id.example.com/', audience: 'shop' }) });
 */
export function oidcAuth(options: OidcAuthOptions): Authenticate {
  checkOptions(options);
  const { issuer, audience, audienceClaim = 'aud', discoveryUrl, rolesClaim } = options;
  const keys = discoverKeys(issuer, discoveryUrl);

  async function verify(token: string): Promise<JWTPayload> {
    const { jwtVerify } = await import('./jwt.js');
    const { payload } = await jwtVerify(token, keys, {
      algorithms: ALGORITHMS,
      issuer,
      requiredClaims: ['exp'],
      clockTolerance: 5,
    }).catch((error: Error) => refuseToken(error, { issuer, audience: 'agent' }));
    const claim = payload.aud === undefined ? audienceClaim : 'aud';
    const named: unknown[] = [readClaim(payload, claim)].flat();
    if ([audience].flat().some((one) => named.includes(one))) return payload;
    throw unauthenticated(
      `The ID token is not valid for this agent. Its "${claim}" is missing or wrong.`,
    );
  }

  const authenticate: Authenticate = async (request) => {
    const token = readBearer(request);
    if (!token) throw unauthenticated('Send your sign-in token as "Authorization: Bearer …".');
    const claims = await verify(token);
    if (typeof claims.sub !== 'string') return undefined;
    // A header says where the user is now, and a claim only what their profile holds.
    const readUnless = (header: string, claim: string): string | undefined => {
      const value = readClaim(claims, claim);
      return typeof value === 'string' && !request.headers[header] ? value : undefined;
    };
    return {
      userId: claims.sub,
      roles: readRoles(claims, rolesClaim),
      claims,
      // Some providers write en_US.
      locale: readUnless('x-user-locale', 'locale')?.replaceAll('_', '-'),
      timeZone: readUnless('x-user-time-zone', 'zoneinfo'),
    };
  };
  return markAuthKind('end-users', authenticate, issuer);
}

function checkOptions(options: Partial<OidcAuthOptions> = {}): void {
  checkOptionNames('oidcAuth', options, ['issuer', 'audience', 'discoveryUrl', ...CLAIM_OPTIONS]);
  const { issuer, audience, discoveryUrl } = options;
  const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';
  if (!isSafeUrl(issuer) || /[?#]/.test(issuer)) {
    throw new Error(
      `oidcAuth's issuer must be an https URL with no query, not ${JSON.stringify(issuer)}. Only a loopback address may use http.`,
    );
  }
  if (discoveryUrl !== undefined && !isSafeUrl(discoveryUrl)) {
    throw new Error(
      `oidcAuth's discoveryUrl must be an https URL, not ${JSON.stringify(discoveryUrl)}.`,
    );
  }
  const audiences = [audience].flat();
  if (audiences.length === 0 || !audiences.every(isText)) {
    throw new Error("oidcAuth needs an audience: the value of your tokens' aud claim.");
  }
  const wrong = CLAIM_OPTIONS.find((name) => options[name] !== undefined && !isText(options[name]));
  if (wrong) {
    throw new Error(`oidcAuth's ${wrong} must be the name of a claim, or a dotted path to one.`);
  }
}
