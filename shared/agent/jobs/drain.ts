import type { Identity } from '../../auth/identity.js';
import type { Log } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import { inSpan } from '../../http/span.js';
import { ConflictError } from '../../store/store.js';
import { callId, type Action, type Standing } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import { reportOn } from '../calls/late-news.js';
import { turnSpan } from '../model/spans.js';
import type { Scope } from '../schedule/job.js';
import { isLive } from '../sessions/access.js';
import { readTurnOwner } from '../sessions/turn-owner.js';
import type { Settings } from '../settings.js';
import { hasExpired, type Database } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Draft, Snapshot, type Place } from '../storage/draft.js';
import { cannotOpen, isProblem } from '../storage/problems.js';
import { openQueued, readQueue, strikeFromQueue, type Queued } from '../storage/queue.js';
import { positionOf } from '../storage/waiting-documents.js';
import type { NewsInput, QueuedInput } from '../sessions/input.js';
import { sentRecordId } from '../turns/request-records.js';
import { loadForTurn, viewFound } from '../turns/load-turn.js';
import type { RunOptions, Turns } from '../turns/turns.js';

const BATCH = { messages: 20, characters: 100_000 };
// The request that left a turn unfinished may be about to take it up again.
const RETRY_GRACE_MS = 5000;
// For this long an outage of the model is waited out, unless that holds up other inputs.
const PATIENCE_MS = { message: 120_000, event: 86_400_000 };
// Whoever wrote "unlock the door" longer ago than this may no longer mean it.
const LAPSE_MS = 3_600_000;

type Item = Queued & { input: QueuedInput };

export interface DrainOptions {
  /** An action whose news comes before the queue. */
  tell?: string;
  /** The user's next input waits behind this. */
  isAwaited?: boolean;
}

/** Takes one turn for what a session has waiting, and says what is left to do. */
export type Drain = (
  sessionId: string,
  scope: Scope,
  options?: DrainOptions,
) => Promise<'empty' | 'more' | 'busy'>;

