import { readAskedFor } from '../../shared/cards/read-asked-for.js';
import { redact, type Redacted } from '../../shared/cards/redact.js';
import { createRandom } from '../fuzz/random.js';
import { brands, drawDigits, withLuhnDigit } from './digits.js';
import { listOtherKinds, namingSentences, silentSentences } from './other-kinds.js';
import { cardSentences, drawCard, waysToType } from './typed-cards.js';

export interface OtherCount {
  name: string;
  all: number;
  changed: number;
  /** Those that `canBeTold` from a card. */
  distinct: number;
  /** The messages among those that were changed. */
  mistakes: string[];
}

export interface CardCount {
  name: string;
  all: number;
  /** The messages in which more than the last four digits stayed. */
  missed: string[];
  /** Those that were hidden, but not held as the number that was typed. */
  misread: string[];
}

const SEALED = '<SEALED>';

/** Every second message answers a request for the card. */
function send(message: string, asked: boolean, question = 'What is your card number?'): Redacted {
  return redact(message, {
    taken: ['CARD', 'CVV'],
    askedFor: readAskedFor(asked ? question : 'How can I help?'),
    nextPlaceholder: (kind) => `<${kind}_1>`,
    ids: { recall: () => undefined, seal: () => SEALED },
  });
}

/**
 * A number with no checksum or form of its own cannot be told from a card when it:
 * 1. is written as cards are, in a major issuer's range, with 16 digits or within one of
 *    that issuer's usual length;
 * 2. has 13 to 19 digits that pass the Luhn check, and is in some issuer's range or in fours;
 * 3. holds a valid number of some issuer, from its start or from the start of a group; or
 * 4. answers a request for the card, and nothing says what it is.
 */
export function canBeTold(number: string, answersUnnamed: boolean): boolean {
  const groups = number.split(/\D+/);
  const digits = groups.join('');
  const isValid = (text: string) => withLuhnDigit(text.slice(0, -1)) === text;
  const issuersOf = (text: string) =>
    Object.values(brands).filter(({ prefixes }) => prefixes.some((each) => text.startsWith(each)));
  const inFours = /^(\d{4} ){3,4}\d{1,4}$/.test(number);

  const isCardLength = (lengths: number[]) =>
    Math.abs(lengths[0]! - digits.length) <= 1 || (digits.length === 16 && lengths.includes(16));
  const cardShaped =
    (inFours || groups.length === 1) &&
    issuersOf(digits).some(({ major, lengths }) => major && isCardLength(lengths));
  const passes =
    /^\d{13,19}$/.test(digits) && isValid(digits) && (inFours || issuersOf(digits).length > 0);
  const holdsCard = groups.some((_, index) => {
    const rest = groups.slice(index).join('');
    const endsOfGroups = groups.map((_, last) => groups.slice(index, last + 1).join('').length);
    return issuersOf(rest)
      .flatMap(({ lengths }) => lengths)
      .filter((length) => endsOfGroups.includes(length) || groups.length === 1)
      .some((length) => length <= rest.length && isValid(rest.slice(0, length)));
  });
  return !(cardShaped || passes || holdsCard || (answersUnnamed && digits.length > 4));
}

export function measureOtherNumbers(seed: number, each: number): OtherCount[] {
  const random = createRandom(seed);
  return listOtherKinds(random).map(({ name, nouns, draw, ownShape }) => {
    const count: OtherCount = { name, all: each, changed: 0, distinct: 0, mistakes: [] };
    for (let round = 0; round < each; round += 1) {
      const [number, asked, named] = [draw(), round % 2 === 1, random.below(3) > 0];
      const message = named
        ? random.pick(namingSentences)(random.pick(nouns), number)
        : random.pick(silentSentences)(number);
      const { text } = send(message, asked);
      // A sealed number reaches the tool and the page, so nothing is lost.
      const changed = text !== message && !(text.includes(SEALED) && !/<(?!SEALED)/.test(text));
      if (changed) count.changed += 1;
      if (!ownShape && !canBeTold(number, asked && !named)) continue;
      count.distinct += 1;
      if (changed) count.mistakes.push(asked ? `(asked) ${message}` : message);
    }
    return count;
  });
}

export function measureCards(seed: number, each: number): CardCount[] {
  const random = createRandom(seed);
  return Object.entries(waysToType).map(([name, type]) => {
    const count: CardCount = { name, all: each, missed: [], misread: [] };
    for (let round = 0; round < each; round += 1) {
      const [card, sentence] = [drawCard(random), random.pick(cardSentences)];
      const message = sentence(type(card));
      const { text, values } = send(message, round % 2 === 1);
      if (values.some(({ value }) => value === card)) continue;
      // Of the digits that are left, those of the sentence itself do not count.
      const shown = countDigits(text) - countDigits(send(sentence(''), false).text);
      (shown > 4 ? count.missed : count.misread).push(message);
    }
    return count;
  });
}

/** The messages in which an amount was hidden, or a tool would get another card or code. */
export function measureAmounts(seed: number, each: number): { all: number; wrong: string[] } {
  const random = createRandom(seed);
  const wrong = Array.from({ length: each }).flatMap((_, round) => {
    const { prefixes, lengths } = random.pick(Object.values(brands).filter(({ major }) => major));
    const card = withLuhnDigit(drawDigits(random, lengths[0]! - 1, random.pick(prefixes)));
    const [amount, code] = [
      String(10 + random.below(1890)),
      drawDigits(random, card.length === 15 ? 4 : 3, ''),
    ];
    const typed = random.pick([waysToType.spaces!, waysToType.dashes!, waysToType.unbroken!])(card);
    const parts = random.below(2) ? [amount, typed] : [typed, amount];
    const message = [...parts, `cvc ${code}`].join(random.pick([', ', '. ', '\n', ' - ', ' / ']));
    const { text, values } = send(message, round % 2 === 1, 'How much, and which card number?');
    const isRight = values.map(({ value }) => value).join() === `${card},${code}`;
    return isRight && text.split(/\D+/).includes(amount) ? [] : message;
  });
  return { all: each, wrong };
}

function countDigits(text: string): number {
  return text.replace(/<[A-Z]+_\d+>/g, '').replace(/\P{Nd}/gu, '').length;
}

export function sum<Count>(counts: Count[], read: (count: Count) => number): number {
  return counts.reduce((total, count) => total + read(count), 0);
}
