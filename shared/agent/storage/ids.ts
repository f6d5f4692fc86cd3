import { createHash, randomBytes } from 'node:crypto';

/** A document id for any text, however long or odd. */
export function deriveId(...parts: (string | number)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

export function randomId(): string {
  return randomBytes(16).toString('hex');
}

/** An id that sorts by `position`, so that a filtered query in that order needs no composite index. */
export function sortedId(position: number, tail: string): string {
  return position.toString(16).padStart(12, '0') + tail.slice(0, 20);
}

export function isId(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text);
}

/** Stands for a user in every document, and is the id of the user's own. */
export function ownerOf(userId: string): string {
  return deriveId('user', userId);
}
