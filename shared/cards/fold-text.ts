import { foldDigits } from '../tool/fields/read-digits.js';

/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

/** A text with plain digits, spaces and dashes, and nothing invisible. Numbers are sought in this. */
export interface Folded {
  plain: string;
  /** Where a span of `plain` stands in the text as it was written. */
  locate: <Found extends Span>(span: Found) => Found;
}

const FULL_WIDTH_OFFSET = 0xfee0;

export function foldText(text: string): Folded {
  let plain = '';
  const places: number[] = [];
  const known = new Map<string, string>();
  let place = 0;
  for (const character of text) {
    const folded = known.get(character) ?? foldCharacter(character);
    known.set(character, folded);
    plain += folded;
    while (places.length < plain.length) places.push(place);
    place += character.length;
  }
  function locate<Found extends Span>(span: Found): Found {
    const last = places[span.end - 1] ?? 0;
    const width = (text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1;
    return { ...span, start: places[span.start] ?? 0, end: last + width };
  }
  // Japanese writes a dash with a letter, which words need too.
  return { plain: plain.replace(/(?<=\d)\u30fc/g, '-'), locate };
}

function foldCharacter(character: string): string {
  return foldDigits(character)
    .replace(/[\uff01-\uff5e]/, (wide) =>
      String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET),
    )
    .replace(/[\p{Pd}\u2212]/u, '-')
    .replace(/[^\S\n]/, ' ');
}

/** `spans` are in order and do not overlap. */
export function replaceSpans<Found extends Span>(
  text: string,
  spans: Found[],
  write: (span: Found) => string,
): string {
  const pieces = spans.map(
    (span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + write(span),
  );
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

export function byStart(first: Span, second: Span): number {
  return first.start - second.start;
}

export function overlaps(first: Span, second: Span): boolean {
  return first.start < second.end && second.start < first.end;
}
