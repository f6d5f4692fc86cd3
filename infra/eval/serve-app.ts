import { AsyncResource } from 'node:async_hooks';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Store } from '../../shared/store/store.js';
import { readPlayedStaff } from '../../shared/testing/play-staff.js';
import { AUDITOR } from './judge-persona.js';
import type { App } from './load-app.js';
import type { Meter } from './meter.js';
import type { Scenario } from './scenario.js';

/** Serves the app's agent on loopback, for one run. */
export async function serveApp(
  app: App,
  { user: userId, roles, claims, locale, timeZone, persona }: Scenario,
  store: Store,
  meter: Meter,
): Promise<{ url: string; close(): void }> {
  const { options } = app.agent;
  const user = { userId, roles, claims, locale, timeZone, trusted: true };
  let isOver = false;
  // The agent's timers outlive the run. Left waiting here, they call no tool during a later one.
  const inTime = <Result>(use: () => Promise<Result>): Promise<Result> =>
    isOver ? new Promise(() => {}) : use();
  const { handler } = app.defineAgent({
    ...options,
    ...meter.attach(options),
    ...(persona && { audit: { roles: AUDITOR.roles } }),
    store: {
      getMany: (refs) => inTime(() => store.getMany(refs)),
      query: (collection, query) => inTime(() => store.query(collection, query)),
      commit: (writes) => inTime(() => store.commit(writes)),
    },
    // A run goes far faster than the person whose conversation it may repeat.
    limits: { ...options.limits, messagesPerMinute: 10_000, requestsPerMinute: 100_000 },
    authenticate: (request) => readPlayedStaff(request) ?? user,
    // A scenario's user is made up, so nothing is sent to them, and no help desk is alerted.
    deliver: undefined,
    onInboxItem: undefined,
  });
  const listener: RequestListener = (request, response) => void handler(request, response);
  // Bound, so that each request is served in this run's lane.
  const server = createServer(AsyncResource.bind(listener));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      isOver = true;
      server.close().closeAllConnections();
    },
  };
}
