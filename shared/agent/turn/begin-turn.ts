import { HttpProblem, retryAfter } from '../../http/problem.js';
import type { Runtime } from '../runtime.js';
import { hasExpired, type PendingConfirmation, type User } from '../sessions/database.js';
import type { AnswerEntry, Logged, UserEntry } from '../sessions/entry.js';
import { deriveId } from '../sessions/ids.js';
import type { TurnWriter } from './turn-writer.js';

const MINUTE_MS = 60_000;

export interface TurnRequest {
  sessionId: string;
  input: { text: string } | { confirmationId: string; approve: boolean };
  idempotencyKey?: string;
}

export function keyRecordId(sessionId: string, idempotencyKey: string): string {
  return deriveId('key', sessionId, idempotencyKey);
}

export function answerRecordId(sessionId: string, confirmationId: string): string {
  return deriveId('answer', sessionId, confirmationId);
}

/** Prepares a new turn's claim: its first entry, its request records and the user's rate count. */
export function beginTurn(
  runtime: Runtime,
  writer: TurnWriter,
  { sessionId, input, idempotencyKey }: TurnRequest,
  fingerprint: string,
): Logged {
  const { session } = writer;
  const pending = session.confirmation;
  const entry = toEntry(input, pending);
  const opening = writer.append(entry);
  session.openTurn = opening.sequence;
  session.confirmation = null;

  const record = { ...writer.belongings(), fingerprint, turn: opening.sequence };
  const { requests } = runtime.database;
  if (idempotencyKey) writer.write(requests.set(keyRecordId(sessionId, idempotencyKey), record));
  if (pending && entry.kind === 'answer') {
    writer.write(requests.set(answerRecordId(sessionId, pending.id), record));
  }
  if ('text' in input)
    writer.changeUser((user) => countMessage(user, runtime.limits.messagesPerMinute));
  return opening;
}

function toEntry(
  input: TurnRequest['input'],
  pending: PendingConfirmation | null,
): UserEntry | AnswerEntry {
  if ('text' in input) return { kind: 'user', text: input.text };
  if (pending?.id !== input.confirmationId) {
    const detail = 'No such confirmation is waiting. A newer message may have cancelled it.';
    throw new HttpProblem(404, 'confirmation_not_found', detail);
  }
  return toAnswer(pending, input.approve, input.approve ? 'Approve' : 'Decline');
}

function toAnswer(pending: PendingConfirmation, approve: boolean, text: string): AnswerEntry {
  const verdict = !approve ? 'declined' : hasExpired(pending) ? 'expired' : 'approved';
  return { kind: 'answer', step: pending.step, index: pending.index, verdict, text };
}

function countMessage(user: User, limit: number): User {
  const now = Date.now();
  const recent = user.recentMessages.filter((sentAt) => sentAt > now - MINUTE_MS);
  if (recent.length >= limit) {
    const detail = `A user may send ${limit} messages a minute.`;
    const waitMs = (recent[0] ?? now) + MINUTE_MS - now;
    throw new HttpProblem(429, 'rate_limited', detail, retryAfter(waitMs));
  }
  return { ...user, recentMessages: [...recent, now] };
}
