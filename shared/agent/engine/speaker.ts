import type { StopReason, Usage } from '../api.js';
import { effectOf, type Effect } from '../calls/effects.js';
import type { Manifests } from '../calls/order-calls.js';
import type { CallState } from '../conversation/conversation.js';
import type { ReplyEntry } from '../conversation/entry.js';
import type { Journal } from '../conversation/journal.js';
import { allReceipts, PARAGRAPH_BREAK } from '../conversation/views.js';
import type { ModelAsker } from '../model/model-asker.js';
import { addUsage, NO_USAGE } from '../model/usage.js';
import type { Cards } from '../sensitive/cards.js';
import { randomId } from '../sessions/ids.js';
import type { SessionWriter } from '../sessions/session-writer.js';
import { writeNotice } from './notices.js';

const MOST_CARRIED_RECEIPTS = 20;

type Ending = Omit<ReplyEntry, 'kind' | 'usage' | 'carried'>;

interface Parts {
  journal: Journal;
  writer: Pick<SessionWriter, 'session' | 'update'>;
  model: ModelAsker;
  cards: Pick<Cards, 'noteReply'>;
  manifests: Manifests;
  confirmationSeconds: number;
}

/** Performs the moves in which the agent speaks: with the model's words, a summary or a notice. */
export class Speaker {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async askModel(textOnly: boolean): Promise<void> {
    const { journal, writer, model, cards } = this.#parts;
    const { window: before, nextSequence } = writer.session;
    const { exchanges } = journal.conversation;
    const question = { exchanges, window: before, nextSequence, textOnly };
    const { outcome, window, usage } = await model.ask(question);
    writer.update({ window });
    const cutShort = textOnly || undefined;

    if ('problem' in outcome) {
      // After a side effect the caller must hear what was done, and not only of the failure.
      if (this.#effects().length > 0) return this.#stop('model_unavailable', { cutShort }, usage);
      if (usage.steps > 0) journal.add({ kind: 'usage', usage });
      throw outcome.problem;
    }
    if ('stopped' in outcome) return this.#stop(outcome.stopped, { cutShort }, usage);
    const { parts, text, tools } = outcome;
    if (tools.length > 0) return journal.add({ kind: 'step', parts, text, tools, usage });
    this.#end({ text, parts, cutShort }, usage);
    cards.noteReply(journal.turn.said.join(PARAGRAPH_BREAK));
  }

  askPerson({ step, index }: CallState, summary: string): void {
    const { writer, confirmationSeconds } = this.#parts;
    const confirmation = { id: randomId(), summary };
    const expiresAt = new Date(Date.now() + confirmationSeconds * 1000);
    writer.update({
      confirmation: { ...confirmation, step, index, expiresAt, answerableByText: true },
    });
    this.#end({ text: summary, confirmation }, NO_USAGE);
  }

  close(): void {
    this.#stop('interrupted', { unsent: true }, NO_USAGE);
  }

  #stop(stopped: StopReason, flags: Partial<Ending>, spent: Usage): void {
    this.#end({ text: writeNotice(stopped, this.#effects()), stopped, ...flags }, spent);
  }

  #end(ending: Ending, spent: Usage): void {
    const { journal, writer } = this.#parts;
    const previous = journal.conversation.turns.at(-2);
    const untold = previous?.reply?.unsent ? allReceipts(previous) : [];
    const carried = untold.length > 0 ? untold.slice(-MOST_CARRIED_RECEIPTS) : undefined;
    journal.add({ kind: 'reply', ...ending, usage: addUsage(journal.turn.usage, spent), carried });
    writer.update({ openTurn: null });
  }

  #effects(): Effect[] {
    const { journal, manifests } = this.#parts;
    return journal.turn.results.flatMap((outcome) => effectOf(outcome, manifests) ?? []);
  }
}
