// What the actors saw and did in one run. The checks read this. Times are the world's own.
import { isConfirmationOf, keyOfReceipt } from './insides.js';

/** All that was seen of one idempotency key. */
export class Action {
  /** The visit of each request to run it. See `tool-link.ts`. */
  attempts = [];
  /** Each thing that the provider did for it. See `provider.ts`. */
  effects = [];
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

  constructor(readonly key: string) {}

  /** The effects that have taken place, or still may. */
  get standing() {
    return this.effects.filter(({ fails }) => !fails);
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
    return known ?? this.actions[this.actions.push(new Action(key)) - 1];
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
