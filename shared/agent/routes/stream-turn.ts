import type { ServerResponse } from 'node:http';
import type { StreamedEvent, Turn, TurnEvent } from '../../api/agent-api.js';
import { toProblem } from '../../http/create-handler.js';
import type { RouteContext } from './route.js';

const HEARTBEAT_MS = 15_000;
const HEADERS = { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-store' };

/** Forwards a turn's events as server-sent events. */
export function streamTurn(
  { response, log }: RouteContext,
  take: (emit: (event: TurnEvent) => void) => Promise<Turn>,
): Promise<void> {
  return withEventStream(response, async (write) => {
    function send(event: StreamedEvent): void {
      write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    try {
      send({ type: 'done', ...(await take(send)) });
    } catch (error) {
      if (!response.headersSent) throw error;
      send({ ...toProblem(error, log).toJSON(), type: 'error' });
    }
  });
}

/**
 * Keeps a stream open while `work` runs. The headers wait for the first write, so that a refusal
 * keeps its HTTP status. The work goes on if the client leaves.
 */
export async function withEventStream(
  response: ServerResponse,
  work: (write: (text: string) => void) => Promise<void>,
): Promise<void> {
  function write(text: string): void {
    if (!response.headersSent) response.writeHead(200, HEADERS);
    if (!response.destroyed) response.write(text);
  }
  const heartbeat = setInterval(() => write(':\n\n'), HEARTBEAT_MS);
  await work(write).finally(() => clearInterval(heartbeat));
  response.end();
}
