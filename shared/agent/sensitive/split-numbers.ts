/** A stretch of a message. */
export interface Span {
  start: number;
  end: number;
}

/** Digits that stand together, with nothing between. */
export interface DigitGroup extends Span {
  digits: string;
}

// The zeros of the full-width, Arabic-Indic, Persian, Devanagari and Bengali digits.
const ZEROS = [0xff10, 0x0660, 0x06f0, 0x0966, 0x09e6];

/** Plain lower-case text in which every character keeps its position. */
export function foldText(text: string): string {
  return text.replace(/[^ -@[-~\n]/g, (character) => {
    const code = character.charCodeAt(0);
    const zero = ZEROS.find((candidate) => code >= candidate && code < candidate + 10);
    if (zero) return String(code - zero);
    if (/[\s\u200b-\u200f\u2060\u00ad]/.test(character)) return ' ';
    if (/[\u2010-\u2015\u2212\u30fc\u00b7\u2022]/.test(character)) return '-';
    const narrow =
      code >= 0xff01 && code <= 0xff5e ? String.fromCharCode(code - 0xfee0) : character;
    return narrow.toLowerCase().charAt(0);
  });
}

export function splitNumbers(folded: string, fewestDigits = 1): DigitGroup[] {
  const groups: DigitGroup[] = [];
  let start = 0;
  for (let end = 0; end <= folded.length; end += 1) {
    const character = folded.charAt(end);
    if (character >= '0' && character <= '9') continue;
    if (end - start >= fewestDigits) groups.push({ digits: folded.slice(start, end), start, end });
    start = end + 1;
  }
  return groups;
}

export function textBefore(folded: string, { start }: Span): string {
  return folded.slice(Math.max(0, start - 64), start);
}

/** Tests the end of a text. A pattern that ends in `$` would be tried from every position. */
export function matchEnd(pattern: RegExp): (text: string) => boolean {
  const backwards = new RegExp(`(?<=${pattern.source})`, 'y');
  return (text) => {
    backwards.lastIndex = text.length;
    return backwards.test(text);
  };
}

export function textAfter(folded: string, { end }: Span): string {
  return folded.slice(end, end + 48);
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
