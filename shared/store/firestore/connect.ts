import library, {
  type DocumentSnapshot,
  type Precondition,
  type Settings,
  type Timestamp,
  type WriteBatch,
} from '@google-cloud/firestore';
import {
  ConflictError,
  type DocumentData,
  type DocumentRef,
  type Store,
  type StoredDocument,
  type Write,
} from '../store.js';
import type { FirestoreStoreOptions } from './firestore-store.js';
import { isConflict, watchAttempts } from './watch-attempts.js';

const { Firestore, FieldPath } = library;

/** The store's three operations, on Google's client. */
export function connect(options: FirestoreStoreOptions): Store {
  const firestore = new Firestore(chooseSettings(options));
  const locate = ({ collection, id }: DocumentRef): FirebaseFirestore.DocumentReference =>
    firestore.doc(`${collection}/${id}`);

  /** Gives how many of Firestore's writes it takes. */
  function add(batch: WriteBatch, write: Write): number {
    const document = locate(write);
    const condition = write.operation === 'create' ? undefined : toCondition(write);
    if (write.operation === 'create') batch.create(document, write.data);
    if (write.operation === 'delete') batch.delete(document, condition);
    if (write.operation === 'update') {
      const [field, ...rest] = Object.entries(write.data).flatMap(([name, value]) => [
        new FieldPath(name),
        value,
      ]);
      batch.update(document, field as string, rest.shift(), ...rest, condition ?? { exists: true });
    }
    if (write.operation !== 'set') return 1;
    // The client's `set` takes no condition, so a delete in the same commit carries it.
    if (condition) batch.delete(document, condition);
    batch.set(document, write.data);
    return condition ? 2 : 1;
  }

  return {
    async getMany(refs) {
      const found = await firestore.getAll(...refs.map(locate));
      return found.map((one) => (one.exists ? toDocument(one) : undefined));
    },

    async query(collection, { where = [], orderBy, descending, after, limit }) {
      const direction = descending ? 'desc' : 'asc';
      let query = firestore.collection(collection).limit(limit);
      for (const [field, operator, value] of where)
        query = query.where(new FieldPath(field), operator, value);
      if (orderBy !== undefined) query = query.orderBy(new FieldPath(orderBy), direction);
      query = query.orderBy(FieldPath.documentId(), direction);
      if (after)
        query = query.startAfter(...(orderBy === undefined ? [] : [after.value]), after.id);
      return (await query.get()).docs.map(toDocument);
    },

    async commit(writes) {
      const batch = firestore.batch();
      let count = 0;
      const places = writes.map((write) => (count += add(batch, write)) - 1);
      const results = await batch.commit().catch((cause: unknown) => {
        throw isConflict(cause) ? new ConflictError(describeConflict(writes), { cause }) : cause;
      });
      return places.map((place, index) =>
        writes[index]?.operation === 'delete' ? '' : toRevision(results[place]?.writeTime),
      );
    },
  };
}

function chooseSettings({ projectId, databaseId, emulatorHost }: FirestoreStoreOptions): Settings {
  const { FIRESTORE_EMULATOR_HOST, GOOGLE_CLOUD_PROJECT, GCLOUD_PROJECT } = process.env;
  const host = FIRESTORE_EMULATOR_HOST || emulatorHost;
  // With a project and a universe, it never looks for credentials or a metadata server.
  const emulated = host && {
    ...{ host, ssl: false, universeDomain: 'googleapis.com', 'grpc.enable_http_proxy': 0 },
    projectId: projectId || GOOGLE_CLOUD_PROJECT || GCLOUD_PROJECT || 'demo-surehand',
  };
  return {
    ...(projectId && { projectId }),
    ...(databaseId && { databaseId }),
    ...emulated,
    // Over REST, the client takes a result that was cut short for the whole.
    preferRest: false,
    'grpc.callInvocationTransformer': watchAttempts,
  };
}

function toDocument(snapshot: DocumentSnapshot): StoredDocument {
  const data = restoreDates(snapshot.data()) as DocumentData;
  return { id: snapshot.id, revision: toRevision(snapshot.updateTime), data };
}

function restoreDates(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof library.Timestamp) return value.toDate();
  if (Array.isArray(value)) return value.map(restoreDates);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, restoreDates(one)]));
}

/** Approvals store revisions, so this form must stay. */
function toRevision(time: Timestamp | undefined): string {
  return `${time?.seconds}.${time?.nanoseconds}`;
}

function toCondition(write: Write & { ifRevision?: string }): Precondition | undefined {
  if (write.ifRevision === undefined) return undefined;
  const [, seconds, nanoseconds] = /^([1-9]\d{0,10})\.(\d{1,9})$/.exec(write.ifRevision) ?? [];
  if (!seconds) throw new ConflictError(describeConflict([write]));
  return { lastUpdateTime: new library.Timestamp(Number(seconds), Number(nanoseconds)) };
}

function describeConflict(writes: Write[]): string {
  const paths = writes.slice(0, 5).map(({ collection, id }) => `${collection}/${id}`);
  const more = writes.length > paths.length ? ' and more' : '';
  return `The commit to ${paths.join(', ')}${more} conflicts with what is stored.`;
}
