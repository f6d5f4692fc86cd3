import { maskCards, maskCardsSoFar, writeMask } from '../../cards/mask-cards.js';
import { readAskedFor } from '../../cards/read-asked-for.js';
import { Placeholders, redact, type Redacted } from '../../cards/redact.js';
import { replaceInData, type Sighting } from '../../cards/replace-in-data.js';
import { UNFINISHED_SEALED } from '../../cards/sealed-numbers.js';
import { splitEnvelope, type Envelope } from '../../result/envelope.js';
import type { Tool } from '../../tool/definition/tool.js';
import type { SensitiveKind, ToolManifest } from '../../tool/protocol/manifest.js';
import { cutDepth } from '../../values/json.js';
import { english } from '../phrases/english.js';
import type { VaultDocument } from '../storage/documents.js';
import { readHandOver } from './hand-over.js';
import { KnownIds } from './known-ids.js';
import type { SessionWriter } from './session-writer.js';
import { Vault } from './vault.js';

type FoundNumber = Omit<Sighting, 'isUnderId'>;

/** The agent's options that bear on cards. */
interface CardOptions {
  tools: Tool[];
  /** With `false`, only what a user types is hidden, and only if some tool takes a card or a code. */
  hideCards?: boolean;
  mistypedNotice: string;
}

/** The engine's one way to sensitive values. It sees a turn's input, calls, results and reply. */
export class Cards {
  readonly #taken: SensitiveKind[];
  readonly #hidesAll: boolean;
  readonly #mistypedNotice: string;
  readonly #writer: SessionWriter;
  readonly #vault: Vault;
  readonly #ids: KnownIds;
  /** An earlier message of this batch had a card without its code. */
  #expectsCode = false;

  constructor(
    { tools, hideCards = true, mistypedNotice }: CardOptions,
    writer: SessionWriter,
    stored?: VaultDocument,
  ) {
    this.#taken = tools.flatMap(({ manifest }) => manifest.sensitive);
    this.#hidesAll = hideCards;
    this.#mistypedNotice = mistypedNotice;
    this.#writer = writer;
    this.#vault = new Vault(writer, stored?.values);
    this.#ids = new KnownIds(writer);
  }

