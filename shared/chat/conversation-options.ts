import type { Emit } from './events.js';
import type { Visitor } from './visitor.js';

export interface ConversationOptions {
  visitor: Visitor;
  /** What the tab remembers it under. */
  name: string;
  sessionId?: string;
  sessionKey?: string;
  pollMs?: number;
  emit: Emit;
  onChange: () => void;
  /** The session has expired, or is not this user's. */
  onGone: () => void;
}