export function createDrain(
  database: Database,
  settings: Settings,
  actions: Actions,
  turns: Turns,
): Drain {
  const { store, sessions, queues, queuedInputs } = database;

  const drain: Drain = async (sessionId, scope, { tell, isAwaited } = {}) => {
    const snapshot = new Snapshot(store);
    await snapshot.load(
      [sessions, sessionId],
      [queues, sessionId],
      ...(tell ? [[database.actions, tell] as Place] : []),
    );
    const stored = snapshot.peek(sessions, sessionId)?.data;
    const session = stored && isLive(stored) ? stored : undefined;
    if (session?.leaseUntil && +session.leaseUntil > Date.now()) return 'busy';

    const action =
      tell &&
      snapshot.peek(database.actions, tell) &&
      (await actions.read(new Draft(snapshot), tell));
    const untold = typeof action === 'object' && action.news > action.told ? action : undefined;
    if (tell && !untold) return 'empty';
    if (
      untold &&
      (untold.nonce !== session?.nonce || (untold.stage === 'asked' && session.openTurn === null))
    ) {
      await snapshot.commit(actions.change(untold.id, { type: 'told', news: untold.news }));
      return 'empty';
    }
    const items =
      untold && !session?.taken?.length
        ? []
        : await readHead(snapshot, sessionId, session, scope.log);
    if (!items) return 'more';
    const head = untold ? tellOf(untold, session) : items[0]?.input;
    if (!session || !head) return 'empty';

    const place = { sessionId, owner: session.owner };
    const ids = { sentId: settings.confirmByText ? sentRecordId(sessionId) : undefined };
    await loadForTurn(snapshot, settings, database, place, ids);
    const run = (actor: Identity, options: RunOptions): Promise<unknown> =>
      inSpan(scope.trace, turnSpan(sessionId), ({ trace }) =>
        turns.run(
          viewFound(snapshot, database, place, ids),
          actor,
          { log: scope.log, trace },
          options,
        ),
      );

    const { openTurn, leaseUntil, lastUsedAt, taken = [] } = session;
    const unfinished = items.filter(({ id }) => taken.includes(id));
    if (openTurn !== null && unfinished.length === 0) {
      const isOvertaken = isAwaited || items.some(({ input }) => input.kind === 'message');
      if (!isOvertaken && Date.now() < +(leaseUntil ?? lastUsedAt) + RETRY_GRACE_MS) return 'busy';
      const actor = head.kind === 'message' ? head.actor : readTurnOwner(session, head.actor);
      await run(actor, { closing: isOvertaken ? 'overtaken' : 'interrupted' });
      return 'more';
    }
    if (untold && openTurn === null) {
      await run(head.actor, { inputs: [head], givesUp: true });
      return 'more';
    }

    const batch = openTurn === null ? gatherBatch(items) : unfinished;
    const last = batch.at(-1) as Item;
    const behind = items.slice(batch.length).map(({ input }) => input.kind);
    const isLate =
      ageOf(last) > (last.input.kind === 'event' ? PATIENCE_MS.event : PATIENCE_MS.message);
    const holdsUp = Boolean(isAwaited ?? untold) || behind.some((kind) => kind !== 'event');
    const givesUp = last.input.kind === 'outcome' || isLate || holdsUp;
    const inputs = batch.map(({ input }) => ({ ...input, isFollowed: behind.includes('message') }));
    const beginning = openTurn === null && { inputs, taken: batch.map(({ id }) => id) };
    await run(last.input.actor, {
      ...beginning,
      givesUp,
      closing: isTooOld(last) ? 'lapsed' : undefined,
    });
    return untold || behind.length > 0 ? 'more' : 'empty';
  };

  /** The first inputs that can be opened. Nothing, if some had to be cleared away first. */
  async function readHead(
    snapshot: Snapshot,
    sessionId: string,
    session: SessionDocument | undefined,
    log: Log,
  ): Promise<Item[] | undefined> {
    const queue = await readQueue(database, sessionId, BATCH.messages + 1);
    const isStale = ({ data }: Queued, home = session): boolean =>
      !home || !isLive(home) || home.nonce !== data.nonce || hasExpired(data);
    if (queue.some((queued) => isStale(queued))) {
      // The session may have been opened anew since it was read.
      const newest = (await sessions.get(sessionId))?.data;
      const stale = queue.filter((queued) => isStale(queued, newest));
      await store.commit(stale.map(({ id, revision }) => queuedInputs.delete({ id, revision })));
      return undefined;
    }
    const first = queue[0] ? positionOf(queue[0].id) : Infinity;
    const gone =
      snapshot.peek(queues, sessionId)?.data.positions.filter((position) => position < first) ?? [];
    if (gone.length > 0) await snapshot.commit(strikeFromQueue(database, sessionId, gone));

    const items: Item[] = [];
    for (const queued of queue) {
      const input = openQueued<QueuedInput>(queued);
      if (input) items.push({ ...queued, input });
      else cannotOpen(log, 'A queued input');
      // The rest wait for it, though not for ever, since the secret may be lost.
      if (!input && ageOf(queued) < LAPSE_MS) break;
    }
    return items;
  }

  function tellOf(action: Action, session: SessionDocument | undefined): NewsInput {
    const { actor, sessionId, standing } = action;
    const origin = { actor, sessionId, writtenAt: Date.now(), isRetry: false };
    if (session?.confirmation && callId(session.confirmation) === callId(action))
      return { ...origin, kind: 'lapse' };
    return {
      ...origin,
      kind: 'outcome',
      ...reportOn(action, standing as Standing, settings.languages.phrasesFor(actor)),
    };
  }

  return (sessionId, scope, options) =>
    drain(sessionId, scope, options).catch((error: unknown) => {
      if (error instanceof ConflictError || isProblem(error, 'session_not_found')) return 'more';
      if (isProblem(error, 'session_busy')) return 'busy';
      // As a 503 it would slow the whole queue.
      if (!(error instanceof HttpProblem)) throw error;
      throw new Error(`A queued input is tried again: ${error.message}`, { cause: error });
    });
}

/** Messages that follow each other are answered together. */
function gatherBatch(items: Item[]): Item[] {
  let characters = 0;
  const end = items.findIndex((item, index) => {
    if (item.input.kind !== 'message' || index === BATCH.messages) return true;
    return (
      isTooOld(item) !== isTooOld(items[0] ?? item) ||
      (characters += item.input.text.length) > BATCH.characters
    );
  });
  return end === -1 ? items : items.slice(0, Math.max(1, end));
}

function isTooOld(item: Item): boolean {
  return item.input.kind === 'message' && ageOf(item) > LAPSE_MS;
}

function ageOf({ data }: Queued): number {
  return Date.now() - +data.dueAt;
}
