import {
  defineCollection,
  type Collection,
  type CollectionOptions,
} from '../../store/collection/collection.js';
import type { Store } from '../../store/store.js';
import type {
  AuditDocument,
  EntryDocument,
  FilesDocument,
  PackDocument,
  RequestRecord,
  SessionDocument,
  SpendingDocument,
  SummaryDocument,
  UserDocument,
  VaultDocument,
} from './documents.js';
import { actionMigrations, entryMigrations, sessionMigrations } from './migrations.js';
import type {
  ActionDocument,
  DeliveryDocument,
  ItemDocument,
  LockDocument,
  QueuedInputDocument,
  QueueDocument,
} from './waiting-documents.js';

export type Database = { store: Store } & typeof COLLECTIONS;

// Times that only grow are left unindexed: such an index caps a collection at 500 writes a second.
function define<Data extends { expiresAt: Date }>(
  name: string,
  unindexed: (keyof Data & string)[],
  options: Partial<CollectionOptions<Data>> = {},
): Collection<Data> {
  return defineCollection<Data>({
    name,
    formatVersion: 1,
    unindexed: [...unindexed, 'expiresAt'],
    expiresBy: 'expiresAt',
    ...options,
  });
}

const COLLECTIONS = {
  sessions: define<SessionDocument>(
    'surehandSessions',
    [
      ...([
        'createdAt',
        'lastUsedAt',
        'leaseUntil',
        'lastWrite',
        'window',
        'packs',
        'earlierActions',
        'guestSpokeAt',
        'sentFiles',
      ] as const),
      ...(['state', 'provenance', 'prerequisites', 'prerequisiteTimes'] as const),
      ...(['confirmation', 'waiting', 'handOver', 'turnOwner', 'identified', 'knownIds'] as const),
    ],
    {
      formatVersion: 3,
      migrations: sessionMigrations,
      indexes: [{ equals: ['owner'], orderBy: 'lastUsedAt', descending: true }],
    },
  ),
  users: defineCollection<UserDocument>({
    name: 'surehandUsers',
    formatVersion: 1,
    unindexed: ['state', 'provenance'],
  }),
  spending: define<SpendingDocument>('surehandSpending', ['budgets', 'recentMessages']),
  entries: define<EntryDocument>('surehandEntries', ['entry', 'createdAt'], {
    formatVersion: 2,
    migrations: entryMigrations,
  }),
  // A new format of entries is a new format of packs too.
  packs: define<PackDocument>('surehandPacks', ['entries']),
  requests: define<RequestRecord>('surehandRequests', ['fingerprint']),
  vaults: define<VaultDocument>('surehandVaults', ['values']),
  summaries: define<SummaryDocument>('surehandSummaries', ['text']),
  files: define<FilesDocument>('surehandFiles', ['files']),
  // Tickets and tasks that are out there name its documents, so it keeps the name of format 1.
  actions: defineCollection<ActionDocument>({
    name: 'surehandOpenCalls',
    formatVersion: 2,
    migrations: actionMigrations,
    unindexed: ['sealed'],
  }),
  locks: define<LockDocument>('surehandLocks', []),
  queues: define<QueueDocument>('surehandQueues', ['positions']),
  queuedInputs: define<QueuedInputDocument>('surehandQueuedInputs', ['sealed']),
  deliveries: define<DeliveryDocument>('surehandDeliveries', ['delivery']),
  inbox: define<ItemDocument>('surehandInbox', ['sealed', 'createdAt', 'endsAt']),
  audit: define<AuditDocument>('surehandAudit', ['record']),
};

export function openDatabase(store: Store): Database {
  const bound = Object.entries(COLLECTIONS).map(([name, collection]) => [
    name,
    collection.in(store),
  ]);
  return { store, ...(Object.fromEntries(bound) as typeof COLLECTIONS) };
}

/** Firestore deletes a document up to a day after it expires, so every read checks. */
export function hasExpired({ expiresAt }: { expiresAt: Date }): boolean {
  return expiresAt.getTime() <= Date.now();
}

export function expiryAfter(days: number): Date {
  return new Date(Date.now() + days * 86_400_000);
}

export function parseValues(json = '{}'): Record<string, unknown> {
  return JSON.parse(json) as Record<string, unknown>;
}
