import { findCurrency } from './find-currency.js';

/** An exact amount: 49.99 USD is `{ minor: 4999, currency: 'USD' }`. */
export interface Money {
  minor: number;
  currency: string;
}

/**
 * Writes an amount the same way in every locale.
 *
 * @example
 * formatMoney({ minor: 123450, currency: 'USD' }); // '1,234.50 USD'
 */
export function formatMoney({ minor, currency }: Money): string {
  if (!Number.isSafeInteger(minor)) {
    throw new Error(`Money must be a whole number of minor units, but got ${minor}.`);
  }
  const decimal = writeDecimal(Math.abs(minor), findCurrency(currency).decimals);
  const grouped = decimal.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  return `${minor < 0 ? '-' : ''}${grouped} ${currency}`;
}

export function writeDecimal(minor: number, decimals: number): string {
  const digits = String(minor).padStart(decimals + 1, '0');
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}
