import { randomKey } from '../client/create-requester.js';
import type { Message } from '../client/index.js';
import { PLACEHOLDER } from './card-text.js';

/** A turn that has set out. */
export interface SentTurn {
  key: string;
  /** The time of the user's last stored message before it. */
  since: string;
  /** A reload forgets it, and leaves only its outline. */
  text?: string;
  outline?: number;
  answer?: { confirmationId: string; approve: boolean };
  hasFailed?: boolean;
}

export function createTurn(messages: Message[], text?: string): SentTurn {
  const since = messages.findLast(({ role }) => role === 'user')?.createdAt ?? '';
  return { key: randomKey(), since, ...(text && { text, outline: outlineOf(text) }) };
}

/** The stored message that it became. Another tab may have written since, so time is not enough. */
export function findStored(messages: Message[], sent: SentTurn): Message | undefined {
  return messages.find(
    ({ role, createdAt, text }) =>
      role === 'user' && createdAt > sent.since && (sent.answer || isStoredAs(sent, text)),
  );
}

export function isSameText(sent: SentTurn, text: string): boolean {
  return sent.text === undefined ? sent.outline === outlineOf(text) : sent.text === text;
}

/**
 * What takes up the turn of the last message. Only its own key and text go on with it. A new message
 * closes it, and the model then reads both.
 */
export function chooseRetry(
  { messages, unanswered }: { messages: Message[]; unanswered: SentTurn[] },
  words: string,
): SentTurn {
  const last = messages.at(-1);
  const sent = unanswered.find((one) => findStored(messages, one) === last);
  const text = sent?.text ?? (last?.text.match(PLACEHOLDER) ? undefined : last?.text);
  return sent && text ? { ...sent, text } : createTurn(messages, words);
}

function isStoredAs({ text, outline }: SentTurn, stored: string): boolean {
  if (text === undefined) return outline === outlineOf(stored);
  const pieces = stored.split(PLACEHOLDER);
  if (pieces.length === 1) return stored === text;
  return /\p{Nd}/u.test(text) && pieces.every((piece) => text.includes(piece.trim()));
}

/** Sixteen bits of its letters: enough to tell messages apart, and nothing of a card. */
function outlineOf(text: string): number {
  const letters = text.replace(PLACEHOLDER, '').match(/\p{L}/gu) ?? [];
  return letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0);
}
