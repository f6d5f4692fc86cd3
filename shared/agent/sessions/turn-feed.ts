import type { Receipt, TurnEvent } from '../../api/agent-api.js';
import { callId, type CallRef } from '../actions/action.js';
import type { CallState, TurnState } from '../conversation/conversation.js';
import { allReceipts, PARAGRAPH_BREAK } from '../conversation/views.js';
import type { Numbers } from '../storage/numbers.js';

export const FOR_END_USERS: TurnEvent['type'][] = ['text', 'receipt', 'confirmation'];

/** Tells a caller that streams what happens, so that its `text` events add up to the reply. */
export class TurnFeed {
  readonly #send: ((event: TurnEvent) => void) | undefined;
  readonly #sentReceipts = new Set<string>();
  readonly #begunAt = new Map<string, number>();
  #numbers: Numbers | undefined;
  #sentParagraphs = 0;
  #sentText = false;
  /** What has been sent of a paragraph that the log does not hold yet. */
  #draft = '';

  constructor(send?: (event: TurnEvent) => void) {
    this.#send = send;
  }

  get streams(): boolean {
    return this.#send !== undefined;
  }

  showWith(numbers: Numbers): void {
    this.#numbers = numbers;
  }

  emit(event: TurnEvent): void {
    const isForUser = FOR_END_USERS.includes(event.type);
    this.#send?.((isForUser && this.#numbers?.show(event)) || event);
  }

  /** A call that is planned and then sent begins once. */
  beginCall({ name, args, ...call }: CallState): void {
    const id = callId(call);
    if (this.#begunAt.has(id)) return;
    this.#begunAt.set(id, Date.now());
    this.emit({ type: 'call', id, name, args });
  }

  measureCall(call: CallRef): number {
    const now = Date.now();
    return now - (this.#begunAt.get(callId(call)) ?? now);
  }

  /** For words that must be checked first: they are told once they are in the log. */
  withoutPreviews(): Pick<TurnFeed, 'streams' | 'beginDraft' | 'preview' | 'emit'> {
    return { streams: false, beginDraft() {}, preview() {}, emit: (event) => this.emit(event) };
  }

  beginDraft(): void {
    this.#draft = '';
  }

  preview(text: string): void {
    const separator = this.#sentText && this.#draft === '' ? PARAGRAPH_BREAK : '';
    this.#draft += text;
    this.#sentText = true;
    this.emit({ type: 'text', text: separator + text });
  }

  /** Before the commit, a summary could not yet be approved, and only `done` is sure to stay true. */
  follow(turn: TurnState): void {
    if (turn.reply) return;
    this.#tell(turn.said);
    this.#sendReceipts(turn.receipts.filter(({ status }) => status === 'done'));
  }

  /** For a turn that is committed. */
  conclude(turn: TurnState): void {
    this.#sendReceipts(allReceipts(turn));
    this.#tell(turn.said);
    if (turn.reply?.confirmation) this.emit({ type: 'confirmation', ...turn.reply.confirmation });
  }

  #tell(said: string[]): void {
    const news = said.slice(this.#sentParagraphs).join(PARAGRAPH_BREAK);
    if (news === '') return;
    if (!news.startsWith(this.#draft)) this.beginDraft();
    const rest = news.slice(this.#draft.length);
    if (rest !== '') this.preview(rest);
    this.#sentParagraphs = said.length;
    this.beginDraft();
  }

  #sendReceipts(receipts: Receipt[]): void {
    for (const receipt of receipts) {
      const key = `${receipt.id} ${receipt.status}`;
      if (!this.#sentReceipts.has(key)) this.emit({ type: 'receipt', ...receipt });
      this.#sentReceipts.add(key);
    }
  }
}
