import { ConflictError, type StoredDocument } from '../../store/store.js';
import type { Actions } from '../actions/actions.js';
import { expiryAfter } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Snapshot } from '../storage/draft.js';
import { deriveId, randomId } from '../storage/ids.js';
import { sessionBusy } from '../storage/problems.js';
import { spendingId } from '../storage/spending.js';
import { isLive, mayOpen, type Caller } from './access.js';
import { deleteSession } from './delete-session.js';
import type { Storage } from './storage.js';

/** How far the clocks of two instances may differ. */
export const CLOCK_SKEW_MS = 5000;

/** Starts a session, or finds the one that this user has under `key`. Gives its id. */
export async function openSession(
  storage: Storage,
  actions: Actions,
  caller: Caller,
  { key, replyTo }: { key?: string; replyTo?: string },
): Promise<string> {
  const { database, retentionDays } = storage;
  const { owner, isGuest } = caller;
  const id = key === undefined ? randomId() : deriveId('session', owner, key);
  const snapshot = new Snapshot(database.store);
  if (key !== undefined)
    await snapshot.load([database.sessions, id], [database.spending, spendingId(owner)]);
  const existing = snapshot.peek(database.sessions, id);
  // A guest's key has begun a session that is a user's now.
  if (existing && !mayOpen(existing.data, caller))
    return openSession(storage, actions, caller, { key: id, replyTo });
  const { deletedAt = 0 } = snapshot.peek(database.spending, spendingId(owner))?.data ?? {};
  const isReopened =
    existing !== undefined || Date.now() - deletedAt < 2 * CLOCK_SKEW_MS || undefined;
  if (existing && isLive(existing.data)) {
    await changeReplyTo(storage, existing, replyTo);
    return id;
  }
  try {
    if (existing) await deleteSession(storage, actions, existing);
    const guest = isGuest ? owner : undefined;
    const session = {
      ...newSession(owner, expiryAfter(retentionDays)),
      guest,
      replyTo,
      isReopened,
    };
    await database.store.commit([database.sessions.create(id, session)]);
  } catch (error) {
    // A request with the same key got there first.
    if (!(error instanceof ConflictError)) throw error;
  }
  return id;
}

/** Not during a turn, which would lose its lease by it. */
async function changeReplyTo(
  { database }: Storage,
  session: StoredDocument<SessionDocument>,
  replyTo: string | undefined,
): Promise<void> {
  if (replyTo === undefined || replyTo === session.data.replyTo) return;
  if ((session.data.leaseUntil?.getTime() ?? 0) > Date.now()) throw sessionBusy();
  try {
    await database.store.commit([database.sessions.update(session, { replyTo })]);
  } catch (error) {
    throw error instanceof ConflictError ? sessionBusy() : error;
  }
}

function newSession(owner: string, expiresAt: Date): SessionDocument {
  const now = new Date();
  return {
    owner,
    nonce: randomId(),
    createdAt: now,
    lastUsedAt: now,
    expiresAt,
    nextSequence: 0,
    largestEntry: 0,
    window: { start: 0, shrunkBefore: 0, unsignedBefore: 0 },
    state: '{}',
    prerequisites: '{}',
    confirmation: null,
    placeholders: { CARD: 0, CVV: 0 },
    askedFor: [],
    openTurn: null,
    leaseUntil: null,
    lastWrite: '',
    deleting: false,
  };
}