  /** A message with placeholders, and what the user must be told of it. */
  hide(typed: string): { text: string; notice?: string } {
    if (!this.#hidesAll && this.#taken.length === 0) return { text: typed };
    const { askedFor } = this.#writer.session;
    const { text, values, mistypedCard } = redact(typed, {
      taken: this.#taken,
      askedFor: this.#expectsCode ? [...askedFor, 'CVV'] : askedFor,
      nextPlaceholder: (kind) => this.#vault.nextPlaceholder(kind),
      ids: this.#ids,
    });
    if (values.length > 0) this.#expectsCode = values.every(({ kind }) => kind === 'CARD');
    this.#hold(values);
    if (!readHandOver(this.#writer.session))
      return { text, notice: mistypedCard ? this.#mistypedNotice : undefined };
    // During a hand-over the agent says nothing, so no reply of its own ends an answered question.
    if (values.some(({ kind }) => kind === 'CVV')) this.#writer.update({ askedFor: [] });
    return { text };
  }

  /** The arguments that the model wrote, with placeholders for valid cards. If it has none, itself. */
  hideInData<T>(data: T): T {
    if (!this.#hidesAll) return data;
    return this.#withCards((writeCard) =>
      replaceInData(data, (number) =>
        this.#isId(number) ? this.#keep(number, number.isUnderId) : writeCard(number.digits),
      ),
    );
  }

  /** The user has not offered a card that a page shows, so it gets no placeholder to pay with. */
  hideInPage<T>(page: T): T {
    if (!this.#hidesAll) return page;
    return replaceInData(page, (number) =>
      this.#isId(number)
        ? this.#keep(number, number.isUnderId)
        : writeMask(number.digits.slice(-4)),
    );
  }

  /**
   * What the tool calls a card is one, in every part of its answer. Its other numbers are sealed,
   * so the page and the next tool get them whole. So is a card in a summary, which is approved whole.
   */
  hideInResult(envelope: Envelope): Envelope {
    if (!this.#hidesAll) return envelope;
    const { numbers } = this.#ids;
    const { forModel, receipt, display } = splitEnvelope(envelope);
    const asks = forModel.status === 'NeedsConfirmation';
    const given = { forModel: asks ? undefined : cutDepth(forModel), display: cutDepth(display) };
    // A card from a prerequisite comes back sealed.
    const whole = numbers.open(given);
    const cards = new Set<string>();
    replaceInData(
      [whole, receipt],
      ({ called, digits }) => void (called === 'card' && cards.add(digits)),
    );

    const replaced = this.#withCards((writeCard) => ({
      ...(replaceInData(whole.forModel, (number) =>
        cards.has(number.digits) ? writeCard(number.digits) : this.#keep(number, number.isUnderId),
      ) as Envelope),
      display: replaceInData(whole.display as Envelope['display'], (number) =>
        cards.has(number.digits) ? writeMask(number.digits) : this.#keep(number),
      ),
    }));
    const hidden = numbers.sealAgain(replaced, numbers.list(given).values());
    this.#ids.noteGiven(hidden);
    const told = receipt && this.hideInText(receipt);
    this.#ids.noteGiven(told);
    return { ...(asks && this.seal(forModel)), ...hidden, receipt: told };
  }

  /** Data that only code will read, with every valid card sealed and none lost. */
  seal<T>(data: T): T {
    return this.#hidesAll ? replaceInData(data, (number) => this.#keep(number)) : data;
  }

  /** Text for the person, with each valid card as "•••• 4242", unless it is known to be an id. */
  hideInText(text: string): string {
    return this.#hidesAll ? maskCards(text, this.#spare) : text;
  }

  /** As much of a stream as is sure to begin `hideInText` of the whole. It only grows. */
  hideSoFar(text: string): string {
    const settled = this.#hidesAll ? maskCardsSoFar(text, this.#spare) : text;
    // The page gets each piece opened, so none may end inside a sealed number.
    return settled.replace(UNFINISHED_SEALED, '');
  }

  /** The values behind a call's placeholders, for a tool that takes them. */
  reveal({ sensitive }: ToolManifest, args: unknown): Record<string, string> | undefined {
    return sensitive.length > 0 ? this.#vault.reveal(sensitive, args) : undefined;
  }

  erase(kinds: SensitiveKind[], args: unknown): void {
    if (kinds.length > 0) this.#vault.erase(kinds, args);
  }

  /** What the model asks for decides how a bare number in the next message is read. */
  noteReply(reply: string, { isNews }: { isNews: boolean }): void {
    // The next message may still answer what was asked before the news.
    const earlier = isNews ? this.#writer.session.askedFor : [];
    // The notice asks for the card again, however it is worded.
    const asked = readAskedFor(reply.replace(this.#mistypedNotice, english.mistypedCard));
    this.#writer.update({ askedFor: [...new Set([...earlier, ...asked])] });
  }

  readonly #spare = (number: FoundNumber): string | undefined =>
    this.#isId(number) ? (this.#keep(number) ?? String(number.written)) : undefined;

  #isId({ called, digits }: FoundNumber): boolean {
    return called ? called === 'id' : this.#ids.recall(digits) !== undefined;
  }

  /** Seals a number, unless the model has read it already or `mayRead` it now. */
  #keep({ digits, written }: FoundNumber, mayRead = false): string | undefined {
    const met = this.#ids.recall(digits) ?? (mayRead ? 'shown' : 'sealed');
    return met === 'sealed' ? this.#ids.numbers.seal(written) : undefined;
  }

  #withCards<T>(hide: (writeCard: (digits: string) => string) => T): T {
    const placeholders = new Placeholders((kind) => this.#vault.nextPlaceholder(kind));
    const hidden = hide((digits) => placeholders.write('CARD', digits));
    this.#hold(placeholders.values);
    return hidden;
  }

  #hold(values: Redacted['values']): void {
    this.#vault.hold(values.filter(({ kind }) => this.#taken.includes(kind)));
  }
}
