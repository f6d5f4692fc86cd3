import type { Turn, TurnEvent } from '../../api/agent-api.js';
import { sendJson } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import { readBody } from '../../http/read-body.js';
import { inSpan } from '../../http/span.js';
import type { Jobs } from '../jobs/jobs.js';
import { turnSpan } from '../model/spans.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Storage } from '../sessions/session-store.js';
import { TurnFeed } from '../sessions/turn-feed.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { enqueue } from '../turns/enqueue.js';
import type { AttendedInput, EventInput, InputOrigin, MessageInput } from '../turns/input.js';
import { takeTurn } from '../turns/take-turn.js';
import type { Turns } from '../turns/turns.js';
import { answerSchema, checkText, eventSchema, messageSchema } from './request-bodies.js';
import type { RouteContext, Routes } from './route.js';
import { streamTurn } from './stream-turn.js';

const FOR_END_USERS: TurnEvent['type'][] = ['text', 'receipt', 'confirmation'];

/** Takes a turn, and gives only what this caller may see of it and of its events. */
export type TakeTurn = (
  context: RouteContext,
  input: AttendedInput,
  emit?: (event: TurnEvent) => void,
) => Promise<Turn>;

export function createTurnTaker(
  storage: Storage,
  settings: Settings,
  turns: Turns,
  jobs: Jobs,
): TakeTurn {
  return async ({ identity, response, log, trace }, input, emit) => {
    function forward(event: TurnEvent): void {
      if (identity.trusted || FOR_END_USERS.includes(event.type)) emit?.(event);
    }
    const caller = { log, feed: new TurnFeed(emit && forward), hasLeft: () => response.destroyed };
    const turn = await inSpan(trace, turnSpan(input.sessionId), (span) =>
      takeTurn(storage, settings, turns, jobs.catchUp, input, { ...caller, trace: span.trace }),
    );
    return identity.trusted ? turn : { ...turn, calls: [] };
  };
}

export function turnRoutes(
  database: Database,
  settings: Settings,
  scheduler: Scheduler,
  take: TakeTurn,
): Routes {
  async function respond(context: RouteContext, input: AttendedInput): Promise<void> {
    if (context.request.headers.accept?.includes('text/event-stream')) {
      await streamTurn(context, (emit) => take(context, input, emit));
    } else sendJson(context.response, 200, await take(context, input));
  }

  async function queue({ log }: RouteContext, input: MessageInput | EventInput): Promise<void> {
    scheduler.require();
    await enqueue(database, settings, input);
    await scheduler.nudge(log, { kind: 'drain', id: input.sessionId });
  }

  return {
    async 'POST /sessions/{sessionId}/messages'(context) {
      const { text } = await readBody(context.request, messageSchema);
      const input = { ...readOrigin(context), kind: 'message', text: checkText(text) } as const;
      const isQueued = /(^|,)\s*respond-async\s*($|[,;])/i.test(
        String(context.request.headers.prefer),
      );
      if (!isQueued) return respond(context, input);
      await queue(context, input);
      sendJson(context.response, 202, {}, { 'preference-applied': 'respond-async' });
    },
    async 'POST /sessions/{sessionId}/confirmations/{id}'(context) {
      const { approve } = await readBody(context.request, answerSchema);
      await respond(context, {
        ...readOrigin(context),
        kind: 'answer',
        confirmationId: context.id,
        approve,
      });
    },
    async 'POST /sessions/{sessionId}/events'(context) {
      if (!context.identity.trusted) {
        throw new HttpProblem(403, 'not_trusted', 'Only a trusted backend may send events.');
      }
      const { text, respond = false } = await readBody(context.request, eventSchema);
      await queue(context, {
        ...readOrigin(context),
        kind: 'event',
        text: checkText(text),
        respond,
      });
      sendJson(context.response, 202, {});
    },
  };
}

function readOrigin({ identity, sessionId, request, arrivedAt }: RouteContext): InputOrigin {
  const { 'idempotency-key': key, 'x-request-age': age = '0' } = request.headers;
  if (!/^\d{1,15}$/.test(String(age))) {
    throw new HttpProblem(400, 'invalid_request', 'X-Request-Age must be whole milliseconds.');
  }
  return {
    actor: identity,
    sessionId,
    idempotencyKey: key?.toString(),
    writtenAt: arrivedAt - Number(age),
    isRetry: Number(age) > 0,
  };
}
