import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { cardNumber, money } from '../../shared/tool/fields/index.js';
import { fuzzTarget } from './fuzz-target.js';
import { coerce, order, targets } from './targets.js';

vi.stubEnv('SUREHAND_KEY_SECRET', 'a secret that is only for fuzzing the parsers');

test.each(targets)('$name keeps its invariants on random input', (target) => {
  expect(() => fuzzTarget(target, 1, 500)).not.toThrow();
});

const payment = z.object({
  card: cardNumber().optional(),
  count: z.int().max(9).optional(),
  amount: money('USD', { max: 900 }).optional(),
  tags: z.record(z.string(), z.boolean()).optional(),
  note: z
    .string()
    .refine(() => false, { error: ({ input }) => `${String(input)} is taken` })
    .optional(),
});
const spellings = ['', ' ', '.', '\u00a0', '\u200b', ' - ', '\n', '_', '/', ', '].flatMap(
  (separator) => ['4242', '４２４２'].map((group) => Array(4).fill(group).join(separator)),
);

test.each(spellings)('a card written %j in the wrong place is never quoted', (card) => {
  const misplaced = [
    { count: card },
    { count: [card, card] },
    { amount: card },
    { note: card },
    { tags: { [card]: 'perhaps' } },
    { tags: { [card]: 'yes' } },
    { [card]: 1 },
    card,
  ];
  for (const input of misplaced) {
    const result = coerce(payment, input);
    const told = JSON.stringify(result.ok ? result.repairs : result.issues);
    expect(told).not.toBe('[]');
    expect(told.normalize('NFKC')).not.toContain('4242');
  }
});

test.each(['1', 'x'])('a long key is not repeated whole for each %j under it', (item) => {
  const result = coerce(order, { stock: { ['k'.repeat(10_000)]: Array(100).fill(item) } });
  const paths = (result.ok ? result.repairs : result.issues).map(({ path }) => path);
  expect(new Set(paths).size).toBe(100);
  expect(paths[99]).toBe(`stock.${'k'.repeat(100)}….99`);
});

test('only the first thousand problems become issues', () => {
  const result = coerce(order, { stock: { bolts: Array(1500).fill('') } });
  expect(!result.ok && result.issues.length).toBe(1000);
});
