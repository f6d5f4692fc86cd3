import { findIssuer, passesLuhn } from '../tool/fields/card-digits.js';
import { byStart, overlaps, type Span } from './fold-text.js';
import * as names from './names.js';
import { weighOtherNumbers } from './other-numbers.js';
import { FEWEST_DIGITS, MOST_DIGITS, splitRuns, type Group, type Run } from './split-runs.js';
import {
  ENOUGH,
  isSeries,
  MOST_PRINTED_GROUPS,
  weighReading,
  type Label,
  type Reading,
  type Verdict,
} from './weigh-reading.js';

const CODE_FOLLOWS = /cv[vc]|code|\d\/\d+\W+\d{3}(?!\d)/i;
const EXPIRY_AND_CODE = /^(0[1-9]|1[0-2])(20)?[2-4]\d\d{3,4}$/;
/** A word or two between groups, in any language: "5555 then 5555 then 5555 then 4444". */
const WORDS_BETWEEN =
  /(?<=\d{4})[\s\p{P}]{0,3}[\p{L}\p{M}]{1,12}(?:[\s\p{P}]{1,3}[\p{L}\p{M}]{1,12})?[\s\p{P}]{0,3}(?=\d)/gu;
const NAMES_NEXT_NUMBER = /exp|code|cv[vc]|csc|ccv|cid/i;
const LONGEST_EXPIRY_AND_CODE = 10;
const STARTS_WITH_EXPIRY = /^(0?[1-9]|1[0-2])[\s.-]*(20)?[2-4]\d(\D+\d{3,4}|\d{3,4})?$/;

export interface FoundCard extends Span {
  digits: string;
  valid: boolean;
  label: Label;
}

export interface Search {
  /** The agent has just asked for a card number. */
  asked?: boolean;
  /** A person wrote the text, and may have run the number into its expiry or code. */
  typed?: boolean;
  /** Words stood between its groups, so a short last one is no code. */
  dictated?: boolean;
}

type Candidate = FoundCard & Verdict;

/** The valid and the mistyped card numbers of a folded text, in order. */
export function findCards(plain: string, search: Search = {}): FoundCard[] {
  const written = findWritten(plain, search);
  if (!search.typed || !/\d{4}\D{1,33}\d{4}/.test(plain)) return written;
  const dictated = findDictated(plain, search);
  if (dictated.length === 0) return written;
  const whole = written.filter(({ digits }) => digits.length >= FEWEST_DIGITS);
  return dropOverlapping([...whole, ...dictated, ...written], plain.length);
}

function findDictated(plain: string, search: Search): FoundCard[] {
  let previous = '';
  const joined = plain.replace(WORDS_BETWEEN, (words, at: number) => {
    // Other words before a short group set it off, as they would an amount.
    const setsOff = words !== previous && !/^\d{4}/.test(names.textAfter(plain, at + words.length));
    previous = words;
    return NAMES_NEXT_NUMBER.test(words) ? words : (setsOff ? '-' : ' ').repeat(words.length);
  });
  if (joined === plain) return [];
  // Numbers stand so in any sentence, so only a card's own form will do.
  return findWritten(joined, { ...search, dictated: true }).filter(
    ({ valid, sure, form, label, start, end }) => {
      const written = joined.slice(start, end);
      if (!form || form === 'odd' || written === plain.slice(start, end)) return false;
      if (label === 'card' || label === 'asked') return valid || form === 'plain';
      return sure && /^\d{4} /.test(written) && label !== 'others';
    },
  );
}

function findWritten(plain: string, search: Search): (FoundCard & Partial<Verdict>)[] {
  const runs = splitRuns(plain);
  const long = runs.filter(({ digits }) => digits.length >= FEWEST_DIGITS);
  if (long.length === 0 && !search.asked) return [];
  const others = weighOtherNumbers(plain);
  const candidates = long.flatMap((run) => dropJoined(readRun(plain, run, others, search)));
  if (search.asked && candidates.length === 0) return findPieces(plain, runs, others);

  // The likeliest first: in "1001 4242 4242 4242 4242" the first four groups also look like a card.
  candidates.sort(
    (first, second) =>
      Number(second.sure) - Number(first.sure) ||
      Number(second.whole) - Number(first.whole) ||
      second.weight - first.weight,
  );
  return dropOverlapping(candidates, plain.length);
}

/** Keeps each that no earlier one overlaps, in the order of the text. */
function dropOverlapping<Found extends Span>(spans: Found[], textLength: number): Found[] {
  const taken = new Uint8Array(textLength);
  const kept = spans.filter(({ start, end }) => {
    const free = !taken.subarray(start, end).includes(1);
    if (free) taken.fill(1, start, end);
    return free;
  });
  return kept.sort(byStart);
}

/** In "380, 5555 5555 5555 4444" all 19 digits are valid too, but nobody writes a card so. */
function dropJoined(candidates: Candidate[]): Candidate[] {
  return candidates.filter((joined, index) => {
    if (joined.form !== 'odd') return true;
    // They are in the order of their starts, and only a few begin at each group.
    const near = candidates.slice(Math.max(0, index - MOST_DIGITS), index + MOST_DIGITS);
    return !near.some(
      (card) =>
        card.form === 'plain' &&
        (card.sure ? overlaps(card, joined) : card.start > joined.start && card.end === joined.end),
    );
  });
}

function readLabel(plain: string, run: Run, asked = false): Label {
  const before = names.textBefore(plain, run.start);
  if (names.endsInPlural(before)) return isOneNumber(run) ? 'other' : 'others';
  if (names.endsInOtherThing(before) || names.endsInOtherNumber(before)) return 'other';
  if (names.endsInCardName(before)) return 'card';
  return asked && !names.endsInNoun(before) ? 'asked' : 'none';
}

