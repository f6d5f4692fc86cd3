// What is stored of a session and its user. `database.ts` declares the collections.
import type { Confirmation, SentFile } from '../../api/agent-api.js';
import type { AskedFor } from '../../cards/read-asked-for.js';
import type { SensitiveKind } from '../../tool/protocol/manifest.js';

/** How much of a conversation the model is sent, as positions in its log. */
export interface WindowMarks {
  start: number;
  /** Tool results before this are sent in short. */
  shrunkBefore: number;
  /** Gemini has refused the signatures before this. */
  unsignedBefore: number;
  /** Those since are the fallback model's. */
  isFallbacks?: boolean;
  /** Gemini has refused a request with the files before this. */
  filesBefore?: number;
  /** Gemini has refused what lies before this, so it is not summarized either. */
  forgottenBefore?: number;
}

export interface PendingConfirmation extends Confirmation {
  step: number;
  index: number;
  expiresAt: Date;
  /** Its summary is the last thing that the person was sent, so a typed yes can only mean it. */
  answerableByText: boolean;
  /** Only from format 2. Since then a record of its own says when a summary was sent. */
  sentAt?: Date;
}

export interface OpenHandOver {
  itemId: string;
  /** The place in the log at which it began. */
  since: number;
  createdAt: Date;
  endsAt: Date;
}

export interface SessionDocument {
  owner: string;
  /** The guest who opened it, until it is claimed. See `sessions/access.ts`. */
  guest?: string;
  guestSpokeAt?: number;
  /** Sealed: the user whom that guest has become. */
  identified?: string;
  /** That guest, whose audit records are the user's too. */
  firstOwner?: string;
  /** The labels of the files that a message has carried. */
  sentFiles?: string[];
  /** Tells a session from an earlier one with the same key, and so the same id. */
  nonce: string;
  createdAt: Date;
  /** Such an earlier one may have been deleted a moment before. */
  isReopened?: boolean;
  lastUsedAt: Date;
  expiresAt: Date;
  nextSequence: number;
  /** Characters of JSON, by which a reader knows how many entries to take at once. Format 1 has none. */
  largestEntry?: number;
  window: WindowMarks;
  /** JSON: see `model/earlier.ts`. */
  earlierActions?: string;
  /** The tools on demand that are declared, oldest first. */
  foundTools?: string[];
  /** JSON: where the window's packs lie. See `conversation/packs.ts`. */
  packs?: string;
  /** JSON: the values remembered in session scope. */
  state: string;
  /** JSON: the `Provenance` of each of them. */
  provenance?: string;
  /** JSON: when each prerequisite that can go stale last succeeded. */
  prerequisiteTimes?: string;
  /** JSON: the last result of each tool that another comes after. */
  prerequisites: string;
  confirmation: PendingConfirmation | null;
  /** How many placeholders of each kind have been given out. */
  placeholders: Record<SensitiveKind, number>;
  /** Keyed hashes: see `known-ids.ts`. */
  knownIds?: string;
  /** The numbers that the model last asked for. */
  askedFor: AskedFor[];
  /** Where in the log the unfinished turn starts. */
  openTurn: number | null;
  /** See `turn-owner.ts`. */
  turnOwner?: string | null;
  /** The queued inputs that began that turn. */
  taken?: string[];
  /** JSON: see `waiting-list.ts`. */
  waiting?: string;
  handOver?: OpenHandOver | null;
  /** For `deliver`. */
  replyTo?: string;
  leaseUntil: Date | null;
  /** Names the last commit, so that a writer can tell whether its own went through. */
  lastWrite: string;
  deleting: boolean;
}

export interface UserDocument {
  /** JSON: the values remembered in user scope. */
  state: string;
  /** JSON: the `Provenance` of each of them. */
  provenance?: string;
}

export const NEW_USER: UserDocument = { state: '{}' };

/** What a user has used up. It outlasts `DELETE /user`, so it holds only hashes, sums and times. */
export interface SpendingDocument {
  /** JSON: see `spending.ts`. */
  budgets: string;
  /** When each message of the last minute came, in milliseconds. */
  recentMessages?: number[];
  /** When the user last deleted a session. */
  deletedAt?: number;
  expiresAt: Date;
}

export const NO_SPENDING: SpendingDocument = { budgets: '{}', expiresAt: new Date(0) };

/** What a session's other documents carry, so that they are deleted with it or its user. */
export interface SessionPart {
  owner: string;
  sessionId: string;
  expiresAt: Date;
}

export interface EntryDocument extends SessionPart {
  createdAt: Date;
  /** JSON, which keeps Gemini's parts exact and clear of Firestore's nesting rules. */
  entry: string;
}

export interface PackDocument extends SessionPart {
  /** JSON: copies of entries, as they are stored. */
  entries: string;
}

/** Ties an idempotency key, or the answer to a confirmation, to the turn that it began. */
export interface RequestRecord extends SessionPart {
  fingerprint: string;
  turn: number;
  /** Only in the record of what the user was sent last. */
  sent?: { at: Date; confirmationId?: string };
}

/** Of the log from `start` up to `end`. It expires with the oldest message that it tells of. */
export interface SummaryDocument extends SessionPart {
  nonce: string;
  start: number;
  end: number;
  text: string;
}

export interface KeptFile extends SentFile {
  /** Such as `<FILE_1>`, which is how the model knows it. */
  label: string;
  /** Its place in the bucket. */
  key: string;
  expiresAt: number;
}

/** A session's uploads. */
export interface FilesDocument extends SessionPart {
  /** Labels are not used again. */
  uploads: number;
  files: KeptFile[];
}

export interface HeldValue {
  placeholder: string;
  sealed: string;
  expiresAt: Date;
}

/** Apart from its session, so that it expires with its newest value. */
export interface VaultDocument extends SessionPart {
  values: HeldValue[];
}

/** It belongs to no session, so no deletion finds it. */
export interface AuditDocument {
  owner: string;
  tool: string;
  expiresAt: Date;
  /** An `AuditRecord`, as JSON. It is not sealed, so that it outlasts a change of secrets. */
  record: string;
}
