import { failure, type Failure } from '../../result/envelope.js';
import { LONGEST_SUMMARY } from '../../tool/invocation/read-confirmation.js';
import { isList, isRecord, shorten } from '../../values/json.js';
import type { Values } from '../operation.js';

const LONGEST_TITLE = 120;
// Characters that are not seen, or that move or break the text around them.
const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** The question, and a line for each value that the model gave. No value can pass for another line. */
export function summarizeCall(
  { name, description }: { name: string; description: string },
  args: Values,
  filled: string[],
): string | Failure {
  const [sentence = ''] = description.trim().split(/[.!?:](?:\s|$)|\n/);
  const lines = Object.entries(args).flatMap(([key, value]) => listLines(key, value, filled));
  const summary = [`${shorten(sentence, LONGEST_TITLE)} (${name})?`, ...lines]
    .map((line) => line.replace(UNSEEN, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`))
    .join('\n');
  if (summary.length <= LONGEST_SUMMARY) return summary;
  return failure(
    'too_long',
    `These values take over ${LONGEST_SUMMARY} characters, so they cannot be shown for approval. Send less in one call.`,
  );
}

function listLines(path: string, value: unknown, filled: string[]): string[] {
  if (value === undefined || filled.includes(path)) return [];
  const isNested = isRecord(value) || (isList(value) && value.some(isRecord));
  const entries = isNested ? Object.entries(value) : [];
  if (entries.length === 0) return [`${path}: ${JSON.stringify(value)}`];
  return entries.flatMap(([key, child]) =>
    listLines(`${path}.${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)}`, child, filled),
  );
}
