import { HttpProblem } from '../../http/problem.js';
import { ConflictError, type StoredDocument } from '../../store/store.js';
import type { Runtime } from '../runtime.js';
import { expiryAfter, hasExpired, type Session } from './database.js';
import { deleteSession } from './delete-session.js';
import { deriveId, randomId } from './ids.js';

/** Starts a session, or finds the one that this user has under `key`. Gives its id. */
export async function openSession(runtime: Runtime, owner: string, key?: string): Promise<string> {
  const { database, limits } = runtime;
  const id = key === undefined ? randomId() : deriveId('session', owner, key);
  const existing = key === undefined ? undefined : await database.sessions.get(id);
  if (existing && isLive(existing.data)) return id;
  try {
    if (existing) await deleteSession(database, existing);
    const session = newSession(owner, expiryAfter(limits.retentionDays));
    await database.store.commit([database.sessions.create(id, session)]);
  } catch (error) {
    // A request with the same key got there first.
    if (!(error instanceof ConflictError)) throw error;
  }
  return id;
}

export function isLive(session: Session): boolean {
  return !session.deleting && !hasExpired(session);
}

export function requireSession(
  session: StoredDocument<Session> | undefined,
  owner: string,
): StoredDocument<Session> {
  if (session?.data.owner !== owner || !isLive(session.data)) throw sessionNotFound();
  return session;
}

export function sessionNotFound(): HttpProblem {
  return new HttpProblem(404, 'session_not_found', 'There is no such session.');
}

function newSession(owner: string, expiresAt: Date): Session {
  const now = new Date();
  return {
    owner,
    nonce: randomId(),
    createdAt: now,
    lastUsedAt: now,
    expiresAt,
    nextSequence: 0,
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
