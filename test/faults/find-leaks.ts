import { CARDS, CODES } from './plan-payments.js';

const numbers = Object.values(CARDS).flat();
const CARD = new RegExp(numbers.map((number) => [...number].join('[ .-]?')).join('|'));
// Three digits also occur by chance, inside ids, amounts, times and stack traces.
const CODE = new RegExp(`(?<![\\w.:$/+-])(${CODES.join('|')})(?![\\w/+=-]|[.:,]\\d)`);
const CODE_FIELD = /cv[vc]|code/i;

/** Where a value holds a planted card number or code, as paths that start with `place`. */
export function findLeaks(place: string, value: unknown, field = ''): string[] {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([key, inner]) => [
      ...findLeaks(place, key),
      ...findLeaks(`${place}.${key}`, inner, key),
    ]);
  }
  const text = String(value);
  const parsed = /^[[{]/.test(text) ? parseJson(text) : undefined;
  if (parsed) return findLeaks(place, parsed);
  // A latency or a token count may equal a code.
  const mayBeCode = typeof value === 'string' || CODE_FIELD.test(field);
  return CARD.test(text) || (mayBeCode && CODE.test(text)) ? [place] : [];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
