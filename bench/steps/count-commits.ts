import { once } from 'node:events';
import { connect, createServer, type IncomingHttpHeaders } from 'node:http2';
import type { AddressInfo } from 'node:net';

/** Stands before the emulator at `host`, and passes each gRPC call on. */
export async function countCommits(host: string, onCommit: () => void) {
  const emulator = connect(`http://${host}`);
  const server = createServer().on('stream', (stream, headers) => {
    if (headers[':path']?.endsWith('/Commit')) onCommit();
    let trailers: IncomingHttpHeaders = {};
    const onward = emulator.request(headers).on('trailers', (given) => (trailers = given));
    onward.on('response', (answer) => {
      stream.respond(answer, { waitForTrailers: true });
      onward.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream.pipe(onward);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => (server.close(), emulator.close()),
  };
}
