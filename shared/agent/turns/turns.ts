import type { Identity } from '../../auth/identity.js';
import { toProblem } from '../../http/create-handler.js';
import { withFields, type Log } from '../../http/log.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import type { Actions } from '../actions/actions.js';
import type { TurnState } from '../conversation/conversation.js';
import type { Logged } from '../conversation/entry.js';
import { findUsable } from '../model/earlier.js';
import type { Gemini } from '../model/gemini.js';
import type { Scope } from '../schedule/job.js';
import type { Scheduler } from '../schedule/scheduler.js';
import { actorIn } from '../sessions/access.js';
import { Cards } from '../sessions/cards.js';
import { createFileReader } from '../sessions/files.js';
import { History } from '../sessions/history.js';
import { Memory } from '../sessions/memory.js';
import type { Hold, OpenTurn } from '../sessions/open-turn.js';
import type { Storage } from '../sessions/storage.js';
import { SessionWriter } from '../sessions/session-writer.js';
import { tendWindow } from '../sessions/tend-window.js';
import { TurnFeed } from '../sessions/turn-feed.js';
import type { Settings } from '../settings.js';
import { expiryAfter } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Draft } from '../storage/draft.js';
import { changeSpending, countMessage } from '../storage/spending.js';
import { beginNewsTurn, beginUsersTurn } from './begin-turn.js';
import { chooseWayOut, endTurn, type WayOut } from './end-turn.js';
import type { AttendedInput, Input } from '../sessions/input.js';
import type { Closure } from './next-move.js';
import { playTurn } from './play-turn.js';
import { reportTurn } from './report-turn.js';
import { describeSent } from './request-records.js';
import type { Found } from './load-turn.js';
import { countTokens } from './token-limit.js';

/** The request that a turn runs for. Without `hasLeft`, nobody waits for the reply. */
export interface Requester extends Scope {
  feed?: TurnFeed;
  hasLeft?: () => boolean;
}

export interface RunOptions {
  /** A new turn's inputs. Without them, the session's unfinished turn is taken up. */
  inputs?: Input[];
  /** The ids of the queued inputs that those are. */
  taken?: string[];
  closing?: Closure;
  /** The turn ends even if the model is down. */
  givesUp?: boolean;
}

/** Runs turns, each from its claim of the session to its last commit. */
export class Turns {
  readonly #storage: Storage;
  readonly #gemini: Gemini;
  readonly #toolbox: Toolbox;
  readonly #actions: Actions;
  readonly #scheduler: Scheduler;
  readonly #settings: Settings;

  constructor(
    storage: Storage,
    gemini: Gemini,
    toolbox: Toolbox,
    actions: Actions,
    scheduler: Scheduler,
    settings: Settings,
  ) {
    this.#storage = storage;
    this.#gemini = gemini;
    this.#toolbox = toolbox;
    this.#actions = actions;
    this.#scheduler = scheduler;
    this.#settings = settings;
  }

  async run(
    found: Found,
    actor: Identity,
    requester: Requester,
    options: RunOptions,
  ): Promise<TurnState> {
    const started = Date.now();
    const { id, data: before } = found.session;
    const log = withFields(requester.log, {
      session: id,
      turn: before.openTurn ?? before.nextSequence,
      model: this.#gemini.model,
    });
    const hold = this.#hold(found, actorIn(before, actor), log);
    const { writer } = hold;
    const openings = this.#begin(hold, found, options, log);

    // A claim that succeeds proves that the log has not grown, so the two can travel together.
    const earlier = this.#storage.entryLog.read(
      found.session,
      before.window.start,
      before.nextSequence,
    );
    earlier.catch(() => {});
    const stored = before.window.start > 0 ? this.#storage.database.summaries.get(id) : undefined;
    const summary = stored?.catch(
      (error: unknown) => void log.warn('A summary was not read', { error }),
    );
    this.#gemini.warmUp();
    const followUp = (): Promise<void> => this.#followUp(found, writer.session, log);

