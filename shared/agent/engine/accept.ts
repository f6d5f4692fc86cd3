import { HttpProblem } from '../../http/problem.js';
import type { AnswerEntry, UserEntry } from '../conversation/entry.js';
import type { Cards } from '../sensitive/cards.js';
import { hasExpired, type PendingConfirmation, type Session } from '../sessions/database.js';
import type { Input, MessageInput } from './input.js';
import { readTypedAnswer } from './typed-answer.js';

export interface Reception {
  session: Pick<Session, 'confirmation' | 'lastUsedAt'>;
  cards: Pick<Cards, 'hide'>;
  confirmByText: boolean;
  /** An earlier attempt at this input found a turn running. */
  metBusySession: boolean;
}

/** The entry with which an input begins its turn. */
export function accept(input: Input, reception: Reception): UserEntry | AnswerEntry {
  switch (input.kind) {
    case 'message':
      return acceptMessage(input, reception);
    case 'answer': {
      const { confirmationId, approve } = input;
      const pending = requireConfirmation(reception.session, confirmationId);
      return toAnswer(pending, approve, approve ? 'Approve' : 'Decline');
    }
  }
}

export function requireConfirmation(
  { confirmation }: Pick<Session, 'confirmation'>,
  confirmationId: string,
): PendingConfirmation {
  if (confirmation?.id === confirmationId) return confirmation;
  const detail = 'No such confirmation is waiting. A newer message may have cancelled it.';
  throw new HttpProblem(404, 'confirmation_not_found', detail);
}

function acceptMessage(
  { text, writtenAt }: MessageInput,
  { session, cards, confirmByText, metBusySession }: Reception,
): UserEntry | AnswerEntry {
  const { confirmation, lastUsedAt } = session;
  const typed = confirmByText && confirmation ? readTypedAnswer(text) : undefined;
  if (!confirmation || !typed) return { kind: 'user', ...cards.hide(text) };

  // The summary went out after the session's last commit, so nothing older can be its answer.
  const isEarly = metBusySession || writtenAt < lastUsedAt.getTime();
  const sawSummary = confirmation.answerableByText && !isEarly;
  if (sawSummary && typed !== 'qualified') return toAnswer(confirmation, typed === 'yes', text);
  const voidYes = sawSummary ? 'qualified' : 'early';
  return { kind: 'user', ...cards.hide(text), ...(typed !== 'no' && { voidYes }) };
}

function toAnswer(pending: PendingConfirmation, approve: boolean, text: string): AnswerEntry {
  const verdict = !approve ? 'declined' : hasExpired(pending) ? 'expired' : 'approved';
  return { kind: 'answer', step: pending.step, index: pending.index, verdict, text };
}
