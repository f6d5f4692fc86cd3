// Records that let a request which is sent again find what its first attempt did.
import { createHmac } from 'node:crypto';
import type { StoredDocument } from '../../store/store.js';
import { readVaultSecret } from '../sensitive/vault.js';
import {
  hasExpired,
  type Database,
  type RequestRecord,
  type Session,
  type User,
  type VaultDocument,
} from '../sessions/database.js';
import { deriveId, ownerOf } from '../sessions/ids.js';
import { requireSession } from '../sessions/open-session.js';
import type { Input } from './input.js';
import { readTypedAnswer } from './typed-answer.js';

/** All that is read, in one round trip, before a turn. */
export interface Found {
  session: StoredDocument<Session>;
  user: StoredDocument<User> | undefined;
  vault: VaultDocument | undefined;
  byKey: RequestRecord | undefined;
  byAnswer: RequestRecord | undefined;
  metBusySession: boolean;
}

export function keyRecordId({ sessionId, idempotencyKey }: Input): string | undefined {
  return idempotencyKey ? deriveId('key', sessionId, idempotencyKey) : undefined;
}

export function answerRecordId(sessionId: string, confirmationId: string): string {
  return deriveId('answer', sessionId, confirmationId);
}

/** Only a typed yes is remembered for having met a busy session. */
export function busyRecordId(input: Input, confirmByText: boolean): string | undefined {
  if (!confirmByText || input.kind !== 'message' || !input.idempotencyKey) return undefined;
  if (readTypedAnswer(input.text) !== 'yes') return undefined;
  return deriveId('early', input.sessionId, input.idempotencyKey);
}

export async function readBeforeTurn(
  { store, sessions, users, requests, vaults }: Database,
  input: Input,
  busyId: string | undefined,
): Promise<Found> {
  const { sessionId, actor } = input;
  const owner = ownerOf(actor.userId);
  const keyId = keyRecordId(input);
  const answerId =
    input.kind === 'answer' ? answerRecordId(sessionId, input.confirmationId) : undefined;
  const [session, user, vault, ...records] = await store.getMany([
    sessions.ref(sessionId),
    users.ref(owner),
    vaults.ref(sessionId),
    ...[keyId, answerId, busyId].flatMap((id) => (id ? [requests.ref(id)] : [])),
  ]);
  const findRecord = (id: string | undefined): RequestRecord | undefined => {
    const record = requests.open(records.find((document) => document && document.id === id))?.data;
    return record && !hasExpired(record) ? record : undefined;
  };
  return {
    session: requireSession(sessions.open(session), owner),
    user: users.open(user),
    vault: vaults.open(vault)?.data,
    byKey: findRecord(keyId),
    byAnswer: findRecord(answerId),
    metBusySession: findRecord(busyId) !== undefined,
  };
}

/** Keyed, because a message may hold a card, and a plain hash of one can be guessed. */
export function fingerprintOf(input: Input): string {
  // Stored records hold hashes of exactly these shapes.
  const body =
    input.kind === 'message'
      ? { text: input.text }
      : { confirmationId: input.confirmationId, approve: input.approve };
  return createHmac('sha256', readVaultSecret())
    .update(JSON.stringify(['fingerprint', input.sessionId, body]))
    .digest('base64url');
}
