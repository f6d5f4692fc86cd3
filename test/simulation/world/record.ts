// What the actors saw and did in one run. The checks read this. Times are the world's own.
import { isConfirmationOf, keyOfReceipt } from './insides.js';

/** All that was seen of one idempotency key. */
export class Action {
  /** The visit of each request to run it. See `tool-link.ts`. */
  attempts = [];
  /** Each thing that the provider did for it. See `provider.ts`. */
  effects = [];
  /** The visit of each request to run one of its steps or undos. */
  orders = [];
  /** Each undo that the provider made. Its `effects` are then its steps. */
  undos = [];
  /** Its tool's steps, as its handler last saw them. */
  steps?;
  /** For each success of its handler, the names of the steps that belong to it. */
  wholes: string[][] = [];
  /** The references of the steps and undos of which the provider has turned an attempt down. */
  refused = new Set<string>();
  /** Whether its handler fails after its steps, and after how many it always throws. */
  isRefused?: boolean;
  breaksAt?: number | false;
  /** Its tool hid its steps in a helper. */
  hasHelper?: boolean;
  /** How often its handler threw. */
  throws = 0;
  /** When the agent stored that it is partly done. */
  partlyDoneAt: number[] = [];
  /** Each that was sent to the user: `{ id, summary, sentAt }`. */
  confirmations = [];
  /** Each that was sent to the user, with its `at`. */
  receipts = [];
  /** Its items in the inbox, each with its `raisedAt` and the `answers` of staff. */
  items = [];
  wakeups = 0;
  /** When the user first heard that it was withdrawn. */
  withdrawnAt?: number;
  ticket = '';
  chat;

  constructor(
    readonly key: string,
    readonly clock,
  ) {}

  /** The effects that have taken place, or still may. */
  get standing() {
    return this.effects.filter((effect) => this.stands(effect));
  }

  stands(effect, at = this.clock.now) {
    return this.standsUnlessReversed(effect, at) && !(effect.reversedAt <= at);
  }

  standsUnlessReversed(effect, at = this.clock.now) {
    return !effect.fails && !this.#isUndone(effect, at);
  }

  /** Nobody knows of a reversal until a watch has asked the provider. */
  seemsToStand(effect, at: number) {
    return effect.seenReversedAt <= at
      ? this.stands(effect, at)
      : this.standsUnlessReversed(effect, at);
  }

  /** Whether these effects are all that it takes. */
  isWhole(effects) {
    if (!this.steps) return effects.length > 0;
    const names = effects
      .map(({ step }) => step.name)
      .sort()
      .join();
    return this.wholes.some((whole) => whole.toSorted().join() === names);
  }

  #isUndone({ reference }, at: number) {
    return this.undos.some((undo) => undo.undoes === reference && !undo.fails && undo.endsAt <= at);
  }

  toString() {
    return `#${this.key.slice(0, 4)}`;
  }
}

export class RunRecord {
  actions: Action[] = [];
  /** Each session, from its opening to its deletion. See `user.ts`. */
  chats = [];
  /** By id: `{ name, amount, account, step, told, toldForGood }`. */
  modelCalls = new Map();
  refusedHistories: string[] = [];
  /** `{ isForged, wasTaken }` */
  wakeups = [];
  logs: string[] = [];
  /** The faults that were met. */
  struck = new Set<string>();
  /** The visit of the last step or undo that was sent. */
  lastOrder;
  skewMs = 0;
  budgetMs = 0;
  calmFrom = Infinity;
  /** The tools that a deploy has changed or removed. */
  redeployed = new Set<string>();
  /** What was read back once all had come to rest: `{ at, inbox, audit, leftovers, farewell }`. */
  end;

  constructor(readonly clock) {}

  actionOf(key: string) {
    const known = this.actions.find((action) => action.key === key);
    return known ?? this.actions[this.actions.push(new Action(key, this.clock)) - 1];
  }

  actionOfReceipt(chat, receipt) {
    return this.actionOf(keyOfReceipt(chat, receipt));
  }

  chatOf(sessionId: string) {
    return this.chats.findLast((chat) => chat.sessionId === sessionId);
  }

  /** For a turn or a delivery that leaves the agent, whether or not it arrives. */
  noteSent(chat, { receipts = [], confirmation }) {
    const at = this.clock.now;
    for (const one of receipts) this.actionOfReceipt(chat, one).receipts.push({ ...one, at });
    const asked = this.actions.find(({ ticket }) =>
      isConfirmationOf(ticket, confirmation?.id ?? '-'),
    );
    asked?.confirmations.push({ sentAt: at, ...confirmation });
  }
}
