import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { requireSetting } from '../http/settings.js';
import { readBearer, refuseToken } from './bearer-token.js';
import { readClaim, readRoles } from './claims.js';
import { markAuthKind, unauthenticated, type Authenticate } from './identity.js';

const GOOGLE_KEYS_URL =
  'https://www.googleapis.com/service_accounts/v1/jwk/securetoken@system.gserviceaccount.com';

export interface FirebaseAuthOptions {
  /** `GOOGLE_CLOUD_PROJECT` by default. */
  projectId?: string;
  /** The custom claim that lists the user's roles. `roles` by default. */
  rolesClaim?: string;
  /** For an agent without `guests`: anonymous users pass as any others, each with fresh budgets. */
  allowAnonymous?: boolean;
  /** Only this tenant's users pass, or with `null` only those of no tenant. By default all do. */
  tenantId?: string | null;
  /** @internal Where the signing keys are, for tests. */
  keysUrl?: string;
}

/**
 * For end users, who send a Firebase ID token as `Authorization: Bearer …`.
 * @example defineAgent({ tools, authenticate: firebaseAuth(), allowedOrigins: ['https://example.com'] });
 */
export function firebaseAuth(options: FirebaseAuthOptions = {}): Authenticate {
  let keys: JWTVerifyGetKey | undefined;

  async function verify(token: string): Promise<JWTPayload> {
    const projectId = options.projectId ?? requireSetting('GOOGLE_CLOUD_PROJECT');
    const { createRemoteJWKSet, jwtVerify } = await import('./jwt.js');
    keys ??= createRemoteJWKSet(new URL(options.keysUrl ?? GOOGLE_KEYS_URL));
    const { payload } = await jwtVerify(token, keys, {
      algorithms: ['RS256'],
      issuer: `https://securetoken.google.com/${projectId}`,
      audience: projectId,
      requiredClaims: ['exp'],
      // Firebase's tokens last an hour. This also refuses one that was issued in the future.
      maxTokenAge: '1h',
      clockTolerance: 5,
    }).catch((error: Error) => refuseToken(error, { issuer: 'Firebase', audience: 'project' }));
    return payload;
  }

  return markAuthKind('end-users', async (request, agent) => {
    const token = readBearer(request);
    if (!token) throw unauthenticated('Send a Firebase ID token as "Authorization: Bearer …".');
    const claims = await verify(token);
    if (typeof claims.sub !== 'string') return undefined;
    // From the reserved claim itself, since a custom one could be named "firebase.tenant".
    const isAnonymous = readClaim(claims.firebase, 'sign_in_provider') === 'anonymous';
    const guest = isAnonymous && agent?.admitsGuests;
    if (isAnonymous && !guest && options.allowAnonymous !== true) {
      throw unauthenticated('This agent is not for anonymous users. Sign in with an account.');
    }
    const { tenantId } = options;
    if (tenantId !== undefined && (readClaim(claims.firebase, 'tenant') ?? null) !== tenantId) {
      throw unauthenticated("The ID token is not for this agent's tenant.");
    }
    const roles = readRoles(claims, options.rolesClaim);
    return { userId: claims.sub, roles, claims, ...(guest && { guest }) };
  });
}
