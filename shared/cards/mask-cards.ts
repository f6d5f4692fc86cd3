import { findCards } from './find-cards.js';
import { foldText, replaceSpans, type Span } from './fold-text.js';
import { readCalled } from './ids.js';
import { replaceInData, type Sighting } from './replace-in-data.js';
import { FEWEST_DIGITS, isGap, mayHoldCard, splitRuns } from './split-runs.js';

/** Nothing further than this after a number bears on it. The rest of an IBAN reaches furthest. */
const LOOKAHEAD = 48;

/** What to write in place of a number's mask, if anything. */
type Spare = (number: Pick<Sighting, 'digits' | 'written' | 'called'>) => string | undefined;

/** Shows only the last four digits of each valid card. */
export function maskCards(text: string, spare?: Spare): string {
  let [before, masked] = [text, maskOnce(text, false, spare)];
  // With a card gone, the digits beside it may read as another, and so on down a long run.
  while (masked !== before) [before, masked] = [masked, maskOnce(masked, true, spare)];
  return masked;
}

function maskOnce(text: string, wholeRuns: boolean, spare?: Spare): string {
  if (!mayHoldCard(text)) return text;
  const { plain, locate } = foldText(text);
  const cards = findCards(plain).filter(({ valid }) => valid);
  const starts = new Set(cards.map(({ start }) => start));
  const found: (Span & { digits: string })[] = wholeRuns
    ? splitRuns(plain).filter(({ groups }) => groups.some(({ start }) => starts.has(start)))
    : cards;
  const named = found.map((span) => locate({ ...span, called: spare && readCalled(plain, span) }));
  return replaceSpans(
    text,
    named,
    (number) =>
      spare?.({ ...number, written: text.slice(number.start, number.end) }) ??
      writeMask(number.digits),
  );
}

/** For readers who get no number back. One long id in ten passes for a card, so ids stay. */
export function maskCardsInData(data: unknown): unknown {
  return replaceInData(data, ({ digits, isUnderId }) =>
    isUnderId ? undefined : writeMask(digits),
  );
}

export function writeMask(digits: string): string {
  return `•••• ${digits.slice(-4)}`;
}

/** The start of `maskCards` of the finished text, however this one goes on. */
export function maskCardsSoFar(unfinished: string, spare?: Spare): string {
  // Half of a surrogate pair may be half of a digit.
  const text = unfinished.replace(/[\ud800-\udbff]$/, '');
  const { plain, locate } = foldText(text);
  let settled = { plain: plain.length, text: text.length };
  for (const run of splitRuns(plain).reverse()) {
    if (settled.plain - run.end > LOOKAHEAD) break;
    if (run.digits.length >= FEWEST_DIGITS || isGap(plain.slice(run.end))) {
      settled = { plain: run.start, text: locate(run).start };
    }
  }
  return maskCards(text.slice(0, settled.text), spare);
}
