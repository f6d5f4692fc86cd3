import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';

/** Gives `127.0.0.1:port`. The server ends with the canaries' process. */
export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
