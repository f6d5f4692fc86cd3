// What the agent's routes answer. Types only, so that a browser client can share them.
import type { Repair } from '../coerce/coerce-args.js';
import type { Envelope } from '../result/envelope.js';

export interface Usage {
  inputTokens: number;
  /** The part of `inputTokens` that Gemini had cached. */
  cachedTokens: number;
  outputTokens: number;
  thinkingTokens: number;
  /** Requests that Gemini answered. */
  steps: number;
}

export interface Call {
  name: string;
  /** As the model wrote them. */
  args: unknown;
  repairs: Repair[];
  result: Envelope;
}

export interface Confirmation {
  id: string;
  summary: string;
}

/** How a side effect ended, in words that code wrote. */
export interface Receipt {
  /** A later receipt with the same id replaces an earlier one. */
  id: string;
  status: 'done' | 'not_done' | 'pending' | 'unknown';
  text: string;
}

/** Why the reply is a fixed message and not the model's. */
export type StopReason =
  | 'blocked'
  | 'safety'
  | 'too_long'
  | 'cut_off'
  | 'no_answer'
  | 'time_limit'
  | 'model_unavailable'
  | 'interrupted';

export interface Turn {
  /** All that was said in the turn, in order. A confirmation's summary comes last. */
  reply: string;
  /** For each side effect that was put to the person, or whose tool wrote a `receipt`. */
  receipts: Receipt[];
  confirmation?: Confirmation;
  stopped?: StopReason;
  /** The step limit ended the model's calls, so work may be left undone. */
  cutShort?: boolean;
  /** Empty unless the caller is trusted. */
  calls: Call[];
  usage: Usage;
}

/** `text` is a preview: the reply that counts is the one in `done`. */
export type TurnEvent =
  | { type: 'text'; text: string }
  | { type: 'step'; usage: Usage; latencyMs: number }
  | { type: 'call'; id: string; name: string; args: unknown }
  | ({ type: 'result'; id: string; repairedArgs?: unknown; latencyMs: number } & Call)
  | ({ type: 'receipt' } & Receipt)
  | ({ type: 'confirmation' } & Confirmation)
  | ({ type: 'done' } & Turn);

export interface Message {
  role: 'user' | 'model';
  text: string;
  createdAt: string;
  /** Left out when there are none. */
  receipts?: Receipt[];
  cutShort?: boolean;
  /** The calls that led to this reply, for a trusted caller. */
  calls?: Call[];
}

export interface SessionSummary {
  sessionId: string;
  createdAt: string;
  lastUsedAt: string;
}

export interface SessionList {
  sessions: SessionSummary[];
  nextCursor?: string;
}

export interface SessionDetail extends SessionSummary {
  state: { session: Record<string, unknown>; user: Record<string, unknown> };
  confirmation?: Confirmation;
  /** Oldest first. */
  messages: Message[];
  /** Leads to older messages. */
  nextCursor?: string;
}
