import type { Identity } from '../../auth/identity.js';
import { withFields, type Log } from '../../http/log.js';
import type { Awaitable } from '../../tool/definition/tool-definition.js';
import { logDecision, type RuleDecision } from '../../tool/protocol/decision.js';
import type { ToolManifest } from '../../tool/protocol/manifest.js';
import type { ToolPlan } from '../../tool/protocol/protocol.js';
import type { SendScope } from '../../toolbox/send-call.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { EARLY_MS, nextSlot } from '../schedule/job.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { Snapshot, type Change, type Draft, type Ledger } from '../storage/draft.js';
import { cannotOpen, sessionBusy } from '../storage/problems.js';
import { seal, unsealJson } from '../storage/seal.js';
import { NEVER, type ActionDocument } from '../storage/waiting-documents.js';
import { findDueAt, type Action, type ActionEvent, type Advance, type EventOf } from './action.js';
import { advance } from './advance.js';
import { maskSteps, updateAudit } from './audit-view.js';
import { findLocked, judgeRules, updateHolds } from './holds.js';
import { updateInbox } from './inbox-view.js';
import { perform } from './perform.js';
import { findCallInItem, readOpenCall } from './upgrade.js';

/** Whoever moves an action, with what the action never stores. */
export interface Attendant {
  claims?: Identity['claims'];
  reveal(manifest: ToolManifest, action: Action): Awaitable<Record<string, string> | undefined>;
  /** Adds the rules that need the conversation to a plan. */
  judge?(manifest: ToolManifest, action: Action, plan: ToolPlan): Promise<ToolPlan>;
}

export type MoveScope = SendScope & { attendant?: Attendant };

/** The one driver of actions, for turns, staff, wakeups, timers and the sweep alike. */
export class Actions {
  readonly #database: Database;
  readonly #toolbox: Toolbox;
  readonly #scheduler: Scheduler;
  readonly #settings: Settings;

  constructor(database: Database, toolbox: Toolbox, scheduler: Scheduler, settings: Settings) {
    this.#database = database;
    this.#toolbox = toolbox;
    this.#scheduler = scheduler;
    this.#settings = settings;
  }

  /** Applies an event, and then performs effects until the action is at rest. */
  async move(
    ledger: Ledger,
    id: string,
    first: ActionEvent,
    scope: MoveScope,
  ): Promise<Action | undefined> {
    for (let event = first; ;) {
      const own = this.change(id, event);
      // A step's result and the next step's start go out in one commit, as a turn's changes do anyway.
      const change = ledger instanceof Snapshot ? this.#goingOn(id, own) : own;
      const isEvidence = event.type === 'answer' || event.type === 'found';
      // Stored first, an attempt is found by whoever comes after this instance.
      const moved = await (event.type === 'go'
        ? ledger.commit(change)
        : ledger.stage(change, { isEvidence }));
      if (moved === 'sealed') throw cannotOpen(scope.log, 'An action');
      if (!moved) return undefined;
      const { action, effect, before, decisions = [] } = moved;
      const log = withFields(scope.log, { tool: action.name, session: action.sessionId });
      for (const decision of decisions) logDecision(log, decision);
      if (action.stage === 'stuck' && before.stage !== 'stuck') {
        log.error('An action is stuck, and waits for a person', {
          reason: action.stuck,
          steps: maskSteps(action, this.#settings),
          item: action.itemId,
        });
      }
      if (!effect) return action;
      event = await perform(effect, action, this.#toolbox, this.#settings, { ...scope, log });
    }
  }

  /** An event's part of a commit. Its effect is left to whoever moves the action next. */
  change(
    id: string,
    given: ActionEvent,
  ): Change<(Advance & { before: Action; decisions?: RuleDecision[] }) | 'sealed' | undefined> {
    const now = Date.now();
    return async (draft) => {
      const before = await this.read(draft, id);
      if (!before || before === 'sealed') return before;
      const event = given.type === 'go' ? await this.#judge(draft, before, given, now) : given;
      const { action, effect } = advance(before, event, now);
      if (action !== before) await this.#save(draft, { before, after: action, event });
      return {
        action,
        effect,
        before,
        decisions: event.type === 'go' ? event.decisions : undefined,
      };
    };
  }

  open(action: Action): Change {
    return async (draft) => {
      if (!draft.guess(this.#database.actions, action.id))
        await this.#save(draft, { after: action });
    };
  }

  /** Fails the commit of a turn that stalled for so long that a job has sent the action again. */
  requireNoNewAttempt({ id, attempts }: Action): Change {
    return async (draft) => {
      const stored = await this.read(draft, id);
      if (typeof stored === 'object' && stored.attempts > attempts) throw sessionBusy();
    };
  }

  async read(draft: Draft, id: string): Promise<Action | 'sealed' | undefined> {
    const document = await draft.read(this.#database.actions, id);
    if (!document) return findCallInItem(this.#database, this.#toolbox, id);
    if (document.openCall) return readOpenCall(this.#database, this.#toolbox, id, document);
    return unsealJson<Action>(['action', id], document.sealed) ?? 'sealed';
  }

  /** Sets the timers of an action as it is stored. */
  async follow(action: Action, log: Log): Promise<void> {
    const { id, stage, itemId } = action;
    const dueAt = findDueAt(action);
    const isDue = stage !== 'told' && dueAt < +NEVER;
    await Promise.all([
      isDue &&
        this.#scheduler.nudge(
          log,
          { kind: 'look', id },
          dueAt > Date.now() + EARLY_MS ? dueAt : nextSlot(),
        ),
      itemId && this.#scheduler.nudge(log, { kind: 'tend', id: itemId }),
    ]);
  }

  #goingOn(id: string, change: ReturnType<Actions['change']>): typeof change {
    return async (draft) => {
      const moved = await change(draft);
      const goesOn =
        typeof moved === 'object' && moved.effect?.kind === 'go' && !moved.effect.afterMs;
      return goesOn ? this.change(id, { type: 'go' })(draft) : moved;
    };
  }

  async #judge(draft: Draft, action: Action, go: EventOf<'go'>, now: number): Promise<ActionEvent> {
    if (action.journal) return go;
    const event = { ...go, ...(await judgeRules(draft, this.#database, action)) };
    const tried = advance(action, event, now);
    if (tried.effect?.kind !== 'send') return event;
    const lockedUntil = await findLocked(draft, this.#database, tried.action, Boolean(go.waitedMs));
    return lockedUntil ? { ...event, obstacle: { lockedUntil } } : event;
  }

  /** With all that follows from an action, so that none of it has a life of its own. */
  async #save(
    draft: Draft,
    moved: { before?: Action; after: Action; event?: ActionEvent },
  ): Promise<void> {
    const { before, after } = moved;
    const { id, owner, sessionId, nonce, stage } = after;
    const describe = (): ActionDocument => {
      const sealed = seal(['action', id], JSON.stringify(after));
      return { owner, sessionId, nonce, dueAt: new Date(findDueAt(after)), sealed };
    };
    draft.put(this.#database.actions, id, stage === 'told' ? undefined : describe());
    await updateHolds(draft, this.#database, before, after);
    await updateInbox(draft, this.#database, this.#settings, moved);
    updateAudit(draft, this.#database, this.#settings, before, after);
  }
}
