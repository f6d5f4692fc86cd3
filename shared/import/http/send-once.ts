import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { SendOptions } from '../operation.js';
import type { HttpRequest } from './write-request.js';

const MOST_BYTES = 10_000_000;

export interface HttpAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Absent if it is too large. */
  body?: Buffer;
}

/** No connection was made, so nothing was sent. */
export class UnreachedError extends Error {}

/** One request and its answer. Unlike `fetch`, Node's client shows whether the request can have left. */
export async function sendOnce(
  { method, url, headers, body }: HttpRequest,
  { signal, readOnly }: SendOptions,
): Promise<HttpAnswer> {
  const isSecure = url.protocol === 'https:';
  const { request } = isSecure ? await import('node:https') : await import('node:http');
  // Node gives the body of a DELETE no length by itself.
  const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
  // A kept connection that the service has just closed would leave a write in doubt for nothing.
  const agent = readOnly ? undefined : false;
  let isConnected = false;
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, headers: { ...headers, ...length }, signal, agent }, resolve)
      .on('socket', (socket) => {
        isConnected = !socket.connecting;
        if (!isConnected)
          socket.once(isSecure ? 'secureConnect' : 'connect', () => (isConnected = true));
      })
      .on('error', (error: NodeJS.ErrnoException) =>
        reject(isConnected ? error : new UnreachedError(error.code ?? error.message)),
      )
      .end(body);
  });

  const answer = { status: incoming.statusCode ?? 500, headers: incoming.headers };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_BYTES) return answer;
    chunks.push(chunk);
  }
  return { ...answer, body: Buffer.concat(chunks) };
}
