import { HttpProblem } from '../../http/problem.js';
import { CLOCK_SKEW_MS } from '../sessions/open-session.js';
import type { SessionDocument } from '../storage/documents.js';
import { sessionBusy, sessionNotFound } from '../storage/problems.js';
import { requireConfirmation } from '../turns/accept.js';
import type { AttendedInput, InputOrigin } from '../sessions/input.js';
import { isRecordOf, QUEUED, type SentInput } from '../turns/request-records.js';
import type { Found } from '../turns/load-turn.js';

export type Course =
  | { kind: 'replay'; turn: number }
  | { kind: 'begin' }
  | { kind: 'resume' }
  /** Another's turn is open. The input is looked at again once that has ended. */
  | { kind: 'close' };

/** What an input does to the session as it was found. Throws if it can do nothing. */
export function chooseCourse(input: AttendedInput, found: Found): Course {
  const { session, byKey, byAnswer } = found;
  const { openTurn, leaseUntil } = session.data;
  const firstAttempt = checkIsNew(input, found) ? undefined : (byKey ?? byAnswer);
  const isSameRequest = firstAttempt && isRecordOf(input, firstAttempt);
  if (firstAttempt?.turn === QUEUED) throw sessionBusy();
  if (firstAttempt && firstAttempt.turn !== openTurn) {
    return { kind: 'replay', turn: firstAttempt.turn };
  }
  if (leaseUntil && leaseUntil.getTime() > Date.now()) throw sessionBusy();
  if (openTurn === null) return { kind: 'begin' };

  if (isSameRequest) return { kind: 'resume' };
  if (input.kind !== 'answer') return { kind: 'close' };
  if (!firstAttempt) requireConfirmation(session.data, input.confirmationId);
  // The first answer counts, but a decline must not be what sets an approved call going again.
  return { kind: firstAttempt && input.approve ? 'resume' : 'close' };
}

/** Whether this is a request's first attempt. Throws if it can be neither that nor a retry. */
export function checkIsNew(input: SentInput, { session, byKey, byAnswer }: Found): boolean {
  if (byKey && !isRecordOf(input, byKey)) {
    const detail = 'This Idempotency-Key was used for a different request.';
    throw new HttpProblem(422, 'idempotency_key_reused', detail);
  }
  if (byKey ?? byAnswer) return false;
  if (isOlderThan(input, session.data)) throw sessionNotFound();
  return true;
}

/** Then it was meant for a session that has since been deleted, and whose key began this one. */
function isOlderThan(
  { writtenAt, isRetry }: InputOrigin,
  { createdAt, isReopened }: SessionDocument,
): boolean {
  // Another instance's clock stamped the session, so a near thing counts only after a deletion.
  return writtenAt < +createdAt - (isRetry && isReopened ? 0 : CLOCK_SKEW_MS);
}
