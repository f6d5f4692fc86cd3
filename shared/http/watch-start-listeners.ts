import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Server } from 'node:net';

// Comes after `listen` has registered its callback, and before that is called.
const LISTEN_END = 'tracing:net.server.listen:asyncEnd';

/**
 * Notes the SIGTERM listeners that each server's `listen` callback adds. No other code can run
 * meanwhile, so they are its owner's. The function that it gives stops this, and removes one server's.
 */
export function watchStartListeners(): (server: Server) => void {
  const added = new WeakMap<Server, NodeJS.SignalsListener[]>();
  function onListen(message: unknown): void {
    const { server } = message as { server: Server };
    let before: NodeJS.SignalsListener[] = [];
    server.prependOnceListener('listening', () => (before = process.listeners('SIGTERM')));
    server.once('listening', () => {
      const own = process.listeners('SIGTERM').filter((one) => !before.includes(one));
      added.set(server, own);
    });
  }
  subscribe(LISTEN_END, onListen);

  return (server) => {
    unsubscribe(LISTEN_END, onListen);
    for (const one of added.get(server) ?? []) process.off('SIGTERM', one);
  };
}
