import { ConflictError, type Filter, type StoredDocument } from '../../store/store.js';
import type { Database, Session } from './database.js';
import type { Storage } from './storage.js';

const BATCH = 100;

/**
 * The mark comes first, which stops a running turn from writing more, and the session goes last,
 * so that a deletion that died can be asked for again.
 */
export async function deleteSession(
  { database, running }: Storage,
  session: StoredDocument<Session>,
): Promise<void> {
  const { store, sessions } = database;
  let current: StoredDocument<Session> | undefined = session;
  while (current?.data.nonce === session.data.nonce) {
    try {
      // Marking it again would have two deletions undo each other's revision without end.
      const [revision = ''] = current.data.deleting
        ? [current.revision]
        : await store.commit([sessions.update(current, { deleting: true })]);
      running.stopDeleted(current.data.nonce);
      await deleteParts(database, ['sessionId', '==', session.id], async () => {
        // Another deletion may have finished, and the session's key have begun a new one.
        if ((await sessions.get(session.id))?.revision !== revision) throw new ConflictError();
      });
      await store.commit([sessions.delete({ id: session.id, revision })]);
      return;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      current = await sessions.get(session.id);
    }
  }
}

export async function deleteUser(storage: Storage, owner: string): Promise<void> {
  const { database } = storage;
  const { store, sessions, users } = database;
  for (;;) {
    const found = await sessions.query({ where: [['owner', '==', owner]], limit: 20 });
    if (found.length === 0) break;
    await Promise.all(found.map((session) => deleteSession(storage, session)));
  }
  // Firestore's expiry may have taken a session before its parts.
  await deleteParts(database, ['owner', '==', owner]);
  await store.commit([users.delete(owner)]);
}

async function deleteParts(
  { store, entries, requests, vaults }: Database,
  filter: Filter<'owner' | 'sessionId'>,
  confirm?: () => Promise<void>,
): Promise<void> {
  for (const collection of [vaults, entries, requests]) {
    let found;
    do {
      found = await collection.query({ where: [filter], limit: BATCH });
      if (found.length === 0) break;
      await confirm?.();
      await store.commit(
        found.map(({ id, revision }) => collection.delete(confirm ? { id, revision } : id)),
      );
    } while (found.length === BATCH);
  }
}
