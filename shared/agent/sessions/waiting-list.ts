// A session's own list of its open actions, as it was last told, so that a turn and a read need no further document.
import type { Receipt } from '../../api/agent-api.js';
import type { Display } from '../../result/envelope.js';
import { callId, type CallRef } from '../actions/action.js';
import type { Marks } from '../conversation/entry.js';
import type { SessionDocument } from '../storage/documents.js';
import { NEVER } from '../storage/waiting-documents.js';

const DAY_MS = 86_400_000;
const LARGEST_LISTED_DISPLAY = 2000;

interface Writer {
  session: SessionDocument;
  update(changes: Partial<SessionDocument>): void;
}

export interface WaitingCall extends CallRef {
  name: string;
  status: 'pending' | 'unknown';
  /** The place in the log from which it has been open. */
  since: number;
  createdAt: number;
  endsAt: number;
  /** Its item in the inbox, while it waits for staff. */
  itemId?: string;
  canCancel?: boolean;
  marks?: Marks;
  /** What a repeat of it is answered with. */
  receipt?: Receipt;
  display?: Display;
  /** Its tool has answered a later call, so its own outcome is no longer the last. */
  superseded?: boolean;
  /** The values that other calls have remembered since it began, and whether those began after it. */
  rivals?: Record<string, 'older' | 'newer'>;
}

export function readWaiting({ waiting = '[]' }: Pick<SessionDocument, 'waiting'>): WaitingCall[] {
  return JSON.parse(waiting) as WaitingCall[];
}

/** Without those whose news is so late that it was lost. */
export function readStillWaiting(session: Pick<SessionDocument, 'waiting'>): WaitingCall[] {
  return readWaiting(session).filter(({ endsAt }) => endsAt + DAY_MS > Date.now());
}

export function findWaiting({ session }: Writer, call: CallRef): WaitingCall | undefined {
  return readWaiting(session).find((one) => callId(one) === callId(call));
}

export function changeWaiting(writer: Writer, change: (all: WaitingCall[]) => WaitingCall[]): void {
  const waiting = JSON.stringify(change(readWaiting(writer.session)));
  if (waiting !== (writer.session.waiting ?? '[]')) writer.update({ waiting });
}

/** Puts a call on the list, in the place of what was there of it. */
export function listWaiting(writer: Writer, { display, ...call }: WaitingCall): void {
  const fits = Buffer.byteLength(JSON.stringify(display ?? null)) <= LARGEST_LISTED_DISPLAY;
  const listed = { ...call, display: fits ? display : undefined };
  changeWaiting(writer, (all) =>
    [...all.filter((one) => callId(one) !== callId(call)), listed].sort(
      (a, b) => a.since - b.since,
    ),
  );
}

/** The call that began at `since` has remembered these values. */
export function noteRemembered(writer: Writer, names: string[], since = Infinity): void {
  if (names.length === 0) return;
  changeWaiting(writer, (all) =>
    all.map((one) => {
      const age = since > one.since ? 'newer' : 'older';
      const added = Object.fromEntries(names.map((name) => [name, age] as const));
      const rivals = age === 'newer' ? { ...one.rivals, ...added } : { ...added, ...one.rivals };
      return { ...one, rivals };
    }),
  );
}

/** A session lasts until a day after its last open call ends, so that the outcome has a place to go. */
export function outlastWaiting(
  session: Pick<SessionDocument, 'waiting' | 'handOver'>,
  expiresAt: Date,
): Date {
  const open = [...readWaiting(session), ...(session.handOver ? [session.handOver] : [])];
  const ends = open.map(({ endsAt }) => Number(endsAt) + DAY_MS).filter((end) => end < +NEVER);
  return new Date(Math.max(expiresAt.getTime(), ...ends));
}
