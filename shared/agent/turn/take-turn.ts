import { createHmac } from 'node:crypto';
import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { Turn } from '../api.js';
import type { Runtime } from '../runtime.js';
import { readVaultSecret, Vault } from '../sensitive/vault.js';
import {
  hasExpired,
  type RequestRecord,
  type Session,
  type User,
  type VaultDocument,
} from '../sessions/database.js';
import { ownerOf } from '../sessions/ids.js';
import { requireSession } from '../sessions/open-session.js';
import type { Requester } from './active-turn.js';
import { answerRecordId, beginTurn, keyRecordId, type TurnRequest } from './begin-turn.js';
import { replayTurn } from './collect-turn.js';
import { runTurn } from './run-turn.js';
import { sessionBusy, TurnWriter } from './turn-writer.js';

interface Found {
  session: StoredDocument<Session>;
  user: StoredDocument<User> | undefined;
  vault: VaultDocument | undefined;
  byKey: RequestRecord | undefined;
  byAnswer: RequestRecord | undefined;
}

/** Gives a request its turn: one that is finished, one that was left unfinished, or a new one. */
export async function takeTurn(
  runtime: Runtime,
  request: TurnRequest,
  requester: Requester,
): Promise<Turn> {
  const found = await readBeforeTurn(runtime, request, ownerOf(requester.identity.userId));
  const { openTurn, leaseUntil } = found.session.data;
  const fingerprint = fingerprintOf(request);
  if (found.byKey && found.byKey.fingerprint !== fingerprint) {
    const detail = 'This Idempotency-Key was used for a different request.';
    throw new HttpProblem(422, 'idempotency_key_reused', detail);
  }
  const earlier = (found.byKey ?? found.byAnswer)?.turn;
  if (earlier !== undefined && earlier !== openTurn) {
    return replayTurn(runtime.entryLog, found.session, earlier);
  }
  if (leaseUntil && leaseUntil.getTime() > Date.now()) throw sessionBusy();

  const writer = new TurnWriter(runtime, found, requester.log);
  const hold = { runtime, writer, vault: new Vault(runtime.database, writer, found.vault?.values) };
  if (openTurn === null)
    return runTurn(hold, requester, { opening: beginTurn(hold, request, fingerprint) });
  if (earlier === openTurn) return runTurn(hold, requester, {});
  // Nobody waits for the unfinished turn, but its calls must be settled before another begins.
  await runTurn(hold, { ...requester, emit: undefined }, { closing: true });
  return takeTurn(runtime, request, requester);
}

async function readBeforeTurn(
  runtime: Runtime,
  request: TurnRequest,
  owner: string,
): Promise<Found> {
  const { store, sessions, users, requests, vaults } = runtime.database;
  const { sessionId, input, idempotencyKey } = request;
  const keyId = idempotencyKey && keyRecordId(sessionId, idempotencyKey);
  const answerId = 'approve' in input ? answerRecordId(sessionId, input.confirmationId) : undefined;
  const recordIds = [keyId, answerId].flatMap((id) => id || []);
  const [session, user, vault, ...records] = await store.getMany([
    sessions.ref(sessionId),
    users.ref(owner),
    vaults.ref(sessionId),
    ...recordIds.map((id) => requests.ref(id)),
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
  };
}

/** Keyed, because a message may hold a card, and a plain hash of one can be guessed. */
function fingerprintOf({ sessionId, input }: TurnRequest): string {
  return createHmac('sha256', readVaultSecret())
    .update(JSON.stringify(['fingerprint', sessionId, input]))
    .digest('base64url');
}
