import { createServer, type Http2Server } from 'node:http2';

/** A gRPC server that refuses each call with the status, and any message, that `refuse` gives. */
export function createRefusingServer(
  refuse: () => [status: number, message?: string],
): Http2Server {
  return createServer().on('stream', (stream) => {
    const [status, message = 'Refused.'] = refuse();
    const headers = {
      'content-type': 'application/grpc',
      'grpc-status': status,
      'grpc-message': encodeURI(message),
    };
    stream
      .on('error', () => undefined)
      .resume()
      .respond(headers, { endStream: true });
  });
}
