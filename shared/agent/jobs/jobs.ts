import type { Log } from '../../http/log.js';
import { actionId, type Action, type ActionEvent } from '../actions/action.js';
import type { Actions, Attendant } from '../actions/actions.js';
import type { Gemini } from '../model/gemini.js';
import { nextSlot, type Job, type Scope } from '../schedule/job.js';
import type { Scheduler } from '../schedule/scheduler.js';
import { readHandOver } from '../sessions/hand-over.js';
import type { Storage } from '../sessions/storage.js';
import { revealLater } from '../sessions/vault.js';
import { readWaiting } from '../sessions/waiting-list.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Snapshot } from '../storage/draft.js';
import { isProblem, sessionBusy } from '../storage/problems.js';
import type { Found } from '../turns/load-turn.js';
import type { Turns } from '../turns/turns.js';
import { createDrain, type Drain } from './drain.js';
import { answerProbe } from './probe-queue.js';
import { sendDelivery } from './send-delivery.js';
import { summarize } from './summarize.js';
import { tendItem } from './tend-item.js';

const BUSY_WAIT_MS = 250;
// Each turn takes an input or closes another turn, so only a fault could need more.
const MOST_TURNS = 250;

/** All that is done with no request waiting for it. A job only says where to look. */
export class Jobs {
  readonly #database: Database;
  readonly #actions: Actions;
  readonly #drain: Drain;
  readonly #summarize: (sessionId: string, log: Log) => Promise<void>;
  readonly #scheduler: Scheduler;
  readonly #settings: Settings;

  constructor(
    storage: Storage,
    gemini: Gemini,
    actions: Actions,
    turns: Turns,
    scheduler: Scheduler,
    settings: Settings,
  ) {
    const { database } = storage;
    this.#database = database;
    this.#summarize = (id, log) => summarize(storage, gemini, settings, id, log);
    this.#actions = actions;
    this.#drain = createDrain(database, settings, actions, turns);
    this.#scheduler = scheduler;
    this.#settings = settings;
  }

  /** It throws when it should be tried again. */
  async run(job: Job, scope: Scope): Promise<void> {
    if (job.kind === 'look' || job.kind === 'wake') {
      return void (await this.move(job.id, { type: 'look', isWakeup: job.kind === 'wake' }, scope));
    }
    if (job.kind === 'summarize') return this.#summarize(job.id, scope.log);
    if (job.kind === 'probe') return answerProbe(this.#database, job.id);
    let next: [Job, at?: number] | undefined;
    if (job.kind === 'tend')
      next = await tendItem(this.#database, this.#settings, job.id, scope.log);
    if (job.kind === 'deliver')
      next = await sendDelivery(this.#database, this.#settings, job.id, scope.log);
    if (job.kind === 'drain') {
      const left = await this.#drain(job.id, scope);
      // A new task, since the queue's own backoff would outlast the turn that is in the way.
      if (left !== 'empty') next = [job, left === 'busy' ? nextSlot(BUSY_WAIT_MS) : undefined];
    }
    if (next) await this.#scheduler.schedule(...next);
  }

  /** Moves an action outside any turn, tells its news, and sets its next look. */
  async move(id: string, event: ActionEvent, scope: Scope): Promise<Action | undefined> {
    const attendant: Attendant = {
      reveal: (manifest, action) => revealLater(this.#database, manifest, action),
    };
    const action = await this.#actions
      .move(new Snapshot(this.#database.store), id, event, { ...scope, attendant })
      .catch((error: unknown) => {
        // The sweep comes back to it.
        if (event.type !== 'look' || !isProblem(error, 'cannot_open')) throw error;
      });
    if (!action) return undefined;
    await this.#actions.follow({ ...action, told: action.news }, scope.log);
    if (
      action.news > action.told &&
      (await this.#drainAll(action.sessionId, scope, { tell: id })) !== 'empty'
    ) {
      await this.#scheduler.schedule({ kind: 'look', id }, nextSlot(BUSY_WAIT_MS));
    }
    return action;
  }

  /** For a request whose caller expects to find its input applied. A task stands behind this. */
  async drainNow(sessionId: string, scope: Scope): Promise<void> {
    await this.#scheduler.nudge(scope.log, { kind: 'drain', id: sessionId }, nextSlot(500));
    await this.#drain(sessionId, scope).catch((error: unknown) => {
      scope.log.warn('A queued input is left to its task', { error });
    });
  }

  /** After a restart, any use of a session sets the timers of all that it waits for again. */
  revive(session: SessionDocument): void {
    for (const job of listJobs(session)) this.#scheduler.revive(job);
  }

  /**
   * A new input comes after those that are queued. With no task queue, nothing else looks at what
   * waits. And a hand-over that seems to be over is settled first, since staff may be extending it.
   * Says whether there was anything.
   */
  async catchUp({ session: { id, data }, queued }: Found, scope: Scope): Promise<boolean> {
    this.revive(data);
    const isOverdue = Boolean(data.handOver) && !readHandOver(data);
    const jobs =
      data.openTurn === null && (isOverdue || this.#scheduler.kind === 'none')
        ? listJobs(data)
        : [];
    if (jobs.length + queued.length === 0) return false;
    for (const job of jobs) await this.run(job, scope);
    if ((await this.#drainAll(id, scope, { isAwaited: true })) !== 'empty') throw sessionBusy();
    return true;
  }

  async #drainAll(...request: Parameters<Drain>): ReturnType<Drain> {
    for (let turns = 1; ; turns++) {
      const left = await this.#drain(...request);
      if (left !== 'more' || turns === MOST_TURNS) return left;
    }
  }
}

function listJobs(session: SessionDocument): Job[] {
  const looks = readWaiting(session).map((call): Job => ({
    kind: 'look',
    id: actionId(session.nonce, call),
  }));
  return session.handOver ? [...looks, { kind: 'tend', id: session.handOver.itemId }] : looks;
}
