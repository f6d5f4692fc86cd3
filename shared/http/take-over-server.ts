import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Handler } from './create-handler.js';
import { drainOnSigterm } from './drain-on-sigterm.js';
import { watchStartListeners } from './watch-start-listeners.js';

const REQUEST_START = 'http.server.request.start';
// Its command, under either name, or the script behind that.
const FRAMEWORK_SCRIPT = /[\\/]functions-framework(-nodejs)?($|[\\/]build[\\/])/;

/**
 * functions-framework buffers a gigabyte before the handler runs, answers bad JSON in HTML, and
 * drops open requests on SIGTERM. It has no option for any of these, so its server is caught as the
 * first request starts and given to `handler` directly. Under any other host this does nothing.
 */
export function takeOverServer(handler: Handler): Handler {
  if (!FRAMEWORK_SCRIPT.test(process.argv[1] ?? '')) return handler;
  const removeStartListeners = watchStartListeners();
  subscribe(REQUEST_START, function onRequestStart(message) {
    const { server } = message as { server: Server };
    if (!server.listeners('request').some(isFrameworkApp)) return;
    unsubscribe(REQUEST_START, onRequestStart);
    serveAndDrain(server, handler);
    // The framework's would exit before the function's own had ended.
    removeStartListeners(server);
  });
  return handler;
}

/** An Express app with the framework's settings, and not a server that a tool started itself. */
function isFrameworkApp(listener: object): boolean {
  return (listener as { settings?: Record<string, unknown> }).settings?.['trust proxy'] === true;
}

function serveAndDrain(server: Server, handler: Handler): void {
  // Work is counted, not connections: a turn goes on after its client has left.
  const running = new Set<Promise<unknown>>();
  server.removeAllListeners('request');
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const closed = new Promise((resolve) => response.once('close', resolve));
    const work = Promise.all([handler(request, response), closed]);
    running.add(work);
    void work.finally(() => running.delete(work));
  });
  // Node's 5 s would race a caller that reuses the connection.
  server.keepAliveTimeout = 620_000;

  drainOnSigterm(async () => {
    server.close();
    while (running.size > 0) await Promise.all(running);
    server.closeAllConnections();
  });
}
