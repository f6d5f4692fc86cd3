// What the agent's routes answer. Types only, so that a browser client can share them.
import type { Repair } from '../coerce/repair-args.js';
import type { Display, Envelope } from '../result/envelope.js';
import type { RuleDecision } from '../tool/rules/decision.js';
import type { StepView } from '../tool/steps/view-steps.js';

export type { Display, RuleDecision, StepView };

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
  /** Left out when no rule was asked. */
  decisions?: RuleDecision[];
  /** Left out when it took none. */
  steps?: StepView[];
}

export interface Confirmation {
  id: string;
  summary: string;
}

/** How a side effect ended, in words that code wrote. */
export interface Receipt {
  /** A later receipt with the same id replaces an earlier one. */
  id: string;
  status: 'done' | 'not_done' | 'partly_done' | 'pending' | 'unknown';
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
  | 'withheld'
  | 'handed_over'
  | 'interrupted'
  | 'lapsed';

export interface Turn {
  /** All that was said in the turn, in order. A confirmation's summary comes last. */
  reply: string;
  /** For each side effect that was put to the person, or whose tool wrote a `receipt`. */
  receipts: Receipt[];
  /** What the turn's calls gave for the page to show. */
  displays: Display[];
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
  | ({ type: 'decision' } & RuleDecision)
  | ({ type: 'receipt' } & Receipt)
  | ({ type: 'confirmation' } & Confirmation)
  | ({ type: 'done' } & Turn);

export interface Message {
  /** An `event` came from your backend, or says how a call ended. */
  role: 'user' | 'model' | 'event' | 'staff';
  text: string;
  createdAt: string;
  /** Left out when there are none. */
  receipts?: Receipt[];
  displays?: Display[];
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

/** A call that has not ended, or a hand-over. */
export interface Waiting {
  /** For a call, that of its receipts. */
  id: string;
  status: 'pending' | 'unknown' | 'with_staff' | 'handed_over';
  /** Its receipt's, if it has one. */
  text?: string;
  createdAt: string;
  expiresAt: string;
}

/** What `deliver` gets: a message for the user that no request was waiting for. */
export interface Delivery {
  /** The same for every attempt. */
  id: string;
  sessionId: string;
  replyTo?: string;
  /** Empty when there are only receipts. */
  text: string;
  /** Given when a member of staff wrote the text. */
  role?: 'staff';
  receipts: Receipt[];
  displays: Display[];
  confirmation?: Confirmation;
}

/** What `checkReply` gets: words of the model's that nobody has seen yet. */
export interface DraftReply {
  text: string;
  /** Otherwise the model wrote it beside calls, which have yet to be made. */
  isLast: boolean;
  sessionId: string;
  userId: string;
  /** Those of the turn so far. */
  calls: Call[];
  receipts: Receipt[];
}

/** Other words to say in its place, or the reason with which the model is sent back. */
export type ReplyVerdict = { replace: string } | { retry: string };

/** What `GET /sessions/{id}?after=` answers. */
export interface SessionUpdate extends SessionSummary {
  confirmation?: Confirmation;
  /** Oldest first. */
  messages: Message[];
  /** Pass it as `after` to get what comes next. */
  latestCursor: string;
  /** A turn is running. */
  busy: boolean;
  waiting: Waiting[];
}

export interface SessionDetail extends SessionUpdate {
  state: { session: Record<string, unknown>; user: Record<string, unknown> };
  /** Leads to older messages. */
  nextCursor?: string;
}
