import type { StoredDocument } from '../../store/store.js';
import { requireSession, type Caller } from '../sessions/access.js';
import { listKept } from '../sessions/files.js';
import type { Settings } from '../settings.js';
import { hasExpired, type Database } from '../storage/database.js';
import {
  NEW_USER,
  NO_SPENDING,
  type KeptFile,
  type RequestRecord,
  type SessionDocument,
  type SpendingDocument,
  type UserDocument,
  type VaultDocument,
} from '../storage/documents.js';
import { Draft, type Place, type Snapshot } from '../storage/draft.js';
import { GUEST_SHARDS, spendingId } from '../storage/spending.js';
import type { RecordIds } from './request-records.js';

/** All that is read, in one round trip, before a turn. */
export interface Found {
  snapshot: Snapshot;
  session: StoredDocument<SessionDocument>;
  user: UserDocument;
  spending: SpendingDocument;
  /** For a guest: each part of what all guests have used of the model. */
  guestsSpending: SpendingDocument[];
  vault?: VaultDocument;
  files: KeptFile[];
  /** The positions of its queued inputs. */
  queued: number[];
  byKey?: RequestRecord;
  byAnswer?: RequestRecord;
  /** An earlier attempt at this input found a turn running. */
  metBusySession?: boolean;
  lastSent?: RequestRecord['sent'];
}

/** A session that the snapshot has already stays as it was read. */
export async function loadForTurn(
  snapshot: Snapshot,
  settings: Settings,
  { sessions, users, spending, vaults, queues, requests, actions, files }: Database,
  {
    sessionId,
    owner,
    isGuest,
    answeredAction,
  }: Caller & { sessionId: string; answeredAction?: string },
  ids: RecordIds,
): Promise<void> {
  const ofUser = (id: string): Place[] => [
    [users, id],
    [spending, spendingId(id)],
  ];
  await snapshot.load(
    ...(snapshot.has(sessions, sessionId)
      ? []
      : [[sessions, sessionId] as Place, [queues, sessionId] as Place]),
    ...ofUser(owner),
    ...(isGuest ? GUEST_SHARDS : []).map((shard): Place => [spending, spendingId(shard)]),
    [vaults, sessionId],
    ...(settings.files ? [[files, sessionId] as Place] : []),
    ...(answeredAction ? [[actions, answeredAction] as Place] : []),
    ...Object.values(ids).flatMap((id): Place[] => (id ? [[requests, id]] : [])),
  );
  const { owner: user = owner } = snapshot.peek(sessions, sessionId)?.data ?? {};
  if (isGuest && user !== owner) await snapshot.load(...ofUser(user));
}

/** Through a draft, so that a commit which depends on these reads them again after a conflict. */
export function viewFound(
  snapshot: Snapshot,
  { sessions, users, spending, vaults, queues, requests, files }: Database,
  { sessionId, ...caller }: Caller & { sessionId: string },
  ids: RecordIds,
  draft = new Draft(snapshot),
): Found {
  const findRecord = (id: string | undefined): RequestRecord | undefined => {
    const record = id === undefined ? undefined : draft.guess(requests, id);
    return record && !hasExpired(record) ? record : undefined;
  };
  draft.guess(sessions, sessionId);
  const session = requireSession(snapshot.peek(sessions, sessionId), caller);
  const { owner } = session.data;
  return {
    snapshot,
    session,
    guestsSpending: (caller.isGuest ? GUEST_SHARDS : []).flatMap(
      (shard) => snapshot.peek(spending, spendingId(shard))?.data ?? [],
    ),
    user: draft.guess(users, owner) ?? NEW_USER,
    spending: draft.guess(spending, spendingId(owner)) ?? NO_SPENDING,
    files: listKept(snapshot.peek(files, sessionId)?.data),
    vault: draft.guess(vaults, sessionId),
    queued: draft.guess(queues, sessionId)?.positions ?? [],
    byKey: findRecord(ids.keyId),
    byAnswer: findRecord(ids.answerId),
    metBusySession: findRecord(ids.busyId) !== undefined,
    lastSent: findRecord(ids.sentId)?.sent,
  };
}
