import type { WindowMarks } from '../sessions/database.js';
import type { Logged } from '../sessions/entry.js';
import { SHRUNK_RESULT_LENGTH, splitExchanges } from './build-contents.js';

const MOST = { exchanges: 60, entries: 480, characters: 240_000, resultCharacters: 60_000 };
// A window that moves goes this far under its bounds, so that its start then holds for some turns
// and Gemini's cache can serve it.
const AFTER_MOVING = 0.85;
const EXCHANGES_KEPT_WHOLE = 3;

/** Bounds what the model is sent: first old results shrink, then the oldest exchanges go. */
export function moveWindow(entries: Logged[], marks: WindowMarks): WindowMarks {
  const exchanges = splitExchanges(entries, marks.start);
  const startOf = (index: number): number => exchanges.at(index)?.[0]?.sequence ?? marks.start;
  if (fits(exchanges, marks.shrunkBefore, 1) && resultsFit(exchanges, marks.shrunkBefore)) {
    return marks;
  }
  let shrunkBefore = Math.max(marks.shrunkBefore, startOf(-EXCHANGES_KEPT_WHOLE));
  if (!resultsFit(exchanges, shrunkBefore) || measure(exchanges, shrunkBefore) > MOST.characters) {
    shrunkBefore = Math.max(shrunkBefore, startOf(-1));
  }
  if (measure(exchanges, shrunkBefore) > MOST.characters) {
    // The model has not yet read the results of the last step, so only those stay whole.
    const lastStep = exchanges.at(-1)?.findLast((entry) => entry.kind === 'step');
    shrunkBefore = lastStep?.sequence ?? shrunkBefore;
  }
  if (!fits(exchanges, shrunkBefore, 1)) {
    while (exchanges.length > 1 && !fits(exchanges, shrunkBefore, AFTER_MOVING)) exchanges.shift();
  }
  return { ...marks, start: startOf(0), shrunkBefore };
}

function fits(exchanges: Logged[][], shrunkBefore: number, share: number): boolean {
  return (
    exchanges.length <= MOST.exchanges * share &&
    exchanges.flat().length <= MOST.entries * share &&
    measure(exchanges, shrunkBefore) <= MOST.characters * share
  );
}

function resultsFit(exchanges: Logged[][], shrunkBefore: number): boolean {
  const whole = exchanges
    .flat()
    .filter((entry) => entry.kind === 'result' && entry.step >= shrunkBefore);
  return measure([whole], shrunkBefore) <= MOST.resultCharacters;
}

function measure(exchanges: Logged[][], shrunkBefore: number): number {
  return exchanges.flat().reduce((sum, entry) => {
    const shrunk = entry.kind === 'result' && entry.step < shrunkBefore;
    return sum + (shrunk ? Math.min(entry.size, SHRUNK_RESULT_LENGTH) : entry.size);
  }, 0);
}
