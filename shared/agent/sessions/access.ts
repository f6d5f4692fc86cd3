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
export function mayOpen({ owner, guest, identified }: SessionDocument, caller: Caller): boolean {
  if (!caller.isGuest) return owner === caller.owner;
  return guest === caller.owner && (!identified || +identified.until > Date.now());
}

export function requireSession(
  session: StoredDocument<SessionDocument> | undefined,
  caller: Caller,
): StoredDocument<SessionDocument> {
  if (!session || !mayOpen(session.data, caller) || !isLive(session.data)) throw sessionNotFound();
  return session;
}

/** A guest acts as whoever they have proved to be. */
export function actorIn({ nonce, identified }: SessionDocument, identity: Identity): Identity {
  const user =
    identity.guest &&
    identified &&
    unsealJson<Identified>(['identified', nonce], identified.sealed);
  const { locale, timeZone, trusted } = identity;
  return user ? { ...user, locale, timeZone, trusted } : identity;
}

/** Says whether the session is that user's now. It can become so only once, and only a guest's. */
export function identifyGuest(writer: Writer, { userId, roles }: Identified): boolean {
  const { guest, identified, nonce } = writer.session;
  if (guest && !identified) {
    const sealed = seal(['identified', nonce], JSON.stringify({ userId, roles }));
    const until = new Date(Date.now() + IDLE_MS);
    writer.update({ owner: ownerOf(userId), identified: { sealed, until } });
  }
  return writer.session.owner === ownerOf(userId);
}

/** Nothing that the guest has set up may reach what follows. */
export function claim(writer: Writer, { userId }: Identity): void {
  const ofGuest = { guest: undefined, identified: undefined, replyTo: undefined };
  writer.update({ owner: ownerOf(userId), ...ofGuest });
}

/** The guest's own words keep their proof alive. Those of the user, signed in, claim the session. */
export function noteSpeaker(writer: Writer, speaker: Identity, at: number): void {
  const { guest, identified } = writer.session;
  if (guest && !speaker.guest) return claim(writer, speaker);
  if (identified && at + IDLE_MS > +identified.until)
    writer.update({ identified: { ...identified, until: new Date(at + IDLE_MS) } });
}
