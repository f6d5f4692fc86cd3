import { callsOf, isStep, outcomeOf, type Exchange } from '../conversation/conversation.js';
import type { WindowMarks } from '../storage/documents.js';
import { SHRUNK_RESULT_LENGTH } from './build-contents.js';

const MOST = { exchanges: 60, entries: 480, characters: 240_000, resultCharacters: 60_000 };
// A window that moves goes this far under its bounds, so that its start then holds for some turns
// and Gemini's cache can serve it.
const AFTER_MOVING = 0.84;
const EXCHANGES_KEPT_WHOLE = 3;

/**
 * Bounds what the model is sent: first old results shrink, then the oldest exchanges go. Between
 * turns it `makesRoom` for one more, so that what goes can be summarized before that comes.
 */
export function moveWindow(
  all: Exchange[],
  marks: WindowMarks,
  { makesRoom = false } = {},
): WindowMarks {
  const exchanges = all.filter(({ start }) => start >= marks.start);
  const count = exchanges.length;
  const share = makesRoom ? (MOST.exchanges - 0.5) / MOST.exchanges : 1;
  const startOf = (index: number): number => exchanges.at(index)?.start ?? marks.start;
  if (fits(exchanges, marks.shrunkBefore, share) && resultsFit(exchanges, marks.shrunkBefore)) {
    return marks;
  }
  let shrunkBefore = Math.max(marks.shrunkBefore, startOf(-EXCHANGES_KEPT_WHOLE));
  if (!resultsFit(exchanges, shrunkBefore) || measure(exchanges, shrunkBefore) > MOST.characters) {
    shrunkBefore = Math.max(shrunkBefore, startOf(-1));
  }
  if (measure(exchanges, shrunkBefore) > MOST.characters) {
    // The model has not yet read the results of the last step, so only those stay whole.
    shrunkBefore = exchanges.at(-1)?.moves.findLast(isStep)?.sequence ?? shrunkBefore;
  }
  if (!fits(exchanges, shrunkBefore, share)) {
    while (exchanges.length > 1 && !fits(exchanges, shrunkBefore, AFTER_MOVING)) exchanges.shift();
  }
  return { ...marks, start: exchanges.length < count ? startOf(0) : marks.start, shrunkBefore };
}

function fits(exchanges: Exchange[], shrunkBefore: number, share: number): boolean {
  return (
    exchanges.length <= MOST.exchanges * share &&
    sum(exchanges.map(({ entries }) => entries)) <= MOST.entries * share &&
    measure(exchanges, shrunkBefore) <= MOST.characters * share
  );
}

function resultsFit(exchanges: Exchange[], shrunkBefore: number): boolean {
  const whole = listResults(exchanges).filter(({ step }) => step >= shrunkBefore);
  return sum(whole.map(({ size }) => size)) <= MOST.resultCharacters;
}

function measure(exchanges: Exchange[], shrunkBefore: number): number {
  const results = listResults(exchanges).map(({ step, size }) =>
    step < shrunkBefore ? Math.min(size, SHRUNK_RESULT_LENGTH) : size,
  );
  return sum(results) + sum(exchanges.map(({ size }) => size));
}

function listResults(exchanges: Exchange[]): { step: number; size: number }[] {
  return exchanges.flatMap(callsOf).flatMap((call) => outcomeOf(call) ?? []);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
