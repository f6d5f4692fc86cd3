import { findBrand, passesLuhn } from '../../tool/fields/card-digits.js';
import { matchEnd, splitNumbers, textBefore, type DigitGroup, type Span } from './split-numbers.js';

const SEPARATOR = /^[\s._,*|/\\-]{1,12}$/;
// The lengths of the groups as cards are printed, give or take a digit that slipped.
const PRINTED_GROUPS = /^\d+$|^([345] ){3}[1-5]( [1-3])?$|^4 [5-7] [4-6]$|^4 4 [5-8]$|^8 [78]$/;
const MOST_PRINTED_GROUPS = 5;
const isCalledCard = matchEnd(/(card|\bcc\b|\bpan\b|visa|amex|discover|maestro)\D{0,24}/);
const isCalledOther = matchEnd(
  /(\b(order|invoice|ref|reference|tracking|account|acct|billing|phone|tel|mobile|fax|call|imei|isbn|iban|serial|ticket|booking|id)\b((?!card|visa|amex)[^\d,;\n]){0,16}|\btracking( number)?[ :#]*[\d ]{1,28}|\+[\d ]{1,6}|[+$€£] ?|\b[a-z]{1,3}-)/,
);
const MAY_HOLD_LABEL = /[a-z+$€£]/;
const DATE_PHONE_OR_AMOUNT =
  /\b(\d{4}-\d\d-\d\d|\d\d?\/\d\d|\d{3}[ .-]\d{3}[ .-]\d{4})\b|^\d+\.\d\d\s/;
const EXPIRY_AND_CODE = /^(0[1-9]|1[0-2])(20)?[2-4]\d\d{3,4}$/;
const STARTS_WITH_EXPIRY = /^((0?[1-9]|1[0-2])[\s.-]*(20)?[2-4]\d)(\D|\d{3,4}$|$)/;
const ONLY_DIGITS = /^[\d\s-]+$/;
const PIECE_IN_TEXT = /(?<!\d)\d{4}([ -]?\d{4}){1,2}(?!\d)/g;
const USUAL_LENGTHS: Record<string, number[]> = {
  'American Express': [15],
  'Diners Club': [14, 16],
  Visa: [16, 13, 19],
};
/** Where readings overlap, the highest wins. */
const SCORE = { printed: 70, runOn: 66, oddlyGrouped: 40, mistyped: 30, unusual: 20, doubtful: 10 };

export interface FoundCard extends Span {
  digits: string;
  valid: boolean;
}

interface Candidate extends FoundCard {
  score: number;
}

/** Neighbouring groups of digits, taken as one number. */
interface Reading extends Span {
  digits: string;
  lengths: number[];
  /** The lengths of its brand's numbers, the commonest first. Empty when it has no brand. */
  usual: number[];
  label: 'card' | 'other' | 'none';
  /** No further group is joined to either end. */
  whole: boolean;
}

/** `expected` says that the agent has just asked for a card number. */
export function findCards(folded: string, expected: boolean): FoundCard[] {
  const candidates: Candidate[] = [];
  for (const run of splitRuns(folded)) {
    visitReadings(folded, run, expected, (reading) => {
      const [card, runOn] = [readAsCard(folded, reading), readAsRunOn(reading)];
      if (card) candidates.push(card);
      if (runOn) candidates.push(runOn);
    });
  }
  if (expected && candidates.length === 0) return findPieces(folded);

  // The likeliest first: in "1001 4242 4242 4242 4242" the first four groups also look like a card.
  candidates.sort((first, second) => second.score - first.score || first.start - second.start);
  const taken = new Uint8Array(folded.length);
  const cards = candidates.filter(({ start, end }) => {
    for (let place = start; place < end; place += 1) if (taken[place]) return false;
    taken.fill(1, start, end);
    return true;
  });
  return cards.sort((first, second) => first.start - second.start);
}

/** Groups that only separators keep apart. */
function splitRuns(folded: string): DigitGroup[][] {
  const runs: DigitGroup[][] = [];
  for (const group of splitNumbers(folded)) {
    const run = runs.at(-1);
    if (run && SEPARATOR.test(folded.slice(run.at(-1)?.end, group.start))) run.push(group);
    else runs.push([group]);
  }
  return runs;
}

/** Every stretch of a run that has 13 digits or more, up to the group that brings it to 19. */
function visitReadings(
  folded: string,
  run: DigitGroup[],
  expected: boolean,
  visit: (reading: Reading) => void,
): void {
  const allLengths = run.map(({ digits }) => digits.length);
  let rest = run.map(({ digits }) => digits).join('');
  for (let index = 0; rest.length >= 13; index += 1) {
    const first = run[index] as DigitGroup;
    let label: Reading['label'] | undefined;
    const usual = listUsualLengths(rest);
    for (let last = index, count = 0; last < run.length && count < 19; last += 1) {
      const group = run[last] as DigitGroup;
      count += group.digits.length;
      if (count < 13) continue;
      const whole = index === 0 && last === run.length - 1;
      // In more groups than any card is printed in, only a flawless number counts.
      const isScattered = last - index >= MOST_PRINTED_GROUPS && !whole;
      if (isScattered && !(usual.includes(count) && passesLuhn(rest.slice(0, count)))) continue;
      label ??= readLabel(folded, first) ?? (expected ? 'card' : 'none');
      const [digits, lengths] = [rest.slice(0, count), allLengths.slice(index, last + 1)];
      visit({ start: first.start, end: group.end, digits, lengths, usual, label, whole });
    }
    rest = rest.slice(first.digits.length);
  }
}

function isPrinted(lengths: number[]): boolean {
  return lengths.length <= MOST_PRINTED_GROUPS && PRINTED_GROUPS.test(lengths.join(' '));
}

function readLabel(folded: string, span: Span): 'card' | 'other' | undefined {
  const before = textBefore(folded, span);
  if (!MAY_HOLD_LABEL.test(before)) return undefined;
  if (isCalledOther(before) && !before.endsWith('cc-')) return 'other';
  return isCalledCard(before) ? 'card' : undefined;
}

function readAsCard(folded: string, reading: Reading): Candidate | undefined {
  const { start, end, digits, lengths, label, whole } = reading;
  if (digits.length > 19) return undefined;
  const printed = isPrinted(lengths);
  if (!printed && !whole && label !== 'card' && lengths.some((length) => length > 2)) {
    return undefined;
  }
  const valid = passesLuhn(digits);
  const score = valid ? scoreValid(reading, printed) : scoreMistyped(reading, printed);
  if (score === 0) return undefined;
  if (!printed && DATE_PHONE_OR_AMOUNT.test(folded.slice(start, end))) return undefined;
  return { start, end, digits, valid, score };
}

function scoreValid({ digits, label, whole, lengths, usual }: Reading, printed: boolean): number {
  const rank = usual.indexOf(digits.length);
  if (label === 'other') {
    // Whatever it is called, a number that a bank could have issued is hidden.
    return rank >= 0 && printed && digits.length > 13 ? SCORE.runOn - 1 - rank : 0;
  }
  if (rank >= 0 && printed) return SCORE.printed - 5 * rank;
  if (rank >= 0) return SCORE.oddlyGrouped - rank;
  const likely =
    label === 'card'
      ? printed || whole
      : lengths.join(' ') === '4 4 4 4' ||
        (usual.length > 0 && printed && (whole || lengths.length === 1));
  return likely ? SCORE.unusual : 0;
}

function scoreMistyped(
  { digits, label, whole, lengths, usual }: Reading,
  printed: boolean,
): number {
  if (label === 'other') return 0;
  if (printed && usual[0] === digits.length) return SCORE.mistyped;
  const likely =
    label === 'card'
      ? printed || whole
      : (printed && lengths.join(' ') === '4 4 4 4') ||
        (usual.length > 0 && printed && (lengths.length > 1 || digits.length >= 15));
  return likely ? SCORE.doubtful + digits.length / 100 : 0;
}

/** A number that the expiry, the code or another card follows with nothing between. */
function readAsRunOn(reading: Reading): Candidate | undefined {
  const { start, end, digits, lengths, usual, label } = reading;
  const length = usual[0] ?? 16;
  const extra = digits.length - length;
  const lastLength = (lengths.at(-1) ?? 0) - extra;
  if (extra < 2 || lastLength < 1 || !isPrinted(lengths.with(-1, lastLength))) return undefined;

  const [head, tail] = [digits.slice(0, length), digits.slice(length)];
  const branded = usual.length > 0;
  const valid = branded && passesLuhn(head);
  const hasDetails = branded && EXPIRY_AND_CODE.test(tail);
  if (label === 'other' && !(valid && hasDetails)) return undefined;
  if (valid && tail.length <= 10) {
    return { start, end: end - tail.length, digits: head, valid, score: SCORE.runOn };
  }
  // There is no telling where the number ends, so all of it goes.
  const suspect = valid || hasDetails || (label === 'card' && digits.length > 19);
  return suspect ? { start, end, digits, valid: false, score: SCORE.doubtful } : undefined;
}

function listUsualLengths(digits: string): number[] {
  const brand = findBrand(digits);
  return brand ? (USUAL_LENGTHS[brand] ?? [16, 19]) : [];
}

/** Parts of a number that comes over several messages. They count as mistyped. */
function findPieces(folded: string): FoundCard[] {
  const text = folded.trim();
  const digits = text.replace(/\D/g, '');
  if (ONLY_DIGITS.test(text) && digits.length >= 4 && digits.length <= 12) {
    if (DATE_PHONE_OR_AMOUNT.test(text) || (digits.length <= 10 && STARTS_WITH_EXPIRY.test(text)))
      return [];
    // Four digits alone give nothing away, and may be a code or an amount.
    const start = folded.indexOf(text);
    return digits.length > 4 ? [{ start, end: start + text.length, digits, valid: false }] : [];
  }
  return [...folded.matchAll(PIECE_IN_TEXT)]
    .filter(([piece]) => !STARTS_WITH_EXPIRY.test(piece))
    .map(({ 0: piece, index }) => ({
      start: index,
      end: index + piece.length,
      digits: piece.replace(/\D/g, ''),
      valid: false,
    }))
    .filter((piece) => readLabel(folded, piece) !== 'other');
}
