import type * as z from 'zod';
import { defineField } from '../../coerce/define-field.js';
import { findBrand, passesLuhn } from './card-digits.js';
import { readDigits } from './read-digits.js';

export interface CardNumber {
  /** Digits only. */
  number: string;
  /** Such as "Visa", or "Card" when the brand is not known. */
  brand: string;
  lastFour: string;
}

const pattern = /^\d([ .-]?\d){12,18}$/;
const separators = /[ .-]/g;

/** A payment card's number. No error shows it. */
export function cardNumber(): z.ZodType<CardNumber, string> {
  return defineField({
    description: 'The card number.',
    wants: 'a card number, as text',
    example: '4242 4242 4242 4242',
    pattern,
    sensitive: 'CARD',
    normalize: (value) => readDigits(value, separators),
    parse(text, reject) {
      if (!pattern.test(text)) return reject('it must have 13 to 19 digits');
      const number = text.replace(separators, '');
      if (!passesLuhn(number)) return reject('a digit is mistyped, so ask for the number again');
      return { number, brand: findBrand(number) ?? 'Card', lastFour: number.slice(-4) };
    },
  });
}
