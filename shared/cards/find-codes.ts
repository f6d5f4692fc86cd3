import type { FoundCard } from './find-cards.js';
import { byStart, replaceSpans, type Span } from './fold-text.js';
import * as names from './names.js';
import { weighOtherNumbers } from './other-numbers.js';
import type { AskedFor } from './read-asked-for.js';
import { FEWEST_DIGITS, splitRuns } from './split-runs.js';
import { MONTH_AND_YEAR } from './weigh-reading.js';

const ANY_NAME = `${names.CODE_NAME.source}|${names.SHARED_CODE_NAME.source}`;
const EXPIRY = '(?<![\\d/-])(?:0?[1-9]|1[0-2]) ?[/-] ?(?:20)?[2-4]\\d';
const LINK = "(?:[^\\p{L}\\d]|\\b(?:is|are|number|code|ist|es|est)\\b|'s|[éは是]){0,6}";
const endsInName = names.endsIn(ANY_NAME, LINK);
const endsInOwnName = names.endsIn(names.CODE_NAME.source, LINK);
const endsInWordCode = names.endsIn(
  '^|[^\\p{L} ] ?|\\b(?:the|my|and|with) ',
  'code|c[oó]digo|codice|код',
  LINK,
);
const endsInExpiry = names.endsIn(EXPIRY, '[\\s,;/|-]{0,4}');
/** As in "deliver on 10/28". */
const endsInDay = names.endsIn("\\p{L}(?<!exp[a-z]*|date|thru|is|'s|and) ", EXPIRY, '\\W{0,4}');
/** A word or two in the expiry's own clause, in whatever language, will be the code's name. */
const endsInExpiryAndWords = names.endsIn(EXPIRY, '(?: \\p{L}+){1,2}:? ');
const HOLDS_NAME = new RegExp(ANY_NAME, 'iu');
const NAME_FOLLOWS = new RegExp(
  `^[ (=-]*((is|are|for|as) )?((the|my) )?(${ANY_NAME})(?!\\W{0,3}(is )?\\d{3})`,
  'iu',
);
/** No word of its own leads up to it, but for "and" or the holder's name. */
const STANDS_ALONE = /(^|[^\p{L} ]) *((and|then) |(\p{Lu}\p{L}+ ){2,3})?$/u;
const UNIT_FOLLOWS =
  /^ ?((\p{L}+ )?(dollar|buck|euro|pound|peso|rupee|franc|cent|point|dirham|libra|livre)s?\b|(yen|yuan|kr|kron[eo][rn]|quid|reais|d[oó]lares|dollari|franken|pfund|lir[ae]|lei|rupiah|baht)\b|zł|руб|евро|доллар|грн|[円元원块])|^ (\p{L}+ ){1,2}(st|street|ave|avenue|rd|road|lane|drive)\b/iu;
const LEADS_TO_EXPIRY_AND_CARD = /^[\s,;/|]*\d\d?[/-]\d{2,4}[\s,;/|]*\0/;
const CORRECTION = /\b(no|not|sorry|oops|wait|meant?|actually|typo|rather|or|correction)\b|\*/i;
const YEAR = /^(19|20)\d\d$/;
/** A group of digits, or a code that is spelled out as "1 2 3". */
const NUMBER = /(?<!\d\/?)\d(?:[ -]\d){2,3}(?![\d/])|\d{3,}/g;
/** A number that could be a sum of money, and so no part of a date or of a name such as B-1001. */
const FIGURE = /(?<![\d/a-z-])(?!20[2-4]\d\b)[1-9]\d*(?:[.,]\d{1,2})?(?![\d/-])/gi;
const EXPIRY_THEN_CODE = /(?<=^(?:0[1-9]|1[0-2])[/-]?(?:20)??[2-4]\d)\d{3,4}$/;
const ONLY_EXPIRY = /^(0[1-9]|1[0-2])20[2-4]\d$/;
/** How many characters after a card a bare number may be its code. */
const REACH = 80;
/** Every named number is a code. Of the others, a card that has no named one has the heaviest. */
const WEIGHT = { named: 5, afterExpiry: 4, askedFor: 3, byCard: 2, likeExpiry: 1 };

