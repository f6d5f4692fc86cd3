import type { IncomingMessage } from 'node:http';
import { claimRequest } from '../../api/requests.js';
import type { Identity } from '../../auth/identity.js';
import type { HttpExchange } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import type { Jobs } from '../jobs/jobs.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { claimSession } from '../requests/claim-session.js';
import type { Turns } from '../turns/turns.js';
import { identifyCaller, writeGuestToken } from './identify-caller.js';
import { respond, type Routes } from './route.js';
import type { Throttle } from './throttle.js';

export function postGuest(
  settings: Settings,
  throttle: Throttle,
  exchange: HttpExchange,
): Promise<void> {
  throttle.countStranger(exchange.request, 'guest', requireGuests(settings).requestsPerMinute);
  return respond<'POST /guests'>(exchange, () =>
    Promise.resolve({ status: 201, body: { token: writeGuestToken() } }),
  );
}

export function claimRoutes(
  database: Database,
  settings: Settings,
  turns: Turns,
  jobs: Jobs,
): Routes<`${string}/claim`> {
  return {
    async 'POST /sessions/{sessionId}/claim'(context, { readBody }) {
      const { identity: user, request, sessionId } = context;
      requireGuests(settings);
      if (user.guest) throw new HttpProblem(403, 'not_for_guests', 'Sign in to claim a session.');
      const guest = await findGuest(request, settings, (await readBody(claimRequest)).guestToken);
      await claimSession(database, settings, turns, jobs, { sessionId, user, guest }, context);
      return { status: 200, body: {} };
    },
  };
}

/** As if it were the request's only header, since it may be one that `authenticate` takes. */
async function findGuest(
  request: IncomingMessage,
  settings: Settings,
  token: string,
): Promise<Identity> {
  const headers = { value: { authorization: `Bearer ${token}` } };
  const guest = await identifyCaller(
    Object.create(request, { headers }) as IncomingMessage,
    settings,
  ).catch((error: unknown) => {
    if (!(error instanceof HttpProblem && error.status < 500)) throw error;
  });
  if (guest?.guest) return guest;
  throw new HttpProblem(403, 'invalid_guest_token', 'guestToken is not the token of a guest.');
}

function requireGuests({ guests }: Settings): NonNullable<Settings['guests']> {
  if (guests) return guests;
  throw new HttpProblem(404, 'guests_not_allowed', 'This agent has no guests option. Sign in.');
}
