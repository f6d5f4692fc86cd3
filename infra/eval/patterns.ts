import type { Call, Receipt } from '../../shared/client/index.js';
import type { CallPattern, ReceiptPattern } from './scenario.js';

export function isCall(
  { name, args, result: envelope }: Pick<Call, 'name' | 'args' | 'result'>,
  pattern: CallPattern,
): boolean {
  const code = 'error' in envelope ? envelope.error.code : undefined;
  const result = 'result' in envelope ? envelope.result : undefined;
  return matches({ name, args, status: envelope.status, code, result }, pattern);
}

export function isReceipt({ status, text }: Omit<Receipt, 'id'>, pattern: ReceiptPattern): boolean {
  return matches(status, pattern.status) && hasWords(text, pattern.text);
}

/** In any letter case, and never as a part of another number: 125.00 does not have 25.00. */
export function hasWords(text: string, words = ''): boolean {
  const before = /^\d/.test(words) ? '(?<!\\d[.,]?)' : '';
  const after = /\d$/.test(words) ? '([.,]00?)?(?![.,]?\\d)' : '';
  const literal = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(before + literal + after, 'i').test(text);
}

/** An object may have more than its pattern, a list more at its end. `null` matches what is absent, and `[]` no items. */
export function matches(value: unknown, pattern: unknown): boolean {
  if (pattern === undefined) return true;
  if (typeof pattern !== 'object' || pattern === null)
    return (value instanceof Date ? value.toISOString() : (value ?? null)) === pattern;
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(pattern) && pattern.length === 0)
    return Array.isArray(value) && value.length === 0;
  return Object.entries(pattern).every(([key, wanted]) =>
    matches((value as Record<string, unknown>)[key], wanted),
  );
}

export type Fits<Item, Pattern> = (item: Item, pattern: Pattern) => boolean;

/** An empty list of patterns would hold for anything, so it stands for no items. */
export function meetsEach<Item, Pattern>(
  items: Item[],
  patterns: Pattern[] | undefined,
  fits: Fits<Item, Pattern>,
): boolean {
  if (!patterns) return true;
  return patterns.length === 0 ? items.length === 0 : pairsOff(items, patterns, fits);
}

/** Each pattern fits an item of its own. */
export function pairsOff<Item, Pattern>(
  items: Item[],
  [pattern, ...others]: Pattern[],
  fits: Fits<Item, Pattern>,
): boolean {
  if (pattern === undefined) return true;
  return items.some(
    (item, index) => fits(item, pattern) && pairsOff(items.toSpliced(index, 1), others, fits),
  );
}
