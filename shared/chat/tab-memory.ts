import type { SentTurn } from './sent-turn.js';

/** What a tab knows of its session after a reload. */
export interface Memory {
  sessionId?: string;
  /** Turns with no reply so far. They have no text, since that may be a card number. */
  sent?: SentTurn[];
  isAsking?: boolean;
}

// A browser may refuse storage. The chat then works, but forgets its session on a reload.
export function recall(name: string): Memory {
  try {
    const memory = JSON.parse(sessionStorage.getItem(`surehand-chat ${name}`) ?? '{}') as Memory;
    // An earlier release kept one turn.
    return { ...memory, sent: [memory.sent ?? []].flat() };
  } catch {
    return {};
  }
}

export function remember(name: string, memory: Memory): void {
  try {
    const sent = memory.sent?.map(({ key, since, outline, answer }) => ({
      key,
      since,
      outline,
      answer,
    }));
    sessionStorage.setItem(`surehand-chat ${name}`, JSON.stringify({ ...memory, sent }));
  } catch {
    // See above.
  }
}
