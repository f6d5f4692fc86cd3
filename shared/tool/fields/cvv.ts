import type * as z from 'zod';
import { defineField } from '../../coerce/define-field.js';
import { readDigits } from './read-digits.js';

const pattern = /^\d{3,4}$/;

/** A payment card's security code. No error shows it. */
export function cvv(): z.ZodType<string, string> {
  return defineField({
    description: "The card's security code. It has 3 or 4 digits.",
    wants: "a card's security code",
    example: '123',
    pattern,
    sensitive: 'CVV',
    normalize: (value) => readDigits(value, / /g),
    parse: (text, reject) =>
      pattern.test(text)
        ? text
        : reject('it must have 3 or 4 digits, sent as text so that a leading zero is kept'),
  });
}
