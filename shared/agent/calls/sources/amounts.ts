import { readNumber } from '../../../coerce/rules/number-from-string.js';
import { findCurrency, isCurrencyCode } from '../../../tool/fields/find-currency.js';
import { readAmount } from '../../../tool/fields/read-amount.js';
import { splitTokens } from './tokens.js';
import { foldWord, type Words } from './words.js';

const FIGURE = /^(\D{0,5}?) ?((?:(?<!\p{L})\.)?\d(?:[\d.,'’ ]{0,30}\d)?) ?(\D{0,20})$/u;
const ONE_SEPARATOR = /^[1-9]\d{0,2}([.,])\d{3}$/;
const SIGN = /^[A-Z]{0,2}\p{Sc}$/iu;
/** Beside a number, these are words more often than currencies. */
const WORDS = /^(all|ALL|[Tt]ry|[Tt]op|cup|pen|mad|[Bb]ob|gel|mop|[Rr]on)$/;
const GROUP_HEAD = /^(\D{0,5})[1-9]\d{0,2}( \d{3})*$/u;
const GROUP_TAIL = /^\d{3}(?!\d)/;

/** A number as it was written, with the sign or the word that stood by it. */
export interface Amount {
  number: number;
  mark: string;
  /** As in a postcode, whose zeros are part of it. */
  isPadded?: boolean;
  /** It has three, which no amount of most currencies has. */
  hasThousandths?: boolean;
  /** It is part of another number, as in "2 million", "18 euros 40" or "5 pm". */
  isPart?: boolean;
}

/** Each time that this number was typed. Only its own neighbours are looked up. */
export function findTypedAmounts(text: string, sought: number, words: Words): Amount[] {
  const tokens = joinGroups(splitTokens(text), words);
  const amounts = tokens.map((token) => readWholeAmount(token, words));
  const wordAt = (index: number): string => (amounts[index] ? '' : foldWord(tokens[index] ?? ''));
  const isUnitAt = (index: number): boolean =>
    !amounts[index] && isUnit((tokens[index] ?? '').replace(/\.$/, ''), words);
  const isMarkedAt = (index: number): boolean =>
    isUnitAt(index + 1) || isUnit(amounts[index]?.mark ?? '', words);
  const isFractionAt = (index: number): boolean =>
    /^\d\d?[.,]?$/.test(tokens[index] ?? '') &&
    (/\D$/.test(tokens[index] ?? '') || !wordAt(index + 1) || words.isPart(wordAt(index + 1)));
  /** As in "$18 and 40 cents" or "18 euros con 40". */
  const findFraction = (index: number): number | undefined => {
    const next = index + (isUnitAt(index + 1) ? 2 : 1);
    const isWhole =
      Number.isInteger(amounts[index]?.number) && !/[.,]$/.test(tokens[next - 1] ?? '');
    return [next, ...(wordAt(next) ? [next + 1] : [])].find(
      (at) => isWhole && isFractionAt(at) && isMarkedAt(index),
    );
  };

  return amounts.flatMap((amount, index) => {
    if (amount?.number !== sought) return [];
    const after = [1, 2, 3].map((step) => wordAt(index + step));
    const next = /[.,]$/.test(tokens[index] ?? '') ? '' : (after[0] ?? '');
    const touching = foldWord(amount.mark.split(' ').at(-1) ?? '');
    const isScaled = [touching, next, amounts[index - 2] ? wordAt(index - 1) : ''].some(
      (word) => word && words.isScale(word),
    );
    const isHour = sought <= 12 && [touching, next].includes(sought === 12 ? 'am' : 'pm');
    const isSplit =
      findFraction(index) !== undefined ||
      [1, 2, 3].some((back) => findFraction(index - back) === index);
    const isPart =
      amount.isPart || isScaled || isHour || isSplit || after.some((word) => words.isHalf(word));

    // "50 dólares canadienses" and "50 por ciento" each have a second word that counts.
    const places = [
      index + 1,
      ...(amount.mark || isUnitAt(index + 1) || words.isPart(after[1] ?? '') ? [index + 2] : []),
    ];
    const before = (tokens[index - 1] ?? '').replace(/\.$/, '');
    const marks = [
      amount.mark,
      ...places.filter(isUnitAt).map((at) => tokens[at]?.replace(/[.,]$/, '')),
      !amounts[index - 2] && isSignOrCode(before) && before,
    ];
    return { ...amount, isPart, mark: marks.filter(Boolean).join(' ') };
  });
}

/** "1 500" is one number where the locale groups so, or after a sign. Elsewhere it may be, or two. */
function joinGroups(tokens: string[], { group }: Words): string[] {
  const joined: string[] = [];
  for (const token of tokens) {
    const [isHead, before = ''] = GROUP_HEAD.exec(joined.at(-1) ?? '') ?? [];
    if (
      !isHead ||
      !GROUP_TAIL.test(token) ||
      !(before === '' || SIGN.test(before) || before === '?')
    )
      joined.push(token);
    else joined.push(`${before || group === ' ' ? '' : '?'}${joined.pop()} ${token}`);
  }
  return joined;
}

/** Nothing, unless the whole text is one number. What touches it is its mark, which may be no unit at all. */
export function readWholeAmount(
  text: string,
  { decimal, group }: Pick<Words, 'decimal' | 'group'> = { decimal: '.', group: ',' },
): Amount | undefined {
  const bare = text.replace(/^[*_'‘`~#]+|(\/\p{L}{1,9}|[.,/]-)?[*_'’`.,]{0,9}$/gu, '');
  const [, before = '', figure = '', after = ''] = FIGURE.exec(bare) ?? [];
  const [, separator] = ONE_SEPARATOR.exec(figure) ?? [];
  if (before === '?' || (separator && separator !== decimal && separator !== group))
    return undefined;
  const plain = separator
    ? figure.replace(separator, separator === group ? '' : '.')
    : figure.replaceAll('’', "'");
  const size = readNumber(plain);
  if (size === undefined) return undefined;
  const isNegative = /^[-−]|\p{Sc}[-−]$/u.test(before);
  const mark = [isNegative ? before.replace(/[-−]/, '') : before, after].filter(Boolean).join(' ');
  return {
    number: isNegative ? -size : size,
    mark,
    isPadded: /^0\d/.test(figure),
    hasThousandths: separator === decimal,
  };
}

/** An amount with no mark can be in any currency. Without a currency, any unit will do. */
export function canBeIn(
  { mark, isPart, hasThousandths }: Amount,
  code: string | undefined,
  words: Words,
): boolean {
  const marks = mark.split(' ').filter(Boolean);
  if (isPart || !code) return !isPart && marks.every((one) => isUnit(one, words));
  const currency = findCurrency(code);
  const names = (one: string): boolean =>
    'minor' in readAmount(`1 ${one}`, currency) ||
    words.currenciesOf(foldWord(one))?.has(code) === true;
  return (
    !(hasThousandths && currency.decimals < 3) &&
    marks.every((one) => !words.isPart(foldWord(one)) && names(one))
  );
}

function isUnit(text: string, words: Words): boolean {
  if (!/^[\p{L}\p{M}\p{Sc}%.]+$/u.test(text) || WORDS.test(text)) return false;
  const word = foldWord(text);
  return isSignOrCode(text) || words.isPart(word) || words.currenciesOf(word) !== undefined;
}

function isSignOrCode(text: string): boolean {
  return SIGN.test(text) || (isCurrencyCode(text.toUpperCase()) && !WORDS.test(text));
}

/** Whether the user wrote this clock time with a word that moves it by twelve hours, as in "10:30 pm". */
export function isShiftedTime(text: string, time: string, words: Words): boolean {
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  const tokens = splitTokens(
    text.replace(/(?<=\d)(?=[ap]\.?m)/gi, ' ').replace(/(?<=[ap]\.) (?=m\.)/gi, ''),
  );
  const typed = new RegExp(
    `^0?${hour}([:.h]${String(minute).padStart(2, '0')})${minute ? '' : '?'}(\\D|$)`,
  );
  const isPeriod = (near: string[]): boolean =>
    [...near, near.slice(0, 2).join('')].some((token) =>
      words.isPeriod(foldWord(token.split(/['’]/).at(-1) ?? ''), hour === 12),
    );
  return (
    hour >= 1 &&
    hour <= 12 &&
    tokens.some(
      (token, at) =>
        typed.test(token) &&
        isPeriod([...tokens.slice(Math.max(0, at - 2), at), ...tokens.slice(at + 1, at + 5)]),
    )
  );
}
