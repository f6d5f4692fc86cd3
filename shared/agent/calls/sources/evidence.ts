import { isCurrencyCode } from '../../../tool/fields/find-currency.js';
import { formatMoney, isMoney } from '../../../tool/fields/format-money.js';
import type { GuardedValue, Scalar } from '../../../tool/protocol/guarded-value.js';
import { isList, isRecord } from '../../../values/json.js';
import {
  canBeIn,
  findTypedAmounts,
  isShiftedTime,
  readWholeAmount,
  type Amount,
} from './amounts.js';
import { foldToken, foldValue, splitTokens } from './tokens.js';
import { findWords } from './words.js';

const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
// Joins tokens and messages so that no folded value can run across it.
const BREAK = '\0';

type Sought = Pick<GuardedValue, 'value' | 'currency' | 'written'>;

/** What one source offers: the runs of tokens in what was typed, and whole values. */
export class Evidence {
  readonly #whole = new Set<string>();
  readonly #amounts: Amount[] = [];
  readonly #messages: string[] = [];
  readonly #locale: string;
  #typed = '';
  readonly #boundaries = new Set([0]);

  constructor(locale: string) {
    this.#locale = locale;
  }

  addTyped(text: string): void {
    this.#messages.push(text);
    const tokens = splitTokens(text);
    for (const folded of [...tokens.map(foldToken), BREAK]) {
      this.#typed += folded;
      this.#boundaries.add(this.#typed.length);
    }
    for (const token of tokens) {
      // People give their address for a user name that is its first half.
      const [, mailbox] = /^\W{0,9}([^@/]{1,64})@\w/u.exec(token) ?? [];
      if (mailbox) this.#whole.add(foldValue(mailbox));
    }
  }

  addWhole(value: Scalar, currency = ''): void {
    const text = String(value);
    this.#whole.add(foldValue(text) || text);
    const amount = typeof value === 'number' ? { number: value, mark: '' } : readWholeAmount(text);
    if (amount) this.#amounts.push({ ...amount, mark: amount.mark || currency });
  }

  /** The values and keys of a result. With `under`, only those below these keys, at any depth. */
  addResult(result: unknown, under: string[], currency?: string): void {
    if (isMoney(result) && isCurrencyCode(result.currency) && under.length === 0) {
      // Its 1250 minor units must not pass for 1,250 dollars.
      const { minor, ...others } = result;
      this.addWhole(formatMoney(result));
      for (const other of Object.values(others)) this.addResult(other, under);
    } else if (isList(result)) {
      for (const item of result) this.addResult(item, under, currency);
    } else if (isRecord(result)) {
      const stated = findCurrencyIn(result) ?? currency;
      for (const [key, child] of Object.entries(result)) {
        if (under.length === 0) this.addWhole(key);
        this.addResult(child, key === under[0] ? under.slice(1) : under, stated);
      }
    } else if (under.length === 0 && (typeof result === 'string' || typeof result === 'number')) {
      this.addWhole(result, currency);
    }
  }

  holds({ value, currency, written }: Sought): boolean {
    const text = String(value);
    const isAmount = typeof value === 'number' || currency !== undefined;
    const equal = this.#listEqual(value);
    const isFit = (amount: Amount): boolean =>
      (isAmount || !amount.isPadded) && canBeIn(amount, currency, findWords(this.#locale));
    if (equal.some(isFit)) return true;
    if ((equal.length > 0 && equal.every(({ isPart }) => isPart)) || this.isShifted(text))
      return false;
    // As text, 5 would match "-5", and 1250 "12 50".
    if (isAmount || (PLAIN_NUMBER.test(text) && text.startsWith('-'))) return false;
    const folded = foldValue(text);
    if (this.#whole.has(folded || text) || (folded !== '' && this.#wasTyped(folded))) return true;
    return written !== undefined && this.holds({ value: written });
  }

  /** Whether it is a clock time that the user meant twelve hours from there. */
  isShifted(value: string): boolean {
    const [, time] = /(?:^|T)(\d\d?:\d\d)(?:[:Z+-]|$)/.exec(value) ?? [];
    return (
      time !== undefined &&
      this.#messages.some((text) => isShiftedTime(text, time, findWords(this.#locale)))
    );
  }

  /** What to give `addWhole` later, so that it holds a value as this does: an amount keeps its mark. */
  spell(value: Scalar): Scalar[] {
    if (!this.holds({ value })) return [];
    const marks = new Set(
      this.#listEqual(value)
        .filter(({ isPart }) => !isPart)
        .map(({ mark }) => mark),
    );
    return marks.size === 0 || marks.has('')
      ? [value]
      : [...marks].map((mark) => `${value} ${mark}`);
  }

  #listEqual(value: Scalar): Amount[] {
    if (typeof value === 'string' && !PLAIN_NUMBER.test(value)) return [];
    const typed = this.#messages.flatMap((text) =>
      findTypedAmounts(text, Number(value), findWords(this.#locale)),
    );
    return [...this.#amounts.filter(({ number }) => number === Number(value)), ...typed];
  }

  #wasTyped(folded: string): boolean {
    for (let at = this.#typed.indexOf(folded); at >= 0; at = this.#typed.indexOf(folded, at + 1)) {
      if (this.#boundaries.has(at) && this.#boundaries.has(at + folded.length)) return true;
    }
    return false;
  }
}

/** As in `{ Amount: 5000, Currency: 'JPY' }`. */
function findCurrencyIn(record: Record<string, unknown>): string | undefined {
  const [, value] = Object.entries(record).find(([key]) => /^currency_?(code)?$/i.test(key)) ?? [];
  return typeof value === 'string' && isCurrencyCode(value.toUpperCase()) ? value : undefined;
}
