import { findBrand, passesLuhn } from '../../tool/fields/card-digits.js';
import { textBefore, type DigitGroup, type Span } from './split-numbers.js';

const SEPARATOR = /^[\s._,*|-]{1,5}$/;
// As cards are printed, give or take a digit that slipped.
const PRINTED = /^([345] ){3}[1-5]( [1-3])?$|^4 [5-7] [4-6]$|^4 4 5$|^8 [78]$/;
const CALLED_CARD = /(card|\bcc\b|\bpan\b|visa|amex|discover|maestro)[^\d]{0,24}$/;
const CALLED_OTHER =
  /(\b(order|invoice|ref|reference|tracking|account|acct|billing|phone|tel|mobile|fax|call|imei|isbn|iban|serial|ticket|booking|id)\b[^\d,;\n]{0,16}|\+ ?|[a-z]-)$/;
const USUAL_LENGTHS: Record<string, number[]> = {
  'American Express': [15],
  'Diners Club': [14, 16],
  Visa: [16, 13, 19],
};

export interface FoundCard extends Span {
  digits: string;
  valid: boolean;
}

interface Candidate extends FoundCard {
  score: number;
}

/** `expected` says that the agent has just asked for a card number. */
export function findCards(folded: string, groups: DigitGroup[], expected: boolean): FoundCard[] {
  const candidates = groups.flatMap((_, index) => readCandidates(folded, groups, index, expected));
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

/** Every reading of a card that starts with the group at `index`. */
function readCandidates(
  folded: string,
  groups: DigitGroup[],
  index: number,
  expected: boolean,
): Candidate[] {
  const first = groups[index] as DigitGroup;
  const before = textBefore(folded, first);
  const label = CALLED_CARD.test(before)
    ? 'card'
    : CALLED_OTHER.test(before)
      ? 'other'
      : expected
        ? 'card'
        : 'none';
  const joined = (left?: DigitGroup, right?: DigitGroup): boolean =>
    left !== undefined &&
    right !== undefined &&
    SEPARATOR.test(folded.slice(left.end, Math.min(right.start, left.end + 6)));

  const candidates: Candidate[] = [];
  const lengths: number[] = [];
  let digits = '';
  for (let last = index; digits.length < 19; last++) {
    const group = groups[last];
    if (!group || (last > index && !joined(groups[last - 1], group))) break;
    const printedSoFar = lengths.length === 0 || lengths.every((length) => length === 4);
    const lead = digits.length;
    digits += group.digits.slice(0, 30);
    lengths.push(group.digits.length);
    if (digits.length >= 13 && digits.length <= 19) {
      const whole = !joined(groups[index - 1], first) && !joined(group, groups[last + 1]);
      const printed = lengths.length === 1 || PRINTED.test(lengths.join(' '));
      const score = judge(digits, { label, printed, whole, grouped: lengths.length > 1 });
      if (score > 0)
        candidates.push({
          start: first.start,
          end: group.end,
          digits,
          valid: passesLuhn(digits),
          score,
        });
    }
    // The expiry and the code may follow with nothing between.
    const length = USUAL_LENGTHS[findBrand(digits) ?? '']?.[0] ?? 16;
    const head = digits.slice(0, length);
    const runsOn =
      printedSoFar && lead < length && digits.length >= length + 2 && digits.length <= length + 10;
    if (runsOn && label !== 'other' && findBrand(head) && passesLuhn(head)) {
      candidates.push({
        start: first.start,
        end: group.start + length - lead,
        digits: head,
        valid: true,
        score: 5,
      });
    }
  }
  return candidates;
}

/** How sure it is that these digits are meant as a card. 0 leaves them alone. */
function judge(
  digits: string,
  {
    label,
    printed,
    whole,
    grouped,
  }: { label: string; printed: boolean; whole: boolean; grouped: boolean },
): number {
  const brand = findBrand(digits);
  const rank = brand ? (USUAL_LENGTHS[brand] ?? [16, 19]).indexOf(digits.length) : -1;
  if (passesLuhn(digits)) {
    // Whatever it is called, a number that a bank could have issued is hidden.
    if (rank >= 0 && printed && (label !== 'other' || digits.length > 13)) return 7 - rank / 2;
    if (label === 'other') return 0;
    if (rank >= 0 && (whole || label === 'card')) return 4 - rank / 4;
    if (label === 'card' ? printed || whole : brand && printed && whole) return 2;
    return 0;
  }
  if (label === 'other') return 0;
  const likely =
    label === 'card' ? printed || whole : brand && printed && (grouped || digits.length >= 15);
  // A mistyped number is most often of the right length.
  return likely ? (rank === 0 ? 3 : 1 + digits.length / 100) : 0;
}
