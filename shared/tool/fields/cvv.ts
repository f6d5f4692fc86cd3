import type * as z from 'zod';
import { readDigits } from './read-digits.js';
import { sensitiveField } from './sensitive-field.js';

const pattern = /^\d{3,4}$/;

/** A payment card's security code. The model passes its placeholder, and no error shows it. */
export function cvv(): z.ZodType<string, string> {
  return sensitiveField('CVV', {
    description: "The card's security code. It has 3 or 4 digits.",
    wants: "a security code's placeholder",
    pattern,
    readDigits: (value) => readDigits(value, / /g),
    parse: (text, reject) =>
      pattern.test(text)
        ? text
        : reject('it must have 3 or 4 digits, sent as text so that a leading zero is kept'),
  });
}
