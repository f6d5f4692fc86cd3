// These are documents of their own, because only the holder of the lease may write the session.
import type { InboxItem } from '../../api/staff-api.js';
import type { SessionPart } from './documents.js';

/** The `dueAt` of what needs no task any more. */
export const NEVER = new Date('9999-01-01');

/** When a task should have dealt with it. The sweep goes by this. */
interface Due extends SessionPart {
  dueAt: Date;
}

/** An action, until it has been told. It never expires, and outlives its session. */
export interface ActionDocument extends Omit<Due, 'expiresAt'> {
  nonce: string;
  /** An `Action`, or with `openCall` what format 1 kept. See `actions/upgrade.ts`. */
  sealed: string;
  openCall?: {
    status: 'approved' | 'sent' | 'pending' | 'unknown';
    sentAt?: Date;
    createdAt: Date;
    endsAt: Date;
  };
}

/** Keeps other actions from being sent, until its own lets go or it expires. */
export interface LockDocument {
  actionId: string;
  expiresAt: Date;
}

/** Which inputs a session has queued, so that nobody need read them to know. */
export interface QueueDocument extends SessionPart {
  positions: number[];
  next: number;
}

/** An input that was accepted, until its turn has ended. The ids of a session's sort in order. */
export interface QueuedInputDocument extends Due {
  nonce: string;
  /** An `Input`, whose text may still hold a card. */
  sealed: string;
}

/** A message for `deliver`, until that has taken it. The ids of a session's sort in order. */
export interface DeliveryDocument extends Due {
  attempts: number;
  /** A `Delivery`, as JSON. */
  delivery: string;
}

/** What waits for staff. Once closed it stays to say how it ended, with no content unless its call was not done. */
export interface ItemDocument extends Due {
  nonce: string;
  kind: InboxItem['kind'];
  /** Its id in the session's `waiting`. */
  waitingId: string;
  /** The action that it shows. A hand-over has none. */
  openCallId?: string;
  roles: string[];
  /** The inbox is queried by this: the roles while it is open, and then none. See also `failedFor`. */
  openTo: string[];
  createdAt: Date;
  endsAt: Date;
  /** How long it lasts from its start, or from the last message of staff. */
  lastsMs: number;
  /** How often `onInboxItem` has failed, or null once nothing is owed to it. */
  failedAlerts: number | null;
  /** An `ItemContent`. */
  sealed: string;
  closed: Closing | null;
}

export interface Closing {
  how: 'approved' | 'refused' | 'handed_back' | 'expired' | 'withdrawn' | 'resolved';
  at: Date;
  /** The member of staff. */
  by?: string;
  /** Stands for their request, so that a retry of it succeeds. */
  requestId?: string;
}

export function orderedId(sessionId: string, position: number): string {
  return `${sessionId}-${String(position).padStart(10, '0')}`;
}

export function positionOf(id: string): number {
  return Number(id.slice(id.indexOf('-') + 1));
}
