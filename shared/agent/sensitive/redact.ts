import { findBrand } from '../../tool/fields/card-digits.js';
import type { SensitiveKind } from '../../tool/manifest.js';
import { findCards } from './find-cards.js';
import { CODE_NAME, findCodes } from './find-codes.js';
import { foldText, replaceSpans } from './split-numbers.js';

const MISTYPED_CARD = '<INVALID_CARD>';
const ASKS_FOR_CARD =
  /card('s)? (number|details|info)|(another|different|new|which|what) card|(number (on|of)|rest of) (the|your) card/;

export interface RedactOptions {
  /** The kinds that some tool takes. Without them, only what is surely a card is hidden. */
  taken: SensitiveKind[];
  /** The kinds that the agent's last reply asked for. */
  askedFor: SensitiveKind[];
  nextPlaceholder(kind: SensitiveKind): string;
}

export interface Redacted {
  text: string;
  values: { kind: SensitiveKind; placeholder: string; value: string }[];
  mistypedCard: boolean;
}

/** Puts placeholders where a message has card numbers and security codes. */
export function redact(text: string, options: RedactOptions): Redacted {
  const { taken, askedFor } = options;
  const folded = foldText(text);
  const cards = findCards(folded, askedFor.includes('CARD')).filter(
    ({ valid }) => valid || taken.includes('CARD'),
  );
  const withoutCards = replaceSpans(folded, cards, ({ start, end }) => ' '.repeat(end - start));
  const codes =
    cards.length > 0 || taken.includes('CVV')
      ? findCodes(withoutCards, {
          cards,
          expected: askedFor.includes('CVV'),
        })
      : [];

  const values = new Map<string, Redacted['values'][number]>();
  function placeholderFor(kind: SensitiveKind, value: string): string {
    const known = values.get(value) ?? { kind, value, placeholder: options.nextPlaceholder(kind) };
    values.set(value, known);
    return known.placeholder;
  }
  const found = [...cards, ...codes].sort((first, second) => first.start - second.start);
  const redacted = replaceSpans(text, found, (span) => {
    const { digits } = span;
    if (!('valid' in span)) return placeholderFor('CVV', digits);
    if (!span.valid) return MISTYPED_CARD;
    return `${placeholderFor('CARD', digits)} (${findBrand(digits) ?? 'Card'} ending ${digits.slice(-4)})`;
  });
  return {
    text: redacted,
    values: [...values.values()],
    mistypedCard: cards.some(({ valid }) => !valid),
  };
}

/** What a reply speaks of, which decides how a bare number in the next message is read. */
export function readAskedFor(reply: string): SensitiveKind[] {
  const folded = foldText(reply);
  return [
    ...(ASKS_FOR_CARD.test(folded) ? (['CARD'] as const) : []),
    ...(CODE_NAME.test(folded) ? (['CVV'] as const) : []),
  ];
}
