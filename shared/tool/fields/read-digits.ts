import { foldCharacters } from './fold-characters.js';

/** The digits of a whole number that has lost none, or of text that holds only them and separators. */
export function readDigits(value: unknown, separators: RegExp): string | undefined {
  if (typeof value === 'number') {
    return Number.isSafeInteger(value) && value >= 0 ? String(value) : undefined;
  }
  if (typeof value !== 'string') return undefined;
  const digits = foldCharacters(value).replace(separators, '');
  return /^\d+$/.test(digits) ? digits : undefined;
}
