import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Gives `127.0.0.1:port`. */
export async function serveGrpc(server) {
  const sessions = [];
  await once(
    server.on('session', (session) => sessions.push(session)).listen(0, '127.0.0.1'),
    'listening',
  );
  onTestFinished(() => void (server.close(), sessions.forEach((session) => session.destroy())));
  return `127.0.0.1:${server.address().port}`;
}

/** Has `host` answer a call, and gives what came back. */
export async function askGrpc(host, request) {
  const session = connect(`http://${host}`);
  const { ':path': path, 'x-goog-request-params': routing } = request.headers;
  const headers = {
    'content-type': 'application/grpc',
    te: 'trailers',
    authorization: 'Bearer owner',
    'x-goog-request-params': routing,
  };
  const call = session
    .request({ ':method': 'POST', ':path': path, ...headers })
    .end(await buffer(request));
  let status;
  const note = (given) =>
    void (status = given['grpc-status']
      ? { 'grpc-status': given['grpc-status'], 'grpc-message': given['grpc-message'] ?? '' }
      : status);
  const body = await buffer(call.on('response', note).on('trailers', note));
  session.close();
  return { body, status };
}

export function answerGrpc(response, { body, status }) {
  response.setHeader('content-type', 'application/grpc');
  response.addTrailers(status);
  response.end(body);
}

/** Stands before `host`. `meddle` gets each call's name, its answer and its response, and says whether it has dealt with it. */
export const relayGrpc = (host, meddle) =>
  serveGrpc(
    createServer(async (request, response) => {
      const answer = await askGrpc(host, request);
      if (!meddle(request.url.split('/').at(-1), answer, response)) answerGrpc(response, answer);
    }),
  );
