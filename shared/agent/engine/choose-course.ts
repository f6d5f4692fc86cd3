import { HttpProblem } from '../../http/problem.js';
import { sessionBusy, sessionNotFound } from '../sessions/session-problems.js';
import { requireConfirmation } from './accept.js';
import type { Input } from './input.js';
import { fingerprintOf, type Found } from './request-records.js';

const CLOCK_SKEW_MS = 1000;

export type Course =
  | { kind: 'replay'; turn: number }
  | { kind: 'begin' }
  | { kind: 'resume' }
  /** Another's turn is open. The input is looked at again once that has ended. */
  | { kind: 'close' };

/** What an input does to the session as it was found. Throws if it can do nothing. */
export function chooseCourse(input: Input, { session, byKey, byAnswer }: Found): Course {
  const { openTurn, leaseUntil, createdAt } = session.data;
  const firstAttempt = byKey ?? byAnswer;
  const isSameRequest = firstAttempt?.fingerprint === fingerprintOf(input);
  if (byKey && !isSameRequest) {
    const detail = 'This Idempotency-Key was used for a different request.';
    throw new HttpProblem(422, 'idempotency_key_reused', detail);
  }
  if (firstAttempt && firstAttempt.turn !== openTurn) {
    return { kind: 'replay', turn: firstAttempt.turn };
  }
  if (!firstAttempt && isOlderThan(input, createdAt)) throw sessionNotFound();
  if (leaseUntil && leaseUntil.getTime() > Date.now()) throw sessionBusy();
  if (openTurn === null) return { kind: 'begin' };

  if (isSameRequest) return { kind: 'resume' };
  if (input.kind !== 'answer') return { kind: 'close' };
  if (!firstAttempt) requireConfirmation(session.data, input.confirmationId);
  // The first answer counts, but a decline must not be what sets an approved call going again.
  return { kind: input.approve ? 'resume' : 'close' };
}

/** Then it was meant for a session that has since been deleted, and whose key began this one. */
function isOlderThan({ writtenAt, isRetry }: Input, createdAt: Date): boolean {
  const hasWaited = isRetry || Date.now() - writtenAt > CLOCK_SKEW_MS;
  return hasWaited && writtenAt < createdAt.getTime();
}
