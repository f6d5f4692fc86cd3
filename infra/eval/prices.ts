import * as z from 'zod';
import type { Spending } from './meter.js';

/** By model, in US dollars for a million tokens. Thinking is billed as output. */
export type Prices = Map<string, { input: number; output: number; cached: number }>;

/** As resellers listed them in January 2027, with the discounts of Google's pages on caching. */
export const LISTED_PRICES: Prices = new Map([
  ['gemini-3.8-flash', { input: 1.5, output: 7.5, cached: 0.15 }],
  ['gemini-4-hydrogen', { input: 1.5, output: 7.5, cached: 0.075 }],
]);

const ENTRY = /^([^=]+)=\$?(\d*\.?\d+)\/\$?(\d*\.?\d+)(?:\/\$?(\d*\.?\d+))?$/;

/** Reads `model=1.5/7.5/0.15,other=1/2`. Without a third figure, cached input has no discount. */
export const pricesOption = z.string().transform((text, context): Prices => {
  const prices: Prices = new Map();
  for (const entry of text.replace(/\s/g, '').split(',')) {
    const [, model, input, output, cached = input] = ENTRY.exec(entry) ?? [];
    if (model)
      prices.set(model, { input: Number(input), output: Number(output), cached: Number(cached) });
    else context.addIssue('must be MODEL=INPUT/OUTPUT/CACHED, such as my-model=1.5/7.5/0.15');
  }
  return prices;
});

export function countTokens(spent: Spending[]): number {
  return sum(
    spent.map(({ usage }) => usage.inputTokens + usage.outputTokens + usage.thinkingTokens),
  );
}

/** In US dollars, or `null` if a model has no price. */
export function findCost(spent: Spending[], prices: Prices): number | null {
  let cost = 0;
  for (const { model, usage } of spent) {
    const price = prices.get(model);
    if (!price) return null;
    cost +=
      (usage.inputTokens - usage.cachedTokens) * price.input +
      usage.cachedTokens * price.cached +
      (usage.outputTokens + usage.thinkingTokens) * price.output;
  }
  return cost / 1_000_000;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
