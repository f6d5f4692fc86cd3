import type { Identity } from '../../auth/identity.js';
import type { Envelope, HandOver, Identified } from '../../result/envelope.js';
import type { SensitiveKind } from '../../tool/protocol/manifest.js';
import type { Action, CallRef, Given, Standing } from '../actions/action.js';
import type { OutcomeEntry } from '../conversation/entry.js';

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
  files?: string[];
  page?: unknown;
  /** Another message is queued behind it, and may qualify it. */
  isFollowed?: boolean;
  /** Messages that came before it in the same request, and share its turn. Never queued. */
  earlier?: MessageInput[];
}

export interface AnswerInput extends InputOrigin {
  kind: 'answer';
  confirmationId: string;
  approve: boolean;
}

/** A fact from a trusted backend. */
export interface EventInput extends InputOrigin {
  kind: 'event';
  text: string;
  respond: boolean;
}

/** How an action stands. The queue of format 2 holds these as JSON. */
export interface CallNews
  extends
    Pick<OutcomeEntry, 'staffNote' | 'tells' | 'steps' | 'quiet'>,
    Pick<Standing, 'notRun' | 'isKnown' | 'isPartlyDone'> {
  call: CallRef &
    Pick<Action, 'name' | 'provenance'> &
    Pick<Given, 'args' | 'state'> & { shownSummary?: string };
  result: Envelope;
  erase?: SensitiveKind[];
  handOver?: HandOver;
  identify?: Identified;
  /** Given when it stays open. */
  endsAt?: number;
  canCancel?: boolean;
}

/** How a call stands that had not ended with its turn. */
export interface OutcomeInput extends InputOrigin, CallNews {
  kind: 'outcome';
}

/** The session's confirmation has run out. */
export interface LapseInput extends InputOrigin {
  kind: 'lapse';
}

/** A signed-in user takes a guest's session. */
export interface ClaimInput extends InputOrigin {
  kind: 'claim';
}

/** A member of staff writes to the user. The `actor` of this and the next is still the user. */
export interface StaffInput extends InputOrigin {
  kind: 'staff';
  itemId: string;
  by: string;
  text: string;
  /** The hand-over now lasts until then. */
  endsAt: number;
}

export interface HandBackInput extends InputOrigin {
  kind: 'handBack';
  itemId: string;
  how: 'handed_back' | 'expired' | 'withdrawn';
  note?: string;
}

/** No user began its turn. */
export type NewsInput =
  EventInput | OutcomeInput | LapseInput | ClaimInput | StaffInput | HandBackInput;

/** A request waits for its turn. */
export type AttendedInput = MessageInput | AnswerInput;
/** These are stored as JSON, so a change to their shapes needs a new format of the queue. */
export type QueuedInput = MessageInput | NewsInput;
/** All that can move a conversation on. */
export type Input = AttendedInput | QueuedInput;
