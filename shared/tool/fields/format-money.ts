import { isRecord } from '../../values/json.js';
import { DEFAULT_LOCALE, readLocale } from '../../values/locale.js';
import { findCurrency } from './find-currency.js';

/** An exact amount: 49.99 USD is `{ minor: 4999, currency: 'USD' }`. */
export interface Money {
  minor: number;
  currency: string;
}

/**
 * Writes an amount exactly, and with its currency's code, since a sign such as $ can mean several.
 *
 * @example
 * formatMoney({ minor: 123450, currency: 'USD' }); // '1,234.50 USD'
 * formatMoney({ minor: 123450, currency: 'USD' }, 'de'); // '1.234,50 USD'
 */
export function formatMoney({ minor, currency }: Money, locale?: string): string {
  if (!Number.isSafeInteger(minor)) {
    throw new Error(`Money must be a whole number of minor units, but got ${minor}.`);
  }
  const { decimals } = findCurrency(currency);
  const decimal = writeDecimal(Math.abs(minor), decimals);
  const sign = minor < 0 ? '-' : '';
  const language = readLocale(locale) ?? DEFAULT_LOCALE;
  if (language !== DEFAULT_LOCALE) {
    // The user chooses the locale, and staff must be able to read what they approve.
    const options = { minimumFractionDigits: decimals, numberingSystem: 'latn' };
    const format = new Intl.NumberFormat([language, DEFAULT_LOCALE], options);
    return `${format.format(`${sign}${decimal}` as `${number}`)} ${currency}`;
  }
  const grouped = decimal.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  return `${sign}${grouped} ${currency}`;
}

export function writeDecimal(minor: number, decimals: number): string {
  const digits = String(minor).padStart(decimals + 1, '0');
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

export function isMoney(value: unknown): value is Money {
  return isRecord(value) && Number.isSafeInteger(value.minor) && typeof value.currency === 'string';
}
