import { readNumber } from '../../../coerce/rules/number-from-string.js';
import { findCurrency, isCurrencyCode } from '../../../tool/fields/find-currency.js';
import { readAmount } from '../../../tool/fields/read-amount.js';
import { splitTokens } from './tokens.js';

const FIGURE = /^(\D{0,4}?) ?(\.?\d(?:[\d.,' ]{0,30}\d)?) ?(\D{0,12})$/u;
const THOUSANDS = /^[1-9]\d{0,2},\d{3}$/;
const UNIT =
  /^[A-Z]{0,2}\p{Sc}$|^%$|^(percent|pence|yen|yuan|(dollar|euro|pound|cent|franc|peso|rupee)s?)$/iu;
/** Beside a number, these are words more often than currencies. */
const WORDS = /^(all|ALL|[Tt]ry|[Tt]op|cup|pen|mad|[Bb]ob|gel|mop|[Rr]on)$/;
const SPACED_MONEY =
  /(?<=\p{Sc})\d{1,3}( \d{3})+(?!\d)|(?<![\d.,])\d{1,3}( \d{3}){1,4}(?=([.,]\d\d)? ?(\p{Sc}|[A-Z]{3}\b))/gu;

/** A number as it was written, with the currency or the percent sign that stood by it. */
export interface Amount {
  number: number;
  mark: string;
  /** As in a postcode, whose zeros are part of it. */
  isPadded?: boolean;
}

export function listTypedAmounts(text: string): Amount[] {
  const joined = text
    .normalize('NFKC')
    .replace(SPACED_MONEY, (figure) => figure.replaceAll(' ', ''));
  const tokens = splitTokens(joined);
  return tokens.flatMap((token, index) => {
    const amount = readWholeAmount(token);
    if (!amount || amount.mark) return amount ?? [];
    const neighbours = [tokens[index + 1], tokens[index - 1]].map((one = '') =>
      one.replace(/\.$/, ''),
    );
    return { ...amount, mark: neighbours.find((one) => isMark(one) && !WORDS.test(one)) ?? '' };
  });
}

/** Nothing, unless the whole text is one number: "B-1001" and "5k" are none. */
export function readWholeAmount(text: string): Amount | undefined {
  const bare = text.replace(/^[*_'‘`~#]+|(\/\p{L}{1,9}|[.,]-)?[*_'’`.,]{0,9}$/gu, '');
  const [, before = '', figure = '', after = ''] = FIGURE.exec(bare) ?? [];
  const size = readNumber(THOUSANDS.test(figure) ? figure.replace(',', '') : figure);
  const isNegative = /^[-−]|\p{Sc}[-−]$/u.test(before);
  const mark = (isNegative ? before.replace(/[-−]/, '') : before) + after;
  if (size === undefined || (mark !== '' && !isMark(mark))) return undefined;
  return { number: isNegative ? -size : size, mark, isPadded: /^0\d/.test(figure) };
}

/** An amount with no mark can be in any currency. */
export function canBeIn({ mark }: Amount, currency: string | undefined): boolean {
  return !currency || mark === '' || 'minor' in readAmount(`1 ${mark}`, findCurrency(currency));
}

function isMark(text: string): boolean {
  return UNIT.test(text) || isCurrencyCode(text.toUpperCase());
}