export interface FoundCode extends Span {
  digits: string;
}

interface Setting {
  before: string;
  after: string;
  /** The card that it follows, if that is within reach. */
  card: FoundCard | undefined;
  asked: boolean;
  isOtherNumber: boolean;
}

/** The security codes of a folded text. */
export function findCodes(plain: string, cards: FoundCard[], askedFor: AskedFor[]): FoundCode[] {
  const asked = askedFor.includes('CVV');
  const text = replaceSpans(plain, cards, ({ start, end }) => '\0'.repeat(end - start));
  const others = weighOtherNumbers(text);
  const inLongNumber = new Uint8Array(text.length);
  for (const { start, end, digits } of splitRuns(text.replaceAll('\0', 'x'))) {
    if (digits.length >= FEWEST_DIGITS) inLongNumber.fill(1, start, end);
  }
  const named: FoundCode[] = [];
  /** The likeliest code before the first card, and after each. */
  const likeliest = new Map<number, FoundCode & { weight: number }>();
  const amountAt = findAmount(text, others, askedFor);
  let passed = 0;
  for (const { 0: written, index: start } of text.matchAll(NUMBER)) {
    const end = start + written.length;
    while ((cards[passed]?.end ?? Infinity) <= start) passed += 1;
    const card =
      start - (cards[passed - 1]?.end ?? -Infinity) <= REACH ? cards[passed - 1] : undefined;
    const [before, after] = [names.textBefore(text, start), names.textAfter(text, end)];
    const isOtherNumber = others[start] !== 0 || (!card && inLongNumber[start] === 1);
    const setting = { before, after, card, asked, isOtherNumber };
    const digits = written.replace(/\D/g, '');
    const code = digits.length > 4 ? readLongCode(digits, end, setting) : { start, end, digits };
    if (!code) continue;

    const weight = digits.length > 4 ? WEIGHT.named : weighCode(digits, setting);
    if (start === amountAt && weight < WEIGHT.afterExpiry) continue;
    const rival = likeliest.get(passed);
    const between = rival && start - rival.end <= 24 ? text.slice(rival.end, end + 1) : '';
    const corrects = CORRECTION.test(between) && !isSomethingElse(setting);
    if (weight === WEIGHT.named || corrects) named.push(code);
    if (weight > (rival?.weight ?? 0) && !corrects) likeliest.set(passed, { ...code, weight });
  }
  // What leads up to a card is its code only if no likelier one follows.
  const [leading = 0, following = 0] = [0, 1].map((place) => likeliest.get(place)?.weight);
  if (cards.length === 1 && following > (asked ? leading : 0)) likeliest.delete(0);
  const unnamed = [...likeliest.values()].filter(({ weight }) => weight < WEIGHT.named);
  return [...named, ...unnamed].sort(byStart);
}

/** Where the answer to a question about an amount starts, if that is a bare number. */
function findAmount(text: string, others: Uint8Array, askedFor: AskedFor[]): number | undefined {
  if (!askedFor.includes('AMOUNT')) return undefined;
  const figures = [...text.matchAll(FIGURE)].flatMap(({ 0: written, index: start }) => {
    const [before, after] = [
      names.textBefore(text, start),
      names.textAfter(text, start + written.length),
    ];
    const isMarked = others[start] !== 0 || UNIT_FOLLOWS.test(after) || names.endsInPayment(before);
    return endsInName(before) || endsInWordCode(before) ? [] : { start, isMarked };
  });
  if (figures.some(({ isMarked }) => isMarked)) return undefined;
  const [first, last] = [figures[0]?.start, figures.at(-1)?.start];
  const [card, code] = [text.indexOf('\0'), askedFor.indexOf('CVV')];
  // Whoever gives a card's expiry gives its code too, and what follows a card first is that.
  if (card !== -1 && card < (first ?? 0))
    return code === -1 && first === last && !/\d[/-]\d|20[2-4]\d/.test(text) ? first : undefined;
  // Answers come in the order of their questions. One alone may be either, so it is hidden.
  if (code !== -1 && code < askedFor.indexOf('AMOUNT')) return first === last ? undefined : last;
  return card !== -1 || first !== last ? first : undefined;
}