    let history: History | undefined;
    let wayOut: WayOut | undefined;
    try {
      await writer.claim();
      history = new History(writer, [...(await earlier), ...openings]);
      const { trace, feed = new TurnFeed() } = requester;
      const start = { manifests: new Map(), manifestChanges: 0, resumedAt: before.nextSequence };
      const beside = {
        summary: (await summary)?.data,
        readFile: createFileReader(this.#storage.bucket, log),
      };
      const turn: OpenTurn = Object.assign(hold, {
        ...start,
        ...beside,
        history,
        feed,
        log,
        trace,
      });
      const ending = await playTurn(turn, this.#gemini, this.#toolbox, this.#actions, options);
      if (ending) {
        const hasQueue = this.#scheduler.kind !== 'none';
        wayOut = chooseWayOut(turn, ending, { ...requester, ...options, hasQueue });
        endTurn(turn, this.#actions, ending, wayOut);
      }
      tendWindow(writer, history.entries);
    } catch (error) {
      // The turn stays open: the same request takes it up, and any other closes it.
      if (history) countTokens(hold, history.turn);
      await writer.release().then(followUp, followUp);
      // Logged here, a fault names its turn. A job's is for its caller to try again.
      throw requester.hasLeft ? toProblem(error, log) : error;
    }
    await writer.release().finally(followUp);
    if (wayOut?.isDelivered) await this.#scheduler.nudge(log, { kind: 'deliver', id });
    else await this.noteSent({ id, data: writer.session }, history.turn, requester);

    const { window } = writer.session;
    if (window.start > (findUsable((await summary)?.data, writer.session)?.end ?? 0))
      await this.#scheduler.begin(log, { kind: 'summarize', id });

    const { usage, reply } = history.turn;
    const model =
      (usage.steps > 0 && window.isFallbacks && this.#settings.fallbackModel) || this.#gemini.model;
    log.info('Turn finished', {
      model,
      latencyMs: Date.now() - started,
      usage,
      stopped: reply?.stopped,
    });
    await reportTurn(
      this.#settings,
      { identity: hold.actor, sessionId: id, model },
      history.turn,
      log,
    );
    return history.turn;
  }

  /** A summary counts as sent once it is stored and about to be handed on, and not before. */
  async noteSent(
    { id: sessionId, data }: Pick<Found['session'], 'id' | 'data'>,
    { reply }: TurnState,
    { hasLeft, log }: Requester,
  ): Promise<void> {
    const { id } = reply?.confirmation ?? {};
    if (!this.#settings.confirmByText || !id || id !== data.confirmation?.id || hasLeft?.()) return;
    const { database, retentionDays } = this.#storage;
    const part = { owner: data.owner, sessionId, expiresAt: expiryAfter(retentionDays) };
    await database.store.commit([describeSent(database, part, id)]).catch((error: unknown) => {
      log.warn('A summary was not noted as sent, so a typed yes will be asked about again', {
        error,
      });
    });
  }

  #hold(found: Found, actor: Identity, log: Log): Hold {
    const settings = this.#settings;
    const writer = new SessionWriter(this.#storage, found.snapshot, found.session, log);
    const phrases = settings.languages.phrasesFor(actor);
    const cards = new Cards(
      { ...settings, mistypedNotice: phrases.mistypedCard },
      writer,
      found.vault,
    );
    return {
      settings,
      writer,
      cards,
      files: found.files,
      actor,
      phrases,
      memory: new Memory(writer, actor.guest ? undefined : found.user, this.#toolbox.tools, log),
    };
  }

  #begin(hold: Hold, found: Found, { inputs = [], taken }: RunOptions, log: Log): Logged[] {
    const { writer, settings } = hold;
    const [first] = inputs;
    if (!first) return [];
    writer.update({ taken });
    if (first.kind !== 'message' && first.kind !== 'answer') {
      // With no queue the user's message is waiting behind this, and its reply will carry the receipt.
      return beginNewsTurn(hold, this.#toolbox, first, this.#scheduler.kind !== 'none');
    }
    // A queued message was counted when it came.
    if (first.kind === 'message' && !taken) {
      const most = settings.limits.messagesPerMinute;
      writer.change(
        changeSpending(writer.database, writer.session.owner, (spending) =>
          countMessage(spending, most),
        ),
      );
    }
    return beginUsersTurn(hold, this.#actions, inputs as AttendedInput[], found, log);
  }

  /** Sets the timers of all that the turn has left open, whether or not it ended well. */
  async #followUp(
    { snapshot, session }: Found,
    { handOver }: SessionDocument,
    log: Log,
  ): Promise<void> {
    const followed = snapshot.list(this.#storage.database.actions).map(async (id) => {
      const action = await this.#actions.read(new Draft(snapshot), id);
      if (typeof action === 'object') await this.#actions.follow(action, log);
    });
    const isNew =
      handOver && handOver.since >= (session.data.openTurn ?? session.data.nextSequence);
    await Promise.all([
      ...followed,
      isNew && this.#scheduler.nudge(log, { kind: 'tend', id: handOver.itemId }),
    ]);
  }
}
