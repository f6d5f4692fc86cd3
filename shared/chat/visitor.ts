import {
  createClient,
  type AgentError,
  type Client,
  type ClientOptions,
  type Session,
} from '../client/index.js';
import { digestUser } from './same-user.js';
import { recallGuest, rememberGuest, type Guest } from './tab-memory.js';

const PATIENCE_MS = 30_000;

/** Whoever is at the page: its user, or else a guest. */
export interface Visitor {
  client: Client;
  begin(key: string | undefined, signal: AbortSignal): Promise<Begun>;
  /** After a 401: whether they can start afresh as a guest. */
  mayBeGuest(): Promise<boolean>;
}

interface Begun {
  session: Session;
  isGuest?: boolean;
}

/** The page's own client speaks for whoever the page says. */
export function visitWith(client: Client): Visitor {
  return {
    client,
    begin: async (key) => ({ session: await client.createSession({ key }) }),
    mayBeGuest: () => Promise.resolve(false),
  };
}

/**
 * Uses the page's token, or else the tab's guest's. Nobody becomes a guest until the agent has
 * refused them, so a user whom it knows by a cookie stays that user.
 */
export function visit(
  name: string,
  options: Pick<ClientOptions, 'url' | 'locale' | 'timeZone'>,
  readToken: () => Promise<string>,
  admitsGuests: () => Promise<boolean>,
): Visitor {
  const client = createClient({ ...options, token: chooseToken });
  /** For a step of another request, which has the retries. */
  const connect = (token?: string): Client =>
    createClient({
      ...options,
      token,
      retries: 0,
      fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) }),
    });
  let claiming: Promise<void> | undefined;

  /** Every request waits for the claim, so none can miss the session that was the guest's. */
  async function chooseToken(): Promise<string> {
    const token = await readToken();
    const guest = recallGuest(name);
    if (!guest) return token;
    if (!token) return guest.claimant ? '' : guest.token;
    await (claiming ??= claim(guest, token).finally(() => (claiming = undefined)));
    return token;
  }

  async function claim(guest: Guest, token: string): Promise<void> {
    const claimant = digestUser(token);
    // If an outage holds the claim up, the session must not go to the next person to sign in.
    if ((guest.claimant ?? claimant) === claimant) {
      rememberGuest(name, { ...guest, claimant });
      try {
        await connect(token).session(guest.sessionId).claim(guest.token);
      } catch (error) {
        // It has ended, or the guest has proved to be somebody else.
        if (![403, 404].includes((error as AgentError).status)) throw error;
      }
    }
    if (recallGuest(name)?.token === guest.token) rememberGuest(name, undefined);
  }

  async function mayBeGuest(): Promise<boolean> {
    return !(await readToken()) && (await admitsGuests());
  }

  async function begin(key: string | undefined, signal: AbortSignal): Promise<Begun> {
    function keep(token: string, sessionId: string): Begun {
      signal.throwIfAborted();
      rememberGuest(name, { token, sessionId });
      return { session: client.session(sessionId), isGuest: true };
    }
    try {
      const session = await client.createSession({ key });
      const guest = recallGuest(name);
      return guest && !guest.claimant ? keep(guest.token, session.id) : { session };
    } catch (error) {
      if ((error as AgentError).status !== 401 || !(await mayBeGuest())) throw error;
    }
    const { token } = await connect().createGuest();
    return keep(token, (await connect(token).createSession()).id);
  }

  return { client, begin, mayBeGuest };
}