/** Zero when nothing marks it as a code. */
function weighCode(digits: string, setting: Setting): number {
  const { before, after, card, asked } = setting;
  const likeExpiry = MONTH_AND_YEAR.test(digits) || YEAR.test(digits);
  const clause = before.replace(/^[^]*[\0.!?]/, '') + after.replace(/[,.!?\n][^]*/, '');
  if (names.ONE_TIME.test(clause) && !names.CODE_NAME.test(clause)) return 0;
  // In "expiry and cvc: 1230 123" the name is that of the second number.
  if (likeExpiry && /^[\s,;/|]+\d{3,4}(?!\d)/.test(after) && !endsInExpiry(before)) {
    if (!endsInName(before) || /exp/i.test(before)) return 0;
  }
  if (endsInName(before)) return WEIGHT.named;
  if (isSomethingElse(setting)) return 0;
  if (NAME_FOLLOWS.test(after)) return WEIGHT.named;

  const alone = STANDS_ALONE.test(before) && !/^ (is|was|each|per)\b/.test(after);
  // A card of 15 digits has a code of four.
  const fits = digits.length === 3 || card?.digits.length === 15;
  if (endsInWordCode(before) && (fits || card || asked)) return WEIGHT.named;
  // A year is a code only as the whole answer, or after the expiry of a card with such a code.
  const isYear = card ? !(fits && alone && /\0[^\0]*\d[^\0]*$/.test(before)) : /\d/.test(before);
  if (YEAR.test(digits) && isYear) return 0;
  const isDated = endsInDay(before) || /^ \p{Ll}/u.test(after);
  if (endsInExpiry(before) && (card || asked || !isDated)) return WEIGHT.afterExpiry;
  const expected = asked || HOLDS_NAME.test(before);
  if (expected && !/\b(exp[a-z]*|valid|thru)\b\D{0,10}$/i.test(before))
    return likeExpiry ? WEIGHT.likeExpiry : WEIGHT.askedFor;
  if (card && fits && (alone || endsInExpiryAndWords(before)))
    return likeExpiry ? WEIGHT.likeExpiry : WEIGHT.byCard;
  return alone && LEADS_TO_EXPIRY_AND_CARD.test(after) && digits.length === 3 ? WEIGHT.byCard : 0;
}

function isSomethingElse({ before, after, isOtherNumber }: Setting): boolean {
  if (isOtherNumber || UNIT_FOLLOWS.test(after)) return true;
  return [names.endsInOtherThing, names.endsInOtherNumber, names.endsInPayment].some((ends) =>
    ends(before),
  );
}

/** The code in digits that also hold the expiry, or that are too many for one. */
function readLongCode(digits: string, end: number, setting: Setting): FoundCode | undefined {
  const { before, card, asked } = setting;
  const month = /(?<!\d)\d\d[/-]$/.exec(before)?.[0] ?? '';
  const mayRunOn = (card || asked) && !/\d{3}-$/.test(before) && !ONLY_EXPIRY.test(digits);
  const runOn = mayRunOn && !isSomethingElse(setting) && EXPIRY_THEN_CODE.exec(month + digits)?.[0];
  const code = runOn || (endsInOwnName(before) ? digits : undefined);
  return code ? { start: end - code.length, end, digits: code } : undefined;
}
