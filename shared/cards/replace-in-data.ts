import { findCards } from './find-cards.js';
import { foldText, replaceSpans, type Span } from './fold-text.js';
import { readCalled } from './ids.js';
import { mapScalars, type Place } from './map-scalars.js';
import { CARD_NAME, CODE_NAME } from './names.js';
import { FEWEST_DIGITS, mayHoldCard, MOST_DIGITS, splitRuns } from './split-runs.js';

// An `accountNumber` or a bare `number` is not here, since either may be a card's.
const ID_KEY =
  /\b(id|ref|reference|sku|cursor|(order|invoice|tracking|serial|ticket|customer)( (number|num|no))?)s?$/i;

const BARE_KEY = /^(number|num|no|value)$/i;
// The digits of the longest id that can have been sealed: twelve groups of four.
const MOST_KNOWN_DIGITS = 48;

/** A number in data that is a valid card, whatever else it may be. */
export interface Sighting {
  digits: string;
  /** A JSON number stays one. */
  written: string | number;
  /** By its key, or by the words around it. */
  called: 'card' | 'id' | undefined;
  /** It is all of a value without spaces, under a key that names another kind of id. */
  isUnderId: boolean;
}

/** Replaces each valid card for which `write` gives something. Data without one is given back itself. */
export function replaceInData<Data>(
  data: Data,
  write: (sighting: Sighting) => string | undefined,
): Data {
  return mapScalars(data, (value, place) => {
    const text = String(value);
    if (!mayHoldCard(text)) return value;
    const asked = namesCard(place);
    const isUnderId = !asked && ID_KEY.test(splitWords(place.key)) && /^[\w-]+$/.test(text);
    const { plain, locate } = foldText(text);
    const cards = findCards(plain, { asked })
      .filter(({ valid }) => valid)
      .map((card) => {
        const called = isUnderId ? 'id' : (readCalled(plain, card) ?? (asked ? 'card' : undefined));
        return locate({ ...card, called });
      });
    return replaceFound(value, cards, (card, written) => write({ ...card, written, isUnderId }));
  });
}

/** Replaces these very numbers, however they are grouped, and whether or not they look like cards there. */
export function replaceKnown<Data>(
  data: Data,
  known: Pick<ReadonlySet<string>, 'has'>,
  write: (written: string | number, digits: string) => string,
): Data {
  return mapScalars(data, (value) => {
    if (!mayHoldCard(String(value))) return value;
    const { plain, locate } = foldText(String(value));
    const found: (Span & { digits: string })[] = [];
    for (const { groups } of splitRuns(plain)) {
      for (const [from, { start }] of groups.entries()) {
        if (start < (found.at(-1)?.end ?? 0)) continue;
        let digits = '';
        for (const { end, digits: more } of groups.slice(from, from + MOST_DIGITS)) {
          digits += more;
          if (digits.length > MOST_KNOWN_DIGITS) break;
          if (digits.length < FEWEST_DIGITS || !known.has(digits)) continue;
          found.push({ start, end, digits });
          break;
        }
      }
    }
    return replaceFound(value, found.map(locate), ({ digits }, written) => write(written, digits));
  });
}

function replaceFound<Found extends Span>(
  value: string | number,
  spans: Found[],
  write: (found: Found, written: string | number) => string | undefined,
): string | number {
  const text = String(value);
  const replaced = replaceSpans(text, spans, (found) => {
    const written = text.slice(found.start, found.end);
    return write(found, written === text ? value : written) ?? written;
  });
  return replaced === text ? value : replaced;
}

/** As do `cardNumber`, `{ card: { number } }` and `{ number, cvv }`. */
function namesCard({ key, holder, outerKey }: Place): boolean {
  if (!BARE_KEY.test(key)) return CARD_NAME.test(splitWords(key));
  return (
    CARD_NAME.test(splitWords(outerKey)) || Object.keys(holder).some((name) => CODE_NAME.test(name))
  );
}

function splitWords(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ');
}
