import { textAfter, textBefore, type DigitGroup, type Span } from './split-numbers.js';

export const CODE_NAME =
  /\b(cvv2?|cvc2?|cv2|ccv|csc|cvn|cid)(?![a-z])|\b(sec|security|card|card verification) (code|value)|security number|(digits?|numbers?|code) (on|from|at) the (back|front|reverse)|back of (the|my|your) card|(three|four|3|4)[ -]digit (code|number)/;
const NAMED_BEFORE = new RegExp(`(${CODE_NAME.source})[^\\d$€£]{0,32}$`);
const NAMED_AFTER = new RegExp(
  `^[\\s(=-]*((is|for|as) )?((the|my) )?((3|three) )?(${CODE_NAME.source})`,
);
const NOT_A_CODE_BEFORE =
  /([$€£¥#+]\s?|[a-z]-|\d[.,/:]|\b(usd|eur|gbp|pay|paying|charge|amount|total|for|make it|order|invoice|account|id|zip|room|apt)\b[\s:=]*(is |of |number )?)$/;
const NOT_A_CODE_AFTER =
  /^([.,]\d\d?(?![\d/])|[/:]\d|%|\s?([$€£]|usd|eur|gbp|dollars?|bucks|euros?|pounds))/;
const EXPIRY_BEFORE =
  /(\d ?[/-] ?|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ,.-]*|\b(exp[a-z]*|valid|thru|year)\b[\s.:]*(date|is|in|on| )*)$/;
const MONTH = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec';
// What people put between a card's number, expiry and code.
const FILLER = new RegExp(
  `^([\\s,;:/|().=-]|\\b(exp[a-z]*|(${MONTH})[a-z]*|valid|thru|through|until|date|and|then|with|the|it|its|is|in|on|my|code|back)\\b)*$`,
);

export interface FoundCode extends Span {
  digits: string;
}

/** `expected` says that the agent has just asked for a security code. */
export function findCodes(
  folded: string,
  groups: DigitGroup[],
  { cards, expected }: { cards: Span[]; expected: boolean },
): FoundCode[] {
  const cardEnds = new Set(cards.map(({ end }) => end));
  const codes: FoundCode[] = [];
  // Where a card's details so far end, and whether its expiry was among them.
  let details: { end: number; hasExpiry: boolean } | undefined;
  let nextCard = 0;

  for (const group of joinSpacedDigits(folded, groups)) {
    for (let card = cards[nextCard]; card && card.end <= group.start; card = cards[++nextCard]) {
      details = { end: card.end, hasExpiry: false };
    }
    const gap = details ? folded.slice(details.end, Math.min(group.start, details.end + 41)) : '';
    if (gap.length > 40 || !FILLER.test(gap)) details = undefined;
    const before = textBefore(folded, group);
    const after = textAfter(folded, group);
    const { digits } = group;

    if (details && cardEnds.has(details.end) && /^(0[1-9]|1[0-2])(20)?\d\d\d{3,4}$/.test(digits)) {
      const length = digits.length % 2 === 1 ? 3 : 4;
      codes.push({ start: group.end - length, end: group.end, digits: digits.slice(-length) });
    } else if (isExpiryPart(digits, before, after, details)) {
      details = {
        end: group.end,
        hasExpiry: Boolean(details?.hasExpiry) || !/^ ?[/-] ?\d/.test(after),
      };
    } else if (digits.length === 3 || digits.length === 4) {
      const named = NAMED_BEFORE.test(before) || NAMED_AFTER.test(after);
      const other =
        NOT_A_CODE_AFTER.test(after) ||
        (!details && NOT_A_CODE_BEFORE.test(before)) ||
        isPhonePart(before, after, details);
      if (!other && (named || expected || details)) codes.push(group);
      details = undefined;
    }
  }
  return codes;
}

function isExpiryPart(
  digits: string,
  before: string,
  after: string,
  details: { hasExpiry: boolean } | undefined,
): boolean {
  if (digits.length <= 2) return details !== undefined || /^ ?\/ ?(20)?\d\d(?![\d/])/.test(after);
  if (digits.length !== 4 || NAMED_BEFORE.test(before.slice(-16))) return false;
  const couldBe = /^(20[2-5]\d|(0[1-9]|1[0-2])[2-5]\d)$/.test(digits);
  if (!couldBe) return false;
  if (digits.startsWith('20') && (details || /^-\d\d/.test(after))) return true;
  if (details) return !details.hasExpiry;
  return EXPIRY_BEFORE.test(before) || /^[\s,]+\d{3}(?![\d-])/.test(after);
}

function isPhonePart(before: string, after: string, details: object | undefined): boolean {
  return !details && (/\d{3}\)?[ -]$/.test(before) || /^\)?[ -]\d{3}[ -]?\d{4}/.test(after));
}

/** "1 2 3" is one code. */
function joinSpacedDigits(folded: string, groups: DigitGroup[]): DigitGroup[] {
  const joined: DigitGroup[] = [];
  for (const [index, group] of groups.entries()) {
    const previous = joined.at(-1);
    const singles = group.digits.length === 1 && groups[index - 1]?.digits.length === 1;
    if (
      previous &&
      singles &&
      group.start === previous.end + 1 &&
      /[ -]/.test(folded.charAt(previous.end))
    ) {
      joined[joined.length - 1] = {
        ...previous,
        end: group.end,
        digits: previous.digits + group.digits,
      };
    } else {
      joined.push(group);
    }
  }
  return joined;
}
