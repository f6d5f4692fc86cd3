import { sendJson } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import { readBody } from '../../http/read-body.js';
import { inSpan } from '../../http/span.js';
import type { Turn } from '../api.js';
import { turnSpan } from '../spans.js';
import type { Requester } from '../turn/active-turn.js';
import type { TurnRequest } from '../turn/begin-turn.js';
import { takeTurn } from '../turn/take-turn.js';
import { answerSchema, LONGEST_MESSAGE, messageSchema } from './request-bodies.js';
import type { RouteCall } from './route-call.js';
import { streamTurn } from './stream-turn.js';

export async function postMessage(call: RouteCall): Promise<void> {
  const { text } = await readBody(call.request, messageSchema);
  if ([...text].length > LONGEST_MESSAGE) {
    throw new HttpProblem(413, 'message_too_long', 'A message may have 100,000 characters.');
  }
  // The round trip replaces half of a surrogate pair, which is not valid in a request to Gemini.
  await answerWithTurn(call, { text: Buffer.from(text).toString() });
}

export async function postAnswer(call: RouteCall): Promise<void> {
  const { approve } = await readBody(call.request, answerSchema);
  await answerWithTurn(call, { confirmationId: call.confirmationId, approve });
}

async function answerWithTurn(call: RouteCall, input: TurnRequest['input']): Promise<void> {
  const { runtime, identity, sessionId, request, response, log, trace } = call;
  const idempotencyKey = request.headers['idempotency-key']?.toString();
  async function take(emit?: Requester['emit']): Promise<Turn> {
    const turn = await inSpan(trace, turnSpan(sessionId), (span) =>
      takeTurn(
        runtime,
        { sessionId, input, idempotencyKey },
        { identity, log, trace: span.trace, emit },
      ),
    );
    return identity.trusted ? turn : { ...turn, calls: [] };
  }
  if (request.headers.accept?.includes('text/event-stream')) await streamTurn(call, take);
  else sendJson(response, 200, await take());
}
