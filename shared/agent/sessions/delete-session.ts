import { ConflictError, type Filter, type StoredDocument } from '../../store/store.js';
import type { Actions } from '../actions/actions.js';
import type { Database } from '../storage/database.js';
import type { FilesDocument, SessionDocument, SessionPart } from '../storage/documents.js';
import { Snapshot } from '../storage/draft.js';
import { inSeries } from '../storage/in-series.js';
import { changeSpending } from '../storage/spending.js';
import type { Storage } from './storage.js';

const PARTS = [
  ...(['inbox', 'deliveries', 'queuedInputs', 'queues', 'vaults'] as const),
  ...(['files', 'summaries', 'packs', 'entries', 'requests'] as const),
];
const BATCH = 100;
// Far more than a session can have.
const MOST_OPEN = 500;

/**
 * The mark comes first, which stops a running turn from writing more, and the session goes last,
 * so that a deletion that died can be asked for again.
 */
export async function deleteSession(
  storage: Storage,
  actions: Actions,
  session: StoredDocument<SessionDocument>,
): Promise<void> {
  const { database, running } = storage;
  const { store, sessions } = database;
  let current: StoredDocument<SessionDocument> | undefined = session;
  while (current?.data.nonce === session.data.nonce) {
    try {
      // Marking it again would have two deletions undo each other's revision without end.
      const [revision = ''] = current.data.deleting
        ? [current.revision]
        : await store.commit([sessions.update(current, { deleting: true })]);
      running.stopDeleted(current.data.nonce);
      await withdrawAll(database, actions, current);
      await noteDeletion(database, current.data.owner);
      await deleteParts(storage, ['sessionId', '==', session.id], async () => {
        // Another deletion may have finished, and the session's key have begun a new one.
        if ((await sessions.get(session.id))?.revision !== revision) throw new ConflictError();
        return [];
      });
      await store.commit([sessions.delete({ id: session.id, revision })]);
      return;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      current = await sessions.get(session.id);
    }
  }
}

export async function deleteUser(storage: Storage, actions: Actions, owner: string): Promise<void> {
  const { store, sessions, users } = storage.database;
  for (;;) {
    const found = await sessions.query({ where: [['owner', '==', owner]], limit: 20 });
    if (found.length === 0) break;
    await Promise.all(found.map((session) => deleteSession(storage, actions, session)));
  }
  await deleteLeftovers(storage, actions, owner);
  await store.commit([users.delete(owner)]);
}

/** Firestore's expiry may have taken a session before its parts. */
async function deleteLeftovers(storage: Storage, actions: Actions, owner: string): Promise<void> {
  const { database } = storage;
  try {
    await deleteParts(storage, ['owner', '==', owner], async (parts) => {
      const ids = [...new Set(parts.map(({ data }) => data.sessionId))];
      const opened = (await database.sessions.getMany(ids)).filter((found) => found !== undefined);
      const own = opened.filter(({ data }) => data.owner === owner);
      // What this user wrote as a guest stays with whoever has that session now.
      if (own.length === 0) return opened.map(({ id }) => id);
      // One that was opened meanwhile must go whole: without its records, a retry would act twice.
      await Promise.all(own.map((session) => deleteSession(storage, actions, session)));
      throw new ConflictError();
    });
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    await deleteLeftovers(storage, actions, owner);
  }
}

/** There is nobody to tell any more, but what has begun is followed to its end. */
async function withdrawAll(
  database: Database,
  actions: Actions,
  { id: sessionId, data: { nonce } }: StoredDocument<SessionDocument>,
): Promise<void> {
  const where: Filter<'sessionId'>[] = [['sessionId', '==', sessionId]];
  const [stored, items] = await Promise.all([
    database.actions.query({ where, limit: MOST_OPEN }),
    // Format 1 kept a call that waited for staff in its item alone.
    database.inbox.query({ where: [...where, ['closed', '==', null]], limit: MOST_OPEN }),
  ]);
  const ids = [
    ...stored.filter(({ data }) => data.nonce === nonce).map(({ id }) => id),
    ...items.flatMap(({ data }) => (data.nonce === nonce && data.openCallId) || []),
  ];
  for (const id of new Set(ids)) {
    await new Snapshot(database.store).commit(async (draft) => {
      const moved = await actions.change(id, { type: 'withdraw', reason: 'deleted' })(draft);
      if (typeof moved !== 'object') return;
      await actions.change(id, { type: 'told', news: moved.action.news })(draft);
    });
  }
}

function noteDeletion(database: Database, owner: string): Promise<void> {
  const note = changeSpending(database, owner, (spending) => ({
    ...spending,
    deletedAt: Date.now(),
  }));
  return inSeries(owner, () => new Snapshot(database.store).commit(note));
}

/** `confirm` sees each batch between its reading and its deletion, and throws to stop. It names the sessions to spare. */
async function deleteParts(
  { database, bucket }: Storage,
  filter: Filter<'owner' | 'sessionId'>,
  confirm: (parts: StoredDocument<SessionPart>[]) => Promise<string[]>,
): Promise<void> {
  for (const collection of PARTS.map((name) => database[name])) {
    let found: StoredDocument<SessionPart & Partial<FilesDocument>>[] = [];
    do {
      const last = found.at(-1);
      found = await collection.query({
        where: [filter],
        after: last && { id: last.id },
        limit: BATCH,
      });
      if (found.length === 0) break;
      const spared = await confirm(found);
      const doomed = found.filter(({ data }) => !spared.includes(data.sessionId));
      await Promise.all(
        doomed.flatMap(({ data }) => data.files?.map(({ key }) => bucket.delete(key)) ?? []),
      );
      await database.store.commit(
        doomed.map(({ id, revision }) => collection.delete({ id, revision })),
      );
    } while (found.length === BATCH);
  }
}
