import { passesLuhn, type Issuer } from '../tool/fields/card-digits.js';
import { CERTAIN } from './other-numbers.js';
import { MOST_DIGITS, type Group } from './split-runs.js';

/** A reading with this weight or more is hidden. */
export const ENOUGH = 5;

const WEIGHT = {
  issuer: { major: 5, digitSlipped: 4, other: 3, none: 0 },
  checksum: { withIssuer: 4, alone: 3 },
  layout: { printed: 2, unbroken: 1, even: -1, uneven: -2 },
  /** A valid number of an issuer that nothing adjoins. It outweighs any layout. */
  whole: 1,
  /** By how many further groups carry the number on. */
  neighbours: [0, -1, -3],
  label: { card: 4, asked: 3, none: 0, other: -1, others: -3 },
  expiryFollows: 3,
  runsOn: -2,
};

// The lengths of the groups as cards are printed, give or take a digit that slipped.
const PRINTED =
  /^(4 4 [345]|4 [35] 4|[35] 4 4) [1-5]( [1-3])?$|^4 [5-7] [4-6]$|^4 4 [5-8]$|^8 [78]$|^6 13$/;
export const MONTH_AND_YEAR = /^(0[1-9]|1[0-2])[2-4]\d$/;
export const MOST_PRINTED_GROUPS = 5;
const LARGEST_STEP = 100;

export type Label = keyof typeof WEIGHT.label;

/** Neighbouring groups of digits, taken as one number. */
export interface Reading {
  digits: string;
  groups: Group[];
  issuer: Issuer | undefined;
  /** Up to two groups of the same run on each side, the nearest first, that are no other number. */
  sides: [before: Group[], after: Group[]];
  /** What its shape or its own checksum says for another kind of number. */
  otherNumber: number;
  label: Label;
  expiryFollows: boolean;
  /** Its last group goes on, into an expiry or a code. */
  runsOn: boolean;
}

export interface Verdict {
  weight: number;
  valid: boolean;
  /** Both its checksum and its issuer speak for it. */
  sure: boolean;
  /** It is sure, and is all of the number that was written. */
  whole: boolean;
  /** `plain` is unbroken or as cards are printed, with an issuer's usual length. */
  form: 'plain' | 'mixed' | 'odd';
}

export function weighReading(reading: Reading): Verdict {
  const { digits, groups, sides, label, expiryFollows, runsOn } = reading;
  const layout = readLayout(groups);
  const valid = digits.length <= MOST_DIGITS && passesLuhn(digits);
  const neighbours = Math.min(2, countNeighbours(reading, layout));
  // Too many pieces of a longer number would pass for a short card.
  const isPiece =
    neighbours > 0 && digits.length < Math.min(15, reading.issuer?.usualLengths[0] ?? 0);
  const issuer = isPiece ? 'none' : matchIssuer(reading, valid, WEIGHT.layout[layout] > 0);
  const sure = valid && issuer !== 'none' && issuer !== 'digitSlipped';
  const otherNumber = isSeries(groups) ? CERTAIN : reading.otherNumber;
  const whole = sure && !runsOn && otherNumber === 0 && sides.every((side) => side.length === 0);
  const weight =
    WEIGHT.issuer[issuer] +
    (sure ? WEIGHT.checksum.withIssuer : valid && issuer === 'none' ? WEIGHT.checksum.alone : 0) +
    WEIGHT.layout[layout] +
    (whole ? WEIGHT.whole : 0) +
    (WEIGHT.neighbours[neighbours] ?? 0) +
    // A question does not make a card of what has a shape of its own, or goes on too long.
    (label === 'asked' && (otherNumber > 0 || neighbours > 1) ? 0 : WEIGHT.label[label]) +
    (expiryFollows ? WEIGHT.expiryFollows : 0) +
    (runsOn ? WEIGHT.runsOn : 0) -
    otherNumber;
  const isUsual = issuer !== 'none' && reading.issuer?.usualLengths.includes(digits.length);
  const isPlain = isUsual && !runsOn && (layout === 'printed' || groups.length === 1);
  const isOdd = WEIGHT.layout[layout] < 0 || hasStrayEnd(reading);
  const form = isOdd ? 'odd' : isPlain ? 'plain' : 'mixed';
  return { weight, valid, sure, whole, form };
}

/** Its first or its last group is unlike the others, as an amount beside a card would be. */
function hasStrayEnd({ groups, sides: [, [next]] }: Reading): boolean {
  const [first, second, third, fourth, fifth] = groups;
  if (!third) return false;
  const isAlike = (one?: Group, other?: Group): boolean =>
    one?.gap === other?.gap && one?.endsItem === other?.endsItem;
  if (first?.digits.length === 3 || (fifth && !isAlike(fifth, fourth))) return true;
  return !isAlike(second, third) && isAlike(next, third);
}

function matchIssuer(
  { digits, issuer }: Reading,
  valid: boolean,
  cardShaped: boolean,
): keyof typeof WEIGHT.issuer {
  if (!issuer) return 'none';
  const { length } = digits;
  const { kind, usualLengths, rareLengths } = issuer;
  if (usualLengths.includes(length)) {
    return kind === 'major' ? 'major' : kind === 'national' || valid ? 'other' : 'none';
  }
  if (valid && rareLengths.includes(length)) return 'other';
  const slipped = Math.abs(length - (usualLengths[0] ?? 0)) === 1;
  return kind === 'major' && cardShaped && slipped && length > 13 ? 'digitSlipped' : 'none';
}

function readLayout(groups: Group[]): keyof typeof WEIGHT.layout {
  if (groups.length === 1) return 'unbroken';
  const lengths = groups.map(({ digits }) => digits.length);
  if (groups.length <= MOST_PRINTED_GROUPS && PRINTED.test(lengths.join(' '))) {
    const gaps = groups.slice(1).map(({ gap }) => gap);
    if (gaps.some((gap) => /[,;、]/.test(gap))) return 'even';
    return new Set(gaps).size === 1 ? 'printed' : 'unbroken';
  }
  return lengths.slice(0, -1).every((length) => length === lengths[0]) ? 'even' : 'uneven';
}

/** Beside a number in fours, an amount, a code or an expiry is not more of the same. */
function countNeighbours({ groups, sides }: Reading, layout: string): number {
  const [first, second] = groups;
  if (!first || !second) return 0;
  const [before, after] = sides;
  if (layout === 'uneven' || first.digits.length !== 4) return before.length + after.length;
  const endsInExpiry = MONTH_AND_YEAR.test(after[0]?.digits ?? '');
  return [
    ...(first.gap === second.gap ? before : []),
    ...(after[0]?.gap === second.gap && !endsInExpiry ? after : []),
  ].filter(({ digits }) => digits.length === 4).length;
}

/** Numbers that rise in small steps are a list, as of invoices. One card in a million does so. */
export function isSeries(groups: Group[]): boolean {
  if (groups.length < 3) return false;
  return groups.slice(1).every(({ digits }, index) => {
    const step = Number(digits) - Number(groups[index]?.digits);
    return digits.length >= 3 && step > 0 && step <= LARGEST_STEP;
  });
}
