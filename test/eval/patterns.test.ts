import { expect, test } from 'vitest';
import { hasWords, matches } from '../../infra/eval/patterns.js';

test.each([
  ['Paid 25.00 USD.', 'paid 25.00', true],
  ['Pay $25.00 (a+b)?', '$25.00 (a+b)?', true],
  ['Paid 25.00 USD.', '25', true],
  ['You owe 25.', '25', true],
  ['Paid 125.00 USD.', '25.00 USD', false],
  ['Paid 1,025.00 USD.', '025.00', false],
  ['Paid 25.50 USD.', '25', false],
  ['Paid 25,000 USD.', '25', false],
  ['Order A-170', 'A-17', false],
])('whether "%s" has "%s"', (text, words, has) => expect(hasWords(text, words)).toBe(has));

test('an empty list matches only an empty list', () => {
  const matching = [[], [1], {}].map((items) => matches({ items }, { items: [] }));
  expect(matching).toEqual([true, false, false]);
});
