import { HttpProblem, retryAfter } from '../../http/problem.js';
import { redact } from '../sensitive/redact.js';
import { hasExpired, type PendingConfirmation, type User } from '../sessions/database.js';
import type { AnswerEntry, Logged, UserEntry } from '../sessions/entry.js';
import { deriveId } from '../sessions/ids.js';
import type { SessionHold } from './active-turn.js';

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
  hold: SessionHold,
  { sessionId, input, idempotencyKey }: TurnRequest,
  fingerprint: string,
): Logged {
  const { runtime, writer } = hold;
  const { session } = writer;
  const pending = session.confirmation;
  const entry = 'text' in input ? readMessage(hold, input.text) : readAnswer(input, pending);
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

function readMessage(
  { runtime, writer, vault }: SessionHold,
  typed: string,
): UserEntry | AnswerEntry {
  const { confirmation, askedFor } = writer.session;
  const word = /^(yes|no)[.!]?$/.exec(typed.trim().toLowerCase())?.[1];
  if (word && confirmation && !confirmation.unsent && runtime.options.confirmByText) {
    return toAnswer(confirmation, word === 'yes', typed);
  }

  const taken = runtime.options.tools.flatMap((tool) => tool.manifest.sensitive);
  const nextPlaceholder = vault.nextPlaceholder.bind(vault);
  const { text, values, mistypedCard } = redact(typed, { taken, askedFor, nextPlaceholder });
  vault.hold(values.filter(({ kind }) => taken.includes(kind)));
  return { kind: 'user', text, ...(mistypedCard && { mistypedCard }) };
}

function readAnswer(
  input: { confirmationId: string; approve: boolean },
  pending: PendingConfirmation | null,
): AnswerEntry {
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
