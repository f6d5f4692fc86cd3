import type { Identity } from '../auth/identity.js';

export interface InputOrigin {
  actor: Identity;
  sessionId: string;
  idempotencyKey?: string;
  /** When it first set out, as far as is known. A retry keeps the time of its first attempt. */
  writtenAt: number;
  isRetry: boolean;
}

export interface MessageInput extends InputOrigin {
  kind: 'message';
  text: string;
}

export interface AnswerInput extends InputOrigin {
  kind: 'answer';
  confirmationId: string;
  approve: boolean;
}

/** All that can move a conversation on. */
export type Input = MessageInput | AnswerInput;
