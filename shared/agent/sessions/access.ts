// Who may open a session, and as whom. A guest's becomes a user's by `identify` or by a claim.
import type { Identity } from '../../auth/identity.js';
import type { Identified } from '../../result/envelope.js';
import type { StoredDocument } from '../../store/store.js';
import { hasExpired } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { ownerOf } from '../storage/ids.js';
import { sessionNotFound } from '../storage/problems.js';
import { seal, unsealJson } from '../storage/seal.js';
import type { SessionWriter } from './session-writer.js';

const IDLE_MS = 30 * 60_000;

type Writer = Pick<SessionWriter, 'session' | 'update'>;

export interface Caller {
  owner: string;
  isGuest?: boolean;
}

export function callerOf({ userId, guest }: Identity): Caller {
  return { owner: ownerOf(userId), isGuest: guest };
}

export function isLive(session: SessionDocument): boolean {
  return !session.deleting && !hasExpired(session);
}

/** Firebase keeps a guest's id when they make an account, so a guest's `owner` alone opens nothing. */
export function mayOpen(session: SessionDocument, caller: Caller): boolean {
  if (!caller.isGuest) return session.owner === caller.owner;
  return session.guest === caller.owner && !hasProofLapsed(session);
}

/** By the guest's last message, since a proof may arrive long after they have left. */
export function hasProofLapsed({ guest, identified, guestSpokeAt = 0 }: SessionDocument): boolean {
  return Boolean(guest && identified) && guestSpokeAt + IDLE_MS <= Date.now();
}

export function requireSession(
  session: StoredDocument<SessionDocument> | undefined,
  caller: Caller,
): StoredDocument<SessionDocument> {
  if (!session || !mayOpen(session.data, caller) || !isLive(session.data)) throw sessionNotFound();
  return session;
}

/** A guest acts as whoever they have proved to be, or whoever has claimed the session. */
export function actorIn({ nonce, identified }: SessionDocument, identity: Identity): Identity {
  const user =
    identity.guest && identified && unsealJson<Identified>(['identified', nonce], identified);
  const { locale, timeZone, trusted } = identity;
  return user ? { ...user, locale, timeZone, trusted } : identity;
}

/** Says whether the session is that user's now. It can become so only once, and only a guest's. */
export function identifyGuest(writer: Writer, user: Identified): boolean {
  if (isAnonymous(writer.session)) giveTo(writer, user);
  return writer.session.owner === ownerOf(user.userId);
}

export function isAnonymous({ guest, identified }: SessionDocument): boolean {
  return Boolean(guest && !identified);
}

/** Nothing that the guest has set up may reach what follows. */
export function claim(writer: Writer, user: Identity): void {
  giveTo(writer, user);
  writer.update({ guest: undefined, guestSpokeAt: undefined, replyTo: undefined });
}

/** The guest's own words keep their proof alive. Those of the user, signed in, claim the session. */
export function noteSpeaker(writer: Writer, speaker: Identity, at: number): void {
  const { guest, guestSpokeAt = 0 } = writer.session;
  if (guest && !speaker.guest) claim(writer, speaker);
  else if (guest && at > guestSpokeAt) writer.update({ guestSpokeAt: at });
}

function giveTo(writer: Writer, { userId, roles }: Identified): void {
  const { guest, nonce } = writer.session;
  const identified = seal(['identified', nonce], JSON.stringify({ userId, roles }));
  writer.update({ owner: ownerOf(userId), identified, firstOwner: guest });
}
