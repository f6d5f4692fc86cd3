import { stripVTControlCharacters } from 'node:util';

/** Removes what could move the cursor, restyle the terminal or reorder the text around it. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    '',
  );
}

export function plainLine(text: string): string {
  return plainText(text)
    .trim()
    .replace(/\s*\n\s*/g, ' ');
}
