import { maskCards, maskCardsSoFar, writeMask } from '../../cards/mask-cards.js';
import { readAskedFor } from '../../cards/read-asked-for.js';
import { Placeholders, redact, type Redacted } from '../../cards/redact.js';
import { replaceInData } from '../../cards/replace-in-data.js';
import { splitEnvelope, type Display, type Envelope } from '../../result/envelope.js';
import type { SensitiveKind, ToolManifest } from '../../tool/manifest/manifest.js';
import type { Tool } from '../../tool/tool.js';
import { cutDepth } from '../../values/json.js';
import { english } from '../phrases/english.js';
import type { VaultDocument } from '../storage/documents.js';
import { readHandOver } from './hand-over.js';
import type { SessionWriter } from './session-writer.js';
import { Vault } from './vault.js';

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
  }

  /** A message with placeholders, and what the user must be told of it. */
  hide(typed: string): { text: string; notice?: string } {
    if (!this.#hidesAll && this.#taken.length === 0) return { text: typed };
    const { askedFor } = this.#writer.session;
    const { text, values, mistypedCard } = redact(typed, {
      taken: this.#taken,
      askedFor: this.#expectsCode ? [...askedFor, 'CVV'] : askedFor,
      nextPlaceholder: (kind) => this.#vault.nextPlaceholder(kind),
    });
    if (values.length > 0) this.#expectsCode = values.every(({ kind }) => kind === 'CARD');
    this.#hold(values);
    if (!readHandOver(this.#writer.session))
      return { text, notice: mistypedCard ? this.#mistypedNotice : undefined };
    // During a hand-over the agent says nothing, so no reply of its own ends an answered question.
    if (values.some(({ kind }) => kind === 'CVV')) this.#writer.update({ askedFor: [] });
    return { text };
  }

  /** A result or a call's arguments, with placeholders for valid cards. If it has none, itself. */
  hideInData<T>(data: T): T {
    if (!this.#hidesAll) return data;
    const placeholders = new Placeholders((kind) => this.#vault.nextPlaceholder(kind));
    const hidden = replaceInData(data, (digits) => placeholders.write('CARD', digits));
    this.#hold(placeholders.values);
    return hidden as T;
  }

  /** A summary stays as it is, since the tool compares it with what the person approved. */
  hideInResult(envelope: Envelope): Envelope {
    const { forModel, receipt, display } = splitEnvelope(envelope);
    return {
      ...(forModel.status === 'NeedsConfirmation'
        ? forModel
        : this.hideInData(cutDepth(forModel) as Envelope)),
      receipt: receipt && this.hideInText(receipt),
      display: this.#hidesAll ? (replaceInData(cutDepth(display), writeMask) as Display) : display,
    };
  }

  /** Text for the person, with each valid card as "•••• 4242". */
  hideInText(text: string): string {
    return this.#hidesAll ? maskCards(text) : text;
  }

  /** As much of a stream as is sure to begin `hideInText` of the whole. It only grows. */
  hideSoFar(text: string): string {
    return this.#hidesAll ? maskCardsSoFar(text) : text;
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

  #hold(values: Redacted['values']): void {
    this.#vault.hold(values.filter(({ kind }) => this.#taken.includes(kind)));
  }
}
