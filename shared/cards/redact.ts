import { nameBrand } from '../tool/fields/card-digits.js';
import type { SensitiveKind } from '../tool/protocol/manifest.js';
import { findCards } from './find-cards.js';
import { findCodes } from './find-codes.js';
import { byStart, foldText, replaceSpans } from './fold-text.js';
import { CARD_NAME, CODE_NAME } from './names.js';
import type { AskedFor } from './read-asked-for.js';
import { setIdsApart, type IdKeeper } from './set-ids-apart.js';

const MISTYPED_CARD = '<INVALID_CARD>';

export interface RedactOptions {
  /** The kinds that some tool takes. Without them, only what is surely a card is hidden. */
  taken: SensitiveKind[];
  /** The kinds that the agent's last reply asked for. */
  askedFor: AskedFor[];
  nextPlaceholder(kind: SensitiveKind): string;
  /** The way to keep a number that is called something else. Without it, each is taken for a card. */
  ids?: IdKeeper;
}

export interface Redacted {
  text: string;
  values: { kind: SensitiveKind; placeholder: string; value: string }[];
  /** A number that was asked for or named as a card is not a valid one. */
  mistypedCard: boolean;
}

/** Puts placeholders where a message has card numbers and security codes. */
export function redact(text: string, options: RedactOptions): Redacted {
  const { taken, askedFor } = options;
  const { plain, locate } = foldText(text);
  const asked = askedFor.includes('CARD');
  const found = findCards(plain, { asked, typed: true }).filter(
    ({ valid }) => valid || taken.includes('CARD'),
  );
  const { cards, ids } = setIdsApart(plain, found, askedFor, options.ids);
  // "The security code is 4821" then answers the question, unless the message speaks of a card.
  const isOneTime =
    askedFor.includes('ONE_TIME_CODE') && !CODE_NAME.test(plain) && !CARD_NAME.test(plain);
  const seekCodes = cards.length > 0 || (taken.includes('CVV') && !isOneTime);
  const withoutIds = replaceSpans(plain, ids, ({ start, end }) => 'x'.repeat(end - start));
  const codes = seekCodes ? findCodes(withoutIds, cards, askedFor) : [];

  const placeholders = new Placeholders((kind) => options.nextPlaceholder(kind));
  const spans = [...cards, ...codes, ...ids.filter(({ written }) => written)].sort(byStart);
  const redacted = replaceSpans(text, spans.map(locate), (span) => {
    if (!('digits' in span)) return options.ids?.seal(span.written ?? '') ?? '';
    if (!('valid' in span)) return placeholders.write('CVV', span.digits);
    return span.valid ? placeholders.write('CARD', span.digits) : MISTYPED_CARD;
  });
  const mistyped = cards.some(({ valid, label }) => !valid && !label.startsWith('other'));
  return {
    text: redacted,
    values: placeholders.values,
    mistypedCard: mistyped && (asked || CARD_NAME.test(plain) || CODE_NAME.test(plain)),
  };
}

/** The placeholders of one message or result. A value that comes twice has one. */
export class Placeholders {
  readonly #next: RedactOptions['nextPlaceholder'];
  readonly #byValue = new Map<string, Redacted['values'][number]>();

  constructor(next: RedactOptions['nextPlaceholder']) {
    this.#next = next;
  }

  get values(): Redacted['values'] {
    return [...this.#byValue.values()];
  }

  write(kind: SensitiveKind, value: string): string {
    const placeholder = this.#byValue.get(value)?.placeholder ?? this.#next(kind);
    this.#byValue.set(value, { kind, value, placeholder });
    if (kind === 'CVV') return placeholder;
    return `${placeholder} (${nameBrand(value)} ending ${value.slice(-4)})`;
  }
}
