import type { FoundCard } from './find-cards.js';
import { overlaps, type Span } from './fold-text.js';
import { readCalled } from './ids.js';
import { CARD_NAME, CODE_NAME, SHARED_CODE_NAME } from './names.js';
import type { AskedFor } from './read-asked-for.js';
import { MOST_DIGITS, splitRuns, type Run } from './split-runs.js';

const EXPIRY = /(?<![\d/])(0?[1-9]|1[0-2]) ?\/ ?(20)?[2-4]\d(?!\/?\d)/;

export interface IdKeeper {
  /** How the model has met these digits before, other than as a card. */
  recall(digits: string): 'shown' | 'sealed' | undefined;
  seal(written: string): string;
}

/** A number that looks like a card and is said to be none. */
interface FoundId extends Span {
  /** As a tool will get it, if it must be hidden all the same. */
  written?: string;
}

/** Which of the numbers that were typed as cards are, by all that was said, something else. */
export function setIdsApart(
  plain: string,
  found: FoundCard[],
  askedFor: AskedFor[],
  known: IdKeeper | undefined,
): { cards: FoundCard[]; ids: FoundId[] } {
  if (!known || found.length === 0) return { cards: found, ids: [] };
  const [cards, ids]: [FoundCard[], FoundId[]] = [[], []];
  const runs = splitRuns(plain);
  const isAnswer = askedFor.includes('ID') && found.length === 1 && !speaksOfCard(plain);
  let place = 0;
  for (const [index, card] of found.entries()) {
    while ((runs[place]?.end ?? Infinity) <= card.start) place += 1;
    const span = widen(plain, card, runs[place] as Run);
    const text = plain.slice(span.start, span.end);
    const digits = text.replace(/\D/g, '');
    const called = readCalled(plain, span);
    const met =
      called === 'card' || (!called && card.label === 'asked') ? undefined : known.recall(digits);
    const isAlone = [found[index - 1], found[index + 1]].every(
      (other) => !other || !overlaps(other, span),
    );
    if (called === 'card' || !(called || met || isAnswer) || !isAlone) cards.push(card);
    else if (met === 'shown' || (called && !met && !card.valid && digits.length <= MOST_DIGITS))
      ids.push(span);
    // The model cannot tidy what it does not see. Dashes are often part of an id, and spaces seldom.
    else ids.push({ ...span, written: /^\d+(-\d+)*$/.test(text) ? text : digits });
  }
  return { cards, ids };
}

/** An expiry is known by its form, since the word before it may be in any language. */
function speaksOfCard(plain: string): boolean {
  return [CARD_NAME, CODE_NAME, SHARED_CODE_NAME, EXPIRY].some((sign) => sign.test(plain));
}

/** An id may be longer than the card that it holds: in its last group, or by further groups alike. */
function widen(plain: string, card: Span, { groups, start, end: runEnd }: Run): Span {
  const isKey =
    groups.length > 5 &&
    groups.length <= 12 &&
    groups.slice(1).every(({ digits, gap }) => digits.length === 4 && gap === groups[1]?.gap);
  if (isKey) return { start, end: runEnd };
  let { end } = card;
  while (/\d/.test(plain.charAt(end))) end += 1;
  return { start: card.start, end };
}
