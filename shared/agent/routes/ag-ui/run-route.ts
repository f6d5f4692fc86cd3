import { agUiRunRequest } from '../../../api/requests.js';
import { toProblem } from '../../../http/create-handler.js';
import { MIB } from '../../../http/read-body.js';
import type { Actions } from '../../actions/actions.js';
import type { Jobs } from '../../jobs/jobs.js';
import { openSession } from '../../sessions/open-session.js';
import type { Storage } from '../../sessions/storage.js';
import type { Settings } from '../../settings.js';
import type { RouteContext, Routes } from '../route.js';
import { withEventStream } from '../stream-turn.js';
import type { TakeTurn } from '../turn-routes.js';
import { judgeAttached, keepAttached } from './inline-files.js';
import { showLive, type Send } from './live-turn.js';
import { readResume, readRun, type Run } from './run-input.js';
import { runTurns, warnOfSkipped, type Runner } from './run-turns.js';
import { describeOutcome, sendSnapshot, wasAsked } from './snapshot.js';
import { findRefusal, sortMessages } from './sort-messages.js';

// A front end sends images inline, and its whole history with each run. Cloud Run allows 32 MiB.
const BODY_LIMIT = { maxBytes: 16 * MIB };

/** Serves one run of AG-UI. Once its input has been read, a problem is a `RUN_ERROR`. */
export function agUiRoutes(
  storage: Storage,
  settings: Settings,
  actions: Actions,
  jobs: Jobs,
  take: TakeTurn,
): Routes<'POST /ag-ui'> {
  async function serve(
    request: RouteContext,
    send: Send,
    run: Run,
  ): Promise<{ outcome: object; result: object }> {
    const resume = readResume(run);
    const sessionId = await openSession(storage, actions, request, { key: run.threadId });
    const context = { ...request, sessionId };

    let hasPreviewed = false;
    const preview: Send = (event) => {
      hasPreviewed = true;
      send(event);
    };
    const runner: Runner = {
      take: (input) => showLive(preview, (emit) => take(context, input, emit)),
      wasAsked: (id) => wasAsked(storage, context, id),
      warn(value) {
        request.log.warn(value.message, { code: value.code, session: sessionId });
        send({ type: 'CUSTOM', name: 'surehand.warning', value });
      },
    };

    /** The words of a turn that failed must not stay as its reply. */
    async function withdrawPreview(): Promise<void> {
      const unanswered = await sortMessages(storage.database, context, run.messages);
      await sendSnapshot(storage, context, send, { unanswered });
    }

    await judgeAttached(settings, run.messages);
    const sorted = await sortMessages(storage.database, context, run.messages);
    warnOfSkipped(runner, sorted);
    const refusal = findRefusal(run, sorted) ?? (await keepAttached(storage, settings, sorted));
    if (refusal) {
      // Otherwise the front end would send the same again with every later message.
      await sendSnapshot(storage, context, send, {});
      throw refusal;
    }
    const turns = await runTurns(runner, sorted, resume).catch(async (error: unknown) => {
      if (hasPreviewed) {
        await withdrawPreview().catch((cause: unknown) =>
          request.log.error('A preview could not be withdrawn', { error: cause }),
        );
      }
      throw error;
    });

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
      const run = await readBody(agUiRunRequest, BODY_LIMIT).then((input) =>
        readRun(input, settings.files !== undefined),
      );
      await withEventStream(context.response, async (write) => {
        const send: Send = (event) => write(`data: ${JSON.stringify(event)}\n\n`);
        const { threadId, runId } = run;
        send({ type: 'RUN_STARTED', threadId, runId, protocolVersion: '1.0' });
        try {
          send({ type: 'RUN_FINISHED', threadId, runId, ...(await serve(context, send, run)) });
        } catch (error) {
          const problem = toProblem(error, context.log);
          send({ type: 'RUN_ERROR', code: problem.code, message: problem.message });
        }
      });
      return 'streamed';
    },
  };
}
