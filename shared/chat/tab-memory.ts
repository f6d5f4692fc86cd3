import type { SentTurn } from './sent-turn.js';

/** What a tab knows of its session after a reload. */
export interface Memory {
  sessionId?: string;
  /** The `sessionKey` in whose place a guest began the session. */
  standsFor?: string;
  /** Turns with no reply so far. They have no text, since that may be a card number. */
  sent?: SentTurn[];
  isAsking?: boolean;
}

/** A guest has one session, and lasts as long as the tab, since the next person may open another. */
export interface Guest {
  token: string;
  sessionId: string;
  /** A digest of whoever has signed in since. Nobody else may use or claim the session. */
  claimant?: number;
}

/** A browser may refuse storage. The chat then works, but forgets its session on a reload. */
const unstored = new Map<string, string>();

export function recall(name: string): Memory {
  const memory = read<Memory>(`surehand-chat ${name}`);
  // An earlier release kept one turn.
  return { ...memory, sent: [memory?.sent ?? []].flat() };
}

export function remember(name: string, memory: Memory): void {
  const sent = memory.sent?.map(({ key, since, outline, weight, answer }) => ({
    key,
    since,
    outline,
    weight,
    answer,
  }));
  write(`surehand-chat ${name}`, { ...memory, sent });
}

export function recallGuest(name: string): Guest | undefined {
  return read(`surehand-guest ${name}`);
}

export function rememberGuest(name: string, guest: Guest | undefined): void {
  write(`surehand-guest ${name}`, guest);
}

function read<Value>(key: string): Value | undefined {
  try {
    const text = unstored.get(key) ?? sessionStorage.getItem(key);
    return text ? (JSON.parse(text) as Value) : undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, value: object | undefined): void {
  const text = value ? JSON.stringify(value) : '';
  try {
    // A full store must not keep the old value.
    sessionStorage.removeItem(key);
    if (text) sessionStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}
