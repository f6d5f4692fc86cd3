import { foldCharacters } from './fold-characters.js';

export interface CardExpiry {
  /** From 1 to 12. */
  month: number;
  /** Four digits. */
  year: number;
}

const monthNames =
  'january february march april may june july august september october november december';
const longestSpelling = 30;
const spellings = [
  /^(?<month>\d\d?)[ /.-]+(?<year>\d\d|\d{4})$/,
  /^(?<month>[a-z]{3,})[ /.,'-]*(?<year>\d\d|\d{4})$/,
  /^(?<year>\d{4})[ /.-]+(?<month>\d\d?|[a-z]{3,})$/,
  /^(?<month>0?[1-9]|1[0-2])(?<year>\d\d|20\d\d)$/,
  /^(?<year>20\d\d)(?<month>\d\d)$/,
];

/** Reads a month and year, past or not. A two-digit year is in this century, and comes last. */
export function readExpiry(written: string): CardExpiry | { reason: string } {
  const text = foldCharacters(written).toLowerCase();
  // "128" is January 2028, or December of a year that has lost a digit.
  if (/^1[0-2]\d$/.test(text)) return { reason: 'its month could have one digit or two' };
  const parts =
    text.length <= longestSpelling
      ? spellings.map((spelling) => spelling.exec(text)?.groups).find(Boolean)
      : undefined;
  if (!parts?.month || !parts.year) return { reason: 'it is not just a month and a year' };

  const month = readMonth(parts.month);
  const year = Number(parts.year.padStart(4, '20'));
  if (month < 1 || month > 12) return { reason: 'its month is not one of the twelve' };
  return year >= 2000 && year <= 2099 ? { month, year } : { reason: 'its year is out of range' };
}

function readMonth(text: string): number {
  return Number(text) || monthNames.split(' ').findIndex((name) => name.startsWith(text)) + 1;
}
