import type { FoundCard } from './find-cards.js';
import {
  matchEnd,
  splitNumbers,
  textAfter,
  textBefore,
  type DigitGroup,
  type Span,
} from './split-numbers.js';

export const CODE_NAME =
  /(?<![a-z])(cvv2?|cvc2?|cv2|ccv|csc|cvn|cid)(?![a-z])|\b(sec|security|card|card verification) ?(code|value)|security number|(digits?|numbers?|code) (on|from|at) (the )?(back|front|reverse)|back of (the|my|your) card|\b(three|four|3|4)[ -]digit (code|number)|\b(three|3) digits/;
const endsInCodeName = matchEnd(new RegExp(`(${CODE_NAME.source})(\\W| is){0,5}`));
const NAMED_AFTER = new RegExp(
  `^[ (=-]*((is|are|for|as) )?((the|my) )?((3|three) )?(${CODE_NAME.source}|on the back)(?!\\W{0,3}(is )?\\d{3})`,
);
const isCalledJustCode = matchEnd(/(^|[^a-z ] ?|\b(the|my|and) )code(\W| is){0,4}/);
const CORRECTION = /\b(no|not|sorry|oops|wait|meant?|actually|typo|rather|or|correction)\b|\*/;

const isCalledOther = matchEnd(
  /(([$€£¥#+]|\b(usd|eur|gbp)) ?(\d{1,3},)*|[a-z]-|\btracking( number)?[ :#]*[\d ]{0,28}|\b(pay|paying|send|charge|amount|total|balance|for|order|invoice|ref|account|id|zip|room|apt|ext|ending|ends)\b[ :=]*((is|of|in|it|me|with|number) )?)/,
);
const OTHER_AFTER =
  /^(\.\d\d(?![\d/.])|%| ?([€£]|\$(?!\d)|(usd|eur|gbp|dollars?|bucks|euros?|pounds)\b)| [a-z]+ (st|street|ave|avenue|rd|road)\b)/;
const PHONE_OR_DATE =
  /(?<!\d)(\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\d{3}-(?!(0[1-9]|1[0-2])[2-4])\d{4}|\d\d?\/\d\d?\/20[2-4]\d|20\d\d-\d\d-\d\d)(?!\d)|\+\d[\d ()-]{7,14}\d/g;

const YEAR = /^20[2-4]\d$/;
const MONTH_AND_YEAR = /^(0[1-9]|1[0-2])[2-4]\d$/;
const endsInExpiry = matchEnd(/(?<![\d/])(0?[1-9]|1[0-2]) ?[/-] ?(20)?[2-4]\d[\s,;/|-]{1,4}/);
const EXPIRY_FOLLOWS = /^\D{1,16}\d\d? ?[/-] ?\d\d/;
const HOLDS_EXPIRY = /\d{4}|\d\D{1,3}\d\d/;
const isCalledExpiry = matchEnd(/\b(exp[a-z]*|valid|thru)\b\D{0,10}/);
const CODE_FOLLOWS = /^[\s,;/|]+\d{3,4}(?!\d)/;
const EXPIRY_THEN_CODE = /^(?:0[1-9]|1[0-2])(?:20)??[2-4]\d(\d{3,4})$/;
const YEAR_THEN_CODE = /^(?:20)?[2-4]\d(\d{3,4})$/;
const ONLY_EXPIRY = /^(0[1-9]|1[0-2])20[2-4]\d$/;
const UP_TO_CARD = /^[\s,;/|]*(\d\d?[/-]\d{2,4}[\s,;/|]*)?$/;
const SPACED_DIGITS = /(?<!\d|\d\/)\d([ -]\d){2,3}(?![\d/])/g;
/** How many characters after a card a bare number is still taken for its code. */
const REACH = 80;

export interface FoundCode extends Span {
  digits: string;
}

interface Surroundings {
  before: string;
  after: string;
  /** The text since the last card or code. */
  since: string;
  /** What that text starts from, if it is within reach. */
  follows: 'card' | 'code' | undefined;
  /** The last card has a code of four digits. */
  longCode: boolean;
  touchesCard: boolean;
  leadsToCard: boolean;
}

/** `folded` has its cards blanked. `expected` says that the agent has just asked for a code. */
export function findCodes(
  folded: string,
  { cards, expected }: { cards: FoundCard[]; expected: boolean },
): FoundCode[] {
  const text = folded.replace(PHONE_OR_DATE, (match) => ' '.repeat(match.length));
  const codes: FoundCode[] = [];
  let nextCard = 0;
  for (const group of splitCodes(text)) {
    while ((cards[nextCard]?.end ?? Infinity) <= group.start) nextCard += 1;
    const around = lookAround(text, group, [cards[nextCard - 1], cards[nextCard]], codes.at(-1));
    const code =
      group.digits.length > 4
        ? readRunOnCode(group, around)
        : isCode(group, around, expected) && group;
    if (code) codes.push(code);
  }
  return codes;
}

/** Groups long enough to hold a code. "1 2 3" is one. */
function splitCodes(text: string): DigitGroup[] {
  const spaced = [...text.matchAll(SPACED_DIGITS)].map(({ 0: match, index: start }) => ({
    start,
    end: start + match.length,
    digits: match.replace(/\D/g, ''),
  }));
  return [...splitNumbers(text, 3), ...spaced].sort((first, second) => first.start - second.start);
}

function lookAround(
  text: string,
  group: Span,
  [lastCard, nextCard]: (FoundCard | undefined)[],
  lastCode?: Span,
): Surroundings {
  const lastEnd = Math.max(lastCard?.end ?? -Infinity, lastCode?.end ?? -Infinity);
  const last = lastEnd === lastCard?.end ? 'card' : 'code';
  return {
    before: textBefore(text, group),
    after: textAfter(text, group),
    since: text.slice(Math.max(0, lastEnd, group.start - REACH), group.start),
    follows: group.start - lastEnd <= REACH ? last : undefined,
    longCode: lastCard?.digits.length === 15,
    touchesCard: lastCard?.end === group.start,
    leadsToCard:
      !!nextCard &&
      nextCard.start - group.end < 16 &&
      UP_TO_CARD.test(text.slice(group.end, nextCard.start)),
  };
}

function isCode({ digits }: DigitGroup, around: Surroundings, expected: boolean): boolean {
  const { before, after, since, follows, leadsToCard } = around;
  if (isExpiry(digits, around)) return false;
  if (endsInCodeName(before)) return true;
  if (isCalledOther(before) || OTHER_AFTER.test(after)) return false;
  if (expected || follows === 'card' || leadsToCard) return true;
  if (follows === 'code' && CORRECTION.test(since + after.charAt(0))) return true;
  return (
    CODE_NAME.test(since) ||
    NAMED_AFTER.test(after) ||
    isCalledJustCode(before) ||
    endsInExpiry(before)
  );
}

/** A four-digit code can look like an expiry, so its place decides. */
function isExpiry(digits: string, around: Surroundings): boolean {
  const { before, after, since, follows, longCode } = around;
  if (!YEAR.test(digits) && !MONTH_AND_YEAR.test(digits)) return false;
  if (endsInCodeName(before)) return CODE_FOLLOWS.test(after) && before.includes('exp');
  if (endsInExpiry(before) || NAMED_AFTER.test(after)) return false;
  if (follows === 'card') {
    if (HOLDS_EXPIRY.test(since) || EXPIRY_FOLLOWS.test(after)) return false;
    return !longCode || YEAR.test(digits) || isCalledExpiry(before) || /\d{4}/.test(after);
  }
  if (isCalledExpiry(before) || CODE_FOLLOWS.test(after)) return true;
  return (
    YEAR.test(digits) &&
    /(\d ?[/-]|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ \d,]{0,4}) ?$/.test(
      before,
    )
  );
}

/** The code in digits that also hold the expiry, or that are too many for a code. */
function readRunOnCode(group: DigitGroup, around: Surroundings): FoundCode | undefined {
  const { before, since, follows, touchesCard } = around;
  if (endsInCodeName(before)) return group;
  if (
    follows !== 'card' ||
    ONLY_EXPIRY.test(group.digits) ||
    /[a-z]/.test(since.replace(/exp[a-z]*/, ''))
  )
    return undefined;
  const pattern = /\d[/-]$/.test(before) ? YEAR_THEN_CODE : EXPIRY_THEN_CODE;
  const digits = pattern.exec(group.digits)?.[1];
  if (digits) return { start: group.end - digits.length, end: group.end, digits };
  return touchesCard ? group : undefined;
}
