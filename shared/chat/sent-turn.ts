import { randomKey } from '../client/create-requester.js';
import type { Message, SentFile } from '../client/index.js';
import { PLACEHOLDER } from './card-text.js';

/** What the user sends as a message. */
export interface Content {
  text: string;
  /** Those of a stored message need no upload. */
  files?: (File | SentFile)[];
  page?: unknown;
}

/** A turn that has set out. A reload forgets its content, and leaves only its outline and weight. */
export interface SentTurn extends Partial<Content> {
  key: string;
  /** The time of the user's last stored message before it. */
  since: string;
  outline?: number;
  weight?: number;
  answer?: { confirmationId: string; approve: boolean };
  hasFailed?: boolean;
}

export function createTurn(messages: Message[], content?: Partial<Content>): SentTurn {
  const since = messages.findLast(({ role }) => role === 'user')?.createdAt ?? '';
  const { text, files, page } = content ?? {};
  const message = text !== undefined && { text, files, page, outline: outlineOf(text) };
  return { key: randomKey(), since, ...message, weight: weigh(files) };
}

/** The stored message that it became. Another tab may have written since, so time is not enough. */
export function findStored(messages: Message[], sent: SentTurn): Message | undefined {
  return messages.find(
    ({ role, createdAt, text, files }) =>
      role === 'user' &&
      createdAt > sent.since &&
      (sent.answer || (sent.weight === weigh(files) && isStoredAs(sent, text))),
  );
}

export function isSameMessage(sent: SentTurn, { text, files }: Content): boolean {
  if (sent.weight !== weigh(files)) return false;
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
  if (!sent || text === undefined) return createTurn(messages, { text: words });
  return { ...sent, text, files: last?.files };
}

function isStoredAs({ text, outline }: SentTurn, stored: string): boolean {
  if (text === undefined) return outline === outlineOf(stored);
  const pieces = stored.split(PLACEHOLDER);
  if (pieces.length === 1) return stored === text;
  return /\p{Nd}/u.test(text) && pieces.every((piece) => text.includes(piece.trim()));
}

/** Tells messages apart by their files. The agent keeps a file that is sent twice only once. */
function weigh(files: { size: number }[] = []): number | undefined {
  const sizes = [...new Set(files.map(({ size }) => size))];
  return sizes.reduce((sum, size) => sum + size, 0) || undefined;
}

/** Sixteen bits of its letters: enough to tell messages apart, and nothing of a card. */
function outlineOf(text: string): number {
  const letters = text.replace(PLACEHOLDER, '').match(/\p{L}/gu) ?? [];
  return letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0);
}
