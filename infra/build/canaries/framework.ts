import { deepStrictEqual, strictEqual } from 'node:assert';
import { Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { http } from '@google-cloud/functions-framework';
import { lightFetch } from '../../../shared/http/light-fetch.js';
import { takeOverServer } from '../../../shared/http/take-over-server.js';

/** Had Surehand not taken over, the framework would answer broken JSON, and exit on SIGTERM. */
export default async function checkFramework(): Promise<void> {
  const load = createRequire(import.meta.url);
  const entry = load.resolve('@google-cloud/functions-framework');
  const command = join(dirname(entry), 'main.js');
  // The function is registered here, so any module will do as its source.
  process.argv = [process.execPath, '/functions-framework', '--target=canary', `--source=${entry}`];
  http(
    'canary',
    takeOverServer((_request, response) => Promise.resolve(void response.end('Taken over.'))),
  );
  const port = await listenOnLoopback(() => void load(command));

  const response = await lightFetch(`http://127.0.0.1:${port}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{',
  });
  deepStrictEqual([response.status, (await response.text()).slice(0, 20)], [200, 'Taken over.']);
  strictEqual(process.listenerCount('SIGTERM'), 1, "The framework's SIGTERM listener was left.");
}

/** The framework listens on every interface, and has no option to narrow that. */
function listenOnLoopback(start: () => void): Promise<number> {
  return new Promise((resolve) => {
    Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
      Reflect.deleteProperty(Server.prototype, 'listen');
      this.once('listening', () => resolve((this.address() as AddressInfo).port));
      return this.listen(0, '127.0.0.1', args.at(-1) as () => void);
    };
    start();
  });
}
