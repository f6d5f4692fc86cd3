import type { Turn, TurnEvent } from '../../api/agent-api.js';
import { answerRequest, eventRequest, messageRequest } from '../../api/requests.js';
import { HttpProblem } from '../../http/problem.js';
import { inSpan } from '../../http/span.js';
import type { Jobs } from '../jobs/jobs.js';
import { turnSpan } from '../model/spans.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Storage } from '../sessions/storage.js';
import { FOR_END_USERS, TurnFeed } from '../sessions/turn-feed.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { enqueue } from '../requests/enqueue.js';
import type { AttendedInput, EventInput, InputOrigin, MessageInput } from '../sessions/input.js';
import { takeTurn } from '../requests/take-turn.js';
import type { Turns } from '../turns/turns.js';
import { checkText } from './check-text.js';
import type { RouteContext, Routes } from './route.js';
import { streamTurn } from './stream-turn.js';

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
      takeTurn(storage, settings, turns, jobs, input, { ...caller, trace: span.trace }),
    );
    return identity.trusted ? turn : { ...turn, calls: [] };
  };
}

export function turnRoutes(
  database: Database,
  settings: Settings,
  scheduler: Scheduler,
  take: TakeTurn,
): Routes<`POST /sessions/{sessionId}/${'messages' | 'events' | `confirmations${string}`}`> {
  async function attend(
    context: RouteContext,
    input: AttendedInput,
  ): Promise<{ status: 200; body: Turn } | 'streamed'> {
    if (!context.request.headers.accept?.includes('text/event-stream'))
      return { status: 200, body: await take(context, input) };
    await streamTurn(context, (emit) => take(context, input, emit));
    return 'streamed';
  }

  async function queue({ log }: RouteContext, input: MessageInput | EventInput): Promise<void> {
    scheduler.require();
    await enqueue(database, settings, input);
    await scheduler.nudge(log, { kind: 'drain', id: input.sessionId });
  }

  return {
    async 'POST /sessions/{sessionId}/messages'(context, { readBody }) {
      const { text, ...beside } = await readBody(messageRequest);
      const input = {
        ...readOrigin(context),
        ...beside,
        kind: 'message',
        text: checkText(text),
      } as const;
      const isQueued = /(^|,)\s*respond-async\s*($|[,;])/i.test(
        String(context.request.headers.prefer),
      );
      if (!isQueued) return attend(context, input);
      await queue(context, input);
      return { status: 202, body: {}, headers: { 'preference-applied': 'respond-async' } };
    },
    async 'POST /sessions/{sessionId}/confirmations/{confirmationId}'(context, { readBody }) {
      const { approve } = await readBody(answerRequest);
      return attend(context, {
        ...readOrigin(context),
        kind: 'answer',
        confirmationId: context.id,
        approve,
      });
    },
    async 'POST /sessions/{sessionId}/events'(context, { readBody }) {
      if (!context.identity.trusted) {
        throw new HttpProblem(403, 'not_trusted', 'Only a trusted backend may send events.');
      }
      const { text, respond = false } = await readBody(eventRequest);
      await queue(context, {
        ...readOrigin(context),
        kind: 'event',
        text: checkText(text),
        respond,
      });
      return { status: 202, body: {} };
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
