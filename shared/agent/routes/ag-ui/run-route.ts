import { agUiRunRequest } from '../../../api/requests.js';
import { toProblem } from '../../../http/create-handler.js';
import type { Actions } from '../../actions/actions.js';
import type { Jobs } from '../../jobs/jobs.js';
import { openSession } from '../../sessions/open-session.js';
import type { Storage } from '../../sessions/session-store.js';
import type { RouteContext, Routes } from '../route.js';
import { withEventStream } from '../stream-turn.js';
import type { TakeTurn } from '../turn-routes.js';
import { showLive, type Send } from './live-turn.js';
import { readResume, readUserMessage, type RunInput, type UserMessage } from './run-input.js';
import { runTurns, type Take } from './run-turns.js';
import { describeOutcome, sendSnapshot } from './snapshot.js';

/** Serves one run of AG-UI. Once its input has been read, a problem is a `RUN_ERROR`. */
export function agUiRoutes(
  storage: Storage,
  actions: Actions,
  jobs: Jobs,
  take: TakeTurn,
): Routes<'POST /ag-ui'> {
  async function run(
    request: RouteContext,
    send: Send,
    input: RunInput,
    message: UserMessage | undefined,
  ): Promise<{ outcome: object; result: object }> {
    const resume = readResume(input);
    const sessionId = await openSession(storage, actions, request, { key: input.threadId });
    const context = { ...request, sessionId };

    let hasPreviewed = false;
    const preview: Send = (event) => {
      hasPreviewed = true;
      send(event);
    };
    const takeLive: Take = (next) => showLive(preview, (emit) => take(context, next, emit));
    const turns = await runTurns(storage.database, context, takeLive, { resume, message }).catch(
      async (error: unknown) => {
        // The words of a turn that failed must not stay as its reply.
        if (hasPreviewed) {
          await sendSnapshot(storage, context, send, { unanswered: message }).catch(
            (cause: unknown) =>
              request.log.error('A preview could not be withdrawn', { error: cause }),
          );
        }
        throw error;
      },
    );

    const told = turns.flatMap(({ receipts }) => receipts);
    const session = await sendSnapshot(storage, context, send, { told });
    jobs.revive(session);
    const { stopped, cutShort } = turns.at(-1) ?? {};
    return {
      outcome: describeOutcome(session.confirmation),
      result: { sessionId, stopped, cutShort },
    };
  }

  return {
    async 'POST /ag-ui'(context, { readBody }) {
      const input = await readBody(agUiRunRequest);
      const message = readUserMessage(input);
      await withEventStream(context.response, async (write) => {
        const send: Send = (event) => write(`data: ${JSON.stringify(event)}\n\n`);
        const { threadId, runId } = input;
        send({ type: 'RUN_STARTED', threadId, runId });
        try {
          send({
            type: 'RUN_FINISHED',
            threadId,
            runId,
            ...(await run(context, send, input, message)),
          });
        } catch (error) {
          const problem = toProblem(error, context.log);
          send({ type: 'RUN_ERROR', code: problem.code, message: problem.message });
        }
      });
      return 'streamed';
    },
  };
}
