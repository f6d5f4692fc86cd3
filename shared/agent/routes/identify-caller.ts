import type { IncomingMessage } from 'node:http';
import { backendAuth } from '../../auth/backend-auth.js';
import { readBearer } from '../../auth/bearer-token.js';
import { comesFrom } from '../../auth/google-token.js';
import {
  identify,
  unauthenticated,
  type Authenticate,
  type Identity,
} from '../../auth/identity.js';
import { readLocalUser } from '../../auth/local-token.js';
import type { HttpExchange } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import type { Settings } from '../settings.js';
import { randomId } from '../storage/ids.js';
import { blind, blindEach } from '../storage/seal.js';
import type { Throttle } from './throttle.js';

const GUEST_PREFIX = 'guest.';
const FOR_GUESTS = /^\/(sessions|ag-ui)(\/|$)/;

/** A guest's token says who they are. A trusted service account speaks for a user. Anyone else goes through `authenticate`. */
export async function identifyCaller(
  request: IncomingMessage,
  { authenticate, trustedAccounts = [], guests }: Settings,
  usualAuth?: Authenticate,
): Promise<Identity> {
  const localUser = readLocalUser(request);
  if (localUser) return identify(request, () => localUser);
  const token = guests && readBearer(request);
  if (token?.startsWith(GUEST_PREFIX)) return identify(request, () => readGuest(token), true);
  if (!authenticate) {
    if (usualAuth) return identify(request, usualAuth);
    throw unauthenticated(
      'In your own server, the agent needs authenticate. If only your backend can reach it, give it backendAuth().',
    );
  }
  // A deploy adds the accounts of trusted webhooks.
  const added = process.env.SUREHAND_TRUSTED_ACCOUNTS?.split(',').filter(Boolean) ?? [];
  const isBackend = await comesFrom(request, [...trustedAccounts, ...added]);
  return identify(request, isBackend ? backendAuth() : authenticate, guests !== undefined);
}

/** It has no end of its own, since all that it opens has one. */
export function writeGuestToken(): string {
  const id = randomId();
  return `${GUEST_PREFIX}${id}.${blind('guest', id)}`;
}

function readGuest(token: string): Identity {
  const [, id] = token.split('.');
  // Hashed again, so that the time of the comparison gives nothing away.
  const valid = blindEach('guest', id).map((mark) => blind(`${GUEST_PREFIX}${id}.${mark}`));
  if (!valid.includes(blind(token))) throw unauthenticated('The guest token is not valid.');
  return { userId: `guest:${id}`, guest: true };
}

export function admitGuest(
  { request, path }: HttpExchange,
  { guests }: Settings,
  throttle: Throttle,
): void {
  if (!FOR_GUESTS.test(path))
    throw new HttpProblem(403, 'not_for_guests', 'This is for users who have signed in.');
  if (request.method === 'GET') throttle.countStranger(request, 'guest read');
  else throttle.countStranger(request, 'guest', guests?.requestsPerMinute);
}
