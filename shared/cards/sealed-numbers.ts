import { mapScalars } from './map-scalars.js';

// A number that could be a card, and that nobody has called one, stands as its own ciphertext.

/** A model may drop the brackets. */
const SEALED = /<NUMBER_ENDING_(\d{4})_([a-z]+)>|NUMBER_ENDING_(\d{4})_([a-z]+)/g;
export const SEALED_START = 'NUMBER_ENDING_';
const STARTS = [...SEALED_START].map((_, index) => SEALED_START.slice(0, index + 1)).join('|');
export const UNFINISHED_SEALED = new RegExp(
  `<$|<?(?:${STARTS}|${SEALED_START}\\d{1,4}(?:_[a-z]*)?)$`,
);

export interface SealedNumber {
  /** As it stands in the text. */
  placeholder: string;
  lastFour: string;
  ciphertext: string;
}

export function writeSealed(lastFour: string, ciphertext: string): string {
  return `<${SEALED_START}${lastFour}_${ciphertext}>`;
}

/** A text that is nothing but one of them may become a JSON number again. */
export function replaceSealed<Data>(
  data: Data,
  write: (sealed: SealedNumber) => string | number,
): Data {
  return mapScalars(data, (text) => {
    if (typeof text !== 'string' || !text.includes(SEALED_START)) return text;
    let whole: string | number | undefined;
    const replaced = text.replace(SEALED, (placeholder, ...groups: (string | undefined)[]) => {
      const [lastFour = '', ciphertext = ''] = groups.slice(groups[0] ? 0 : 2);
      const value = write({ placeholder, lastFour, ciphertext });
      if (placeholder === text) whole = value;
      return String(value);
    });
    return whole ?? replaced;
  });
}