/** "My bills 4242 4242 4242 4241" names no list: its groups are as alike as only a card's are. */
function isOneNumber({ groups }: Run): boolean {
  return groups.length === 1 || new Set(groups.map(({ digits }) => digits)).size < groups.length;
}

/** Weighs every stretch of a run that is as long as a card. */
function readRun(plain: string, run: Run, others: Uint8Array, search: Search): Candidate[] {
  const runLabel = readLabel(plain, run, search.asked);
  const isFree = ({ start }: Group): boolean => others[start] === 0;
  const candidates: Candidate[] = [];
  let offset = 0;
  for (const [from, { start, digits: firstDigits }] of run.groups.entries()) {
    const issuer = findIssuer(run.digits.slice(offset, offset + 6));
    const usual = issuer?.usualLengths[0] ?? Infinity;
    // What was named or asked for comes first in its run.
    const label = from === 0 || runLabel.startsWith('other') ? runLabel : 'none';
    const before = run.groups.slice(Math.max(0, from - 2), from).reverse();
    let [count, otherNumber] = [0, 0];
    for (let to = from; to < run.groups.length && count < MOST_DIGITS; to += 1) {
      const last = run.groups[to] as Group;
      count += last.digits.length;
      otherNumber = Math.max(otherNumber, others[last.start] ?? 0);
      if (count < FEWEST_DIGITS) continue;
      const digits = run.digits.slice(offset, offset + count);
      // A long list has a great many stretches in more groups than any card is printed in.
      if (from > 0 && to - from >= MOST_PRINTED_GROUPS && !(issuer && passesLuhn(digits))) continue;
      const reading: Reading = {
        digits,
        groups: run.groups.slice(from, to + 1),
        issuer,
        sides: [takeWhile(before, isFree), takeWhile(run.groups.slice(to + 1, to + 3), isFree)],
        otherNumber,
        label,
        expiryFollows: names.EXPIRY_FOLLOWS.test(names.textAfter(plain, last.end)),
        runsOn: false,
      };
      if (!search.typed && label !== 'card' && isLikelyData(reading)) continue;
      const runOn = search.typed && count - usual > 1 && readRunOn(reading, last, usual);
      if (runOn && runOn.weight >= ENOUGH) candidates.push({ ...runOn, start, label });
      const verdict = weighReading(reading);
      if (verdict.weight < ENOUGH) continue;
      // Nineteen valid digits may be a valid sixteen and their code, unless the code comes later.
      const shorter = candidates.at(-1);
      if (
        search.typed &&
        !search.dictated &&
        shorter?.sure &&
        shorter.digits === digits.slice(0, -3)
      ) {
        verdict.whole &&= CODE_FOLLOWS.test(names.textAfter(plain, last.end));
      }
      candidates.push({ ...verdict, start, end: last.end, digits, label });
    }
    offset += firstDigits.length;
  }
  return candidates;
}

/** Programs and models write tables, lists and barcodes far more often than a card in such a form. */
function isLikelyData({ digits, groups }: Reading): boolean {
  return digits.length === FEWEST_DIGITS || groups.slice(1).some(({ endsItem }) => endsItem);
}

/** A number that its expiry, its code or another card follows with nothing between. */
function readRunOn(
  reading: Reading,
  last: Group,
  length: number,
): Omit<Candidate, 'start' | 'label'> | undefined {
  const [digits, tail] = [reading.digits.slice(0, length), reading.digits.slice(length)];
  if (tail.length >= last.digits.length || isSeries(reading.groups)) return undefined;
  const expiryFollows = EXPIRY_AND_CODE.test(tail);
  if (reading.label.startsWith('other') && !expiryFollows) return undefined;
  const groups = reading.groups.with(-1, { ...last, digits: last.digits.slice(0, -tail.length) });
  const verdict = weighReading({ ...reading, digits, groups, expiryFollows, runsOn: true });
  if (!verdict.valid && !expiryFollows) return undefined;
  // Otherwise there is no telling where the number ends, so all of it goes.
  return verdict.valid && tail.length <= LONGEST_EXPIRY_AND_CODE
    ? { ...verdict, digits, end: last.end - tail.length }
    : { ...verdict, digits, end: last.end, valid: false, sure: false };
}

/** Parts of a number that was asked for and comes over several messages. They count as mistyped. */
function findPieces(plain: string, runs: Run[], others: Uint8Array): FoundCard[] {
  const wordless = !/\p{L}/u.test(plain);
  return runs
    .filter((run) => {
      const text = plain.slice(run.start, run.end);
      // Four digits alone give nothing away, and may be a code or an amount.
      const shape = wordless ? /^[\d\s-]{5,}$/ : /^\d{4}([ -]?\d{4}){1,3}$/;
      if (run.digits.length < 5 || !shape.test(text) || STARTS_WITH_EXPIRY.test(text)) return false;
      const isOther = isSeries(run.groups) || run.groups.some(({ start }) => others[start] !== 0);
      return !isOther && ['asked', 'card'].includes(readLabel(plain, run, true));
    })
    .map(({ start, end, digits }) => ({ start, end, digits, valid: false, label: 'asked' }));
}

function takeWhile(groups: Group[], holds: (group: Group) => boolean): Group[] {
  const stop = groups.findIndex((group) => !holds(group));
  return stop === -1 ? groups : groups.slice(0, stop);
}
