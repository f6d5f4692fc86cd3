import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

export async function connectSocket(port: number, host = '127.0.0.1'): Promise<Socket> {
  const socket = connect({ port, host, noDelay: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(10_000) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
