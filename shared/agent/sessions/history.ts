import type { Conversation, TurnState } from '../conversation/conversation.js';
import type { Entry, Logged } from '../conversation/entry.js';
import { emptyTurn, fold } from '../conversation/fold.js';
import type { SessionWriter } from './session-writer.js';

/** The log of a session whose lease is held, from the model's window on. */
export class History {
  readonly #writer: Pick<SessionWriter, 'append'>;
  readonly #entries: Logged[];
  #folded: Conversation | undefined;

  constructor(writer: Pick<SessionWriter, 'append'>, entries: Logged[]) {
    this.#writer = writer;
    this.#entries = entries;
  }

  get entries(): readonly Logged[] {
    return this.#entries;
  }

  get conversation(): Conversation {
    return (this.#folded ??= fold(this.#entries));
  }

  get turn(): TurnState {
    // An open turn's entries can expire before its session does.
    return this.conversation.turns.at(-1) ?? emptyTurn(0);
  }

  add(entry: Entry): void {
    this.#entries.push(this.#writer.append(entry));
    this.#folded = undefined;
  }
}
