// A conversation is an append-only log of these entries. The transcript, the model's history, a
// replayed turn and what is left to do after a crash are all read from it.
import type { Part } from '@google/genai';
import type { Call, Confirmation, StopReason, Usage } from '../api.js';

/** A call, by its step's sequence number and its place among that step's calls. */
export interface CallRef {
  step: number;
  index: number;
}

/** What an approval covers, beside the summary. */
export interface Frozen {
  args: unknown;
  state: Record<string, unknown>;
  prerequisites: Record<string, unknown>;
}

export interface UserEntry {
  kind: 'user';
  /** With placeholders for sensitive values. */
  text: string;
  mistypedCard?: boolean;
}

/** The person's answer to a confirmation. Like a user entry, it begins a turn. */
export interface AnswerEntry extends CallRef {
  kind: 'answer';
  text: string;
  verdict: 'approved' | 'declined' | 'expired';
}

/** The model asked for calls. */
export interface StepEntry {
  kind: 'step';
  parts: Part[];
}

/** A later result of the same call replaces a `NeedsConfirmation`. */
export interface ResultEntry extends CallRef, Call {
  kind: 'result';
  frozen?: Frozen;
}

/** Ends a turn. Without `parts`, code wrote the text. */
export interface ReplyEntry {
  kind: 'reply';
  text: string;
  usage: Usage;
  parts?: Part[];
  confirmation?: Confirmation;
  stopped?: StopReason;
}

export type Entry = UserEntry | AnswerEntry | StepEntry | ResultEntry | ReplyEntry;

export type Logged<Kind extends Entry = Entry> = Kind & {
  sequence: number;
  createdAt: Date;
  expiresAt: Date;
  /** Characters of JSON. */
  size: number;
};

export function toCall({ name, args, repairs, result }: Call): Call {
  return { name, args, repairs, result };
}
