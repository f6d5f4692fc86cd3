import { toProblem } from '../../http/create-handler.js';
import type { ProblemDocument } from '../../http/problem.js';
import type { Turn, TurnEvent } from '../api.js';
import type { RouteCall } from './route-call.js';

const HEARTBEAT_MS = 15_000;
const FOR_END_USERS: TurnEvent['type'][] = ['text', 'receipt', 'confirmation'];
const HEADERS = { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-store' };

/**
 * Forwards a turn's events as server-sent events. The headers wait for the first of them, so that
 * a refusal keeps its HTTP status. The turn goes on if the client leaves.
 */
export async function streamTurn(
  { response, identity, log }: RouteCall,
  take: (emit: (event: TurnEvent) => void) => Promise<Turn>,
): Promise<void> {
  function write(text: string): void {
    if (!response.headersSent) response.writeHead(200, HEADERS);
    if (!response.destroyed) response.write(text);
  }
  function send(event: TurnEvent | ({ type: 'error' } & Omit<ProblemDocument, 'type'>)): void {
    write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }

  const heartbeat = setInterval(() => write(':\n\n'), HEARTBEAT_MS);
  try {
    const turn = await take((event) => {
      if (identity.trusted || FOR_END_USERS.includes(event.type)) send(event);
    });
    send({ type: 'done', ...turn });
  } catch (error) {
    if (!response.headersSent) throw error;
    send({ ...toProblem(error, log).toJSON(), type: 'error' });
  } finally {
    clearInterval(heartbeat);
  }
  response.end();
}
