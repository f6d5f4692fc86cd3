import type { Message } from '../client/index.js';

/** A message's text without its summary, and without the receipts that a tool's `endsTurn` made of it. */
export function readOwnWords(
  message: Pick<Message, 'role' | 'text' | 'receipts' | 'summary'>,
): string {
  const { role, receipts = [], summary } = message;
  // An outcome's text is its receipt's.
  if (role === 'event' && receipts.length > 0) return '';
  const endings = summary ? [summary] : receipts.map(({ text }) => text).reverse();
  let words = `\n\n${message.text}`;
  for (const ending of endings)
    if (words.endsWith(`\n\n${ending}`)) words = words.slice(0, -ending.length - 2);
  return words.slice(2).trimEnd();
}
