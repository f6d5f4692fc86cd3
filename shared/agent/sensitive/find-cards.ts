import { findBrand, passesLuhn } from '../../tool/fields/card-digits.js';
import { splitNumbers, textBefore, type DigitGroup, type Span } from './split-numbers.js';

const SEPARATOR = /^[\s._,*|/\\-]{1,12}$/;
// The lengths of the groups as cards are printed, give or take a digit that slipped.
const PRINTED_GROUPS = /^\d+$|^([345] ){3}[1-5]( [1-3])?$|^4 [5-7] [4-6]$|^4 4 [5-8]$|^8 [78]$/;
const CALLED_CARD = /(card|\bcc\b|\bpan\b|visa|amex|discover|maestro)\D{0,24}$/;
const CALLED_OTHER =
  /(\b(order|invoice|ref|reference|tracking|account|acct|billing|phone|tel|mobile|fax|call|imei|isbn|iban|serial|ticket|booking|id)\b((?!card|visa|amex)[^\d,;\n]){0,16}|\btracking( number)?[ :#]*[\d ]{1,28}|\+[\d ]{1,6}|[+$€£] ?|\b[a-z]{1,3}-)$/;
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
  label: 'card' | 'other' | 'none';
  /** No further group is joined to either end. */
  whole: boolean;
}

/** `expected` says that the agent has just asked for a card number. */
export function findCards(folded: string, expected: boolean): FoundCard[] {
  const groups = splitNumbers(folded);
  const candidates = groups
    .flatMap((_, index) => listReadings(folded, groups, index, expected))
    .flatMap((reading) => [...readAsCard(folded, reading), ...readAsRunOn(reading)]);
  if (expected && candidates.length === 0) return findPieces(folded);

  // The likeliest first: in "1001 4242 4242 4242 4242" the first four groups also look like a card.
  candidates.sort((first, second) => second.score - first.score || first.start - second.start);
  const taken = new Uint8Array(folded.length);
  const cards = candidates.filter(({ start, end }) => {
    if (taken.subarray(start, end).includes(1)) return false;
    taken.fill(1, start, end);
    return true;
  });
  return cards.sort((first, second) => first.start - second.start);
}

/** Every reading of 13 digits or more that starts with the group at `index`. */
function listReadings(
  folded: string,
  groups: DigitGroup[],
  index: number,
  expected: boolean,
): Reading[] {
  const first = groups[index] as DigitGroup;
  const label = readLabel(folded, first) ?? (expected ? 'card' : 'none');
  const standsFirst = !areJoined(folded, groups[index - 1], first);
  const readings: Reading[] = [];
  const lengths: number[] = [];
  let digits = '';
  for (const [offset, group] of groups.slice(index, index + 19).entries()) {
    digits += group.digits;
    lengths.push(group.digits.length);
    const goesOn = areJoined(folded, group, groups[index + offset + 1]);
    if (digits.length >= 13) {
      const whole = standsFirst && !goesOn;
      readings.push({
        start: first.start,
        end: group.end,
        digits,
        lengths: [...lengths],
        label,
        whole,
      });
    }
    if (!goesOn || digits.length >= 19) break;
  }
  return readings;
}

function readLabel(folded: string, span: Span): 'card' | 'other' | undefined {
  const before = textBefore(folded, span);
  if (CALLED_OTHER.test(before) && !before.endsWith('cc-')) return 'other';
  return CALLED_CARD.test(before) ? 'card' : undefined;
}

function areJoined(folded: string, left?: Span, right?: Span): boolean {
  return !!left && !!right && SEPARATOR.test(folded.slice(left.end, right.start));
}

function readAsCard(folded: string, reading: Reading): Candidate[] {
  const { start, end, digits, lengths, label, whole } = reading;
  if (digits.length > 19) return [];
  const printed = PRINTED_GROUPS.test(lengths.join(' '));
  if (!printed && !whole && label !== 'card' && lengths.some((length) => length > 2)) return [];
  if (!printed && DATE_PHONE_OR_AMOUNT.test(folded.slice(start, end))) return [];
  const valid = passesLuhn(digits);
  const score = valid ? scoreValid(reading, printed) : scoreMistyped(reading, printed);
  return score > 0 ? [{ start, end, digits, valid, score }] : [];
}

function scoreValid({ digits, label, whole, lengths }: Reading, printed: boolean): number {
  const rank = listUsualLengths(digits).indexOf(digits.length);
  if (label === 'other') {
    // Whatever it is called, a number that a bank could have issued is hidden.
    return rank >= 0 && printed && digits.length > 13 ? SCORE.runOn - 1 - rank : 0;
  }
  if (rank >= 0 && printed) return SCORE.printed - 5 * rank;
  if (rank >= 0) return SCORE.oddlyGrouped - rank;
  const likely =
    label === 'card'
      ? printed || whole
      : findBrand(digits) && printed && (whole || lengths.length === 1);
  return likely ? SCORE.unusual : 0;
}

function scoreMistyped({ digits, label, whole, lengths }: Reading, printed: boolean): number {
  if (label === 'other') return 0;
  const usual = listUsualLengths(digits);
  if (printed && usual[0] === digits.length) return SCORE.mistyped;
  const likely =
    label === 'card'
      ? printed || whole
      : lengths.join(' ') === '4 4 4 4' ||
        (usual.length > 0 && printed && (lengths.length > 1 || digits.length >= 15));
  return likely ? SCORE.doubtful + digits.length / 100 : 0;
}

/** A number that the expiry, the code or another card follows with nothing between. */
function readAsRunOn({ start, end, digits, lengths, label }: Reading): Candidate[] {
  const length = listUsualLengths(digits)[0] ?? 16;
  const [head, tail] = [digits.slice(0, length), digits.slice(length)];
  const lastLength = (lengths.at(-1) ?? 0) - tail.length;
  if (tail.length < 2 || lastLength < 1) return [];
  const headLengths = [...lengths.slice(0, -1), lastLength];
  if (!PRINTED_GROUPS.test(headLengths.join(' '))) return [];

  const branded = findBrand(head) !== undefined;
  const valid = branded && passesLuhn(head);
  const hasDetails = branded && EXPIRY_AND_CODE.test(tail);
  if (label === 'other' && !(valid && hasDetails)) return [];
  if (valid && tail.length <= 10) {
    return [{ start, end: end - tail.length, digits: head, valid, score: SCORE.runOn }];
  }
  // There is no telling where the number ends, so all of it goes.
  const suspect = valid || hasDetails || (label === 'card' && digits.length > 19);
  return suspect ? [{ start, end, digits, valid: false, score: SCORE.doubtful }] : [];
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
