import { once } from 'node:events';
import { createServer } from 'node:http';
import { GoogleAuth } from 'google-auth-library';

export type Environment = Record<string, string>;

/** Has `undo` called when the service's check ends, however it ends. The last one given runs first. */
export type Defer = (what: string, undo: () => unknown) => void;

export interface Run {
  /** Unique to the run, and part of the name of all that it creates. */
  id: string;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
  defer: Defer;
}

/**
 * `open` and the assumptions learn where the service is from the product's own variables, and from
 * nothing else. So the same code meets the real service and its fake.
 */
export interface Service<Client> {
  /** On the command line. */
  name: string;
  title: string;
  /** The variables that would lead the product's client elsewhere than to the real service. */
  redirects: string[];
  /** What a real run will create. It throws if a setting is missing or unsafe, and sends nothing. */
  plan(environment: Environment, id: string): string;
  standIn(
    defer: Defer,
    given: Environment,
  ): Promise<{ met: string; environment: Environment } | { missing: string }>;
  /** Throws if the service cannot be used at all, which says nothing about any assumption. */
  open(run: Run): Promise<Client>;
  assumptions: Record<string, (client: Client) => Promise<void>>;
  /** The titles that no stand-in can answer for. */
  realOnly?: string[];
}

export function requireVariables(environment: Environment, ...names: string[]) {
  const missing = names.filter((name) => !environment[name]);
  if (missing.length > 0) throw new Error(`Set ${missing.join(' and ')} in the environment.`);
}

export async function fetchGoogleToken() {
  const auth = new GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return auth.getAccessToken().catch((error) => {
    throw new Error(
      `There are no usable Google credentials. Run: gcloud auth application-default login\n${error.message}`,
    );
  });
}

export async function serveLoopback(handle, defer: Defer) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  defer('a loopback server', () => (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}`;
}
