import { HttpProblem } from '../../http/problem.js';
import type { AnswerEntry, UserEntry } from '../conversation/entry.js';
import type { Hold } from '../sessions/open-turn.js';
import { hasExpired } from '../storage/database.js';
import type { PendingConfirmation, SessionDocument } from '../storage/documents.js';
import type { AttendedInput, MessageInput } from './input.js';
import type { Found } from './request-records.js';
import { readTypedAnswer } from './typed-answer.js';

/** The entries with which a user's input begins its turn. Only messages come in batches. */
export function accept(
  hold: Hold,
  inputs: AttendedInput[],
  found: Found,
): (UserEntry | AnswerEntry)[] {
  const { writer, cards, phrases, settings } = hold;
  const [first] = inputs;
  if (first?.kind === 'answer') {
    const pending = requireConfirmation(writer.session, first.confirmationId);
    return [toAnswer(pending, first.approve, phrases[first.approve ? 'approve' : 'decline'])];
  }
  if (first && inputs.length === 1) return [acceptMessage(hold, first, found)];

  // A yes among other messages is no approval, since they may qualify it.
  const texts = inputs.flatMap((input) => (input.kind === 'message' ? input.text : []));
  const holdsYes = texts.some((text) => readTypedAnswer(text, phrases) === 'yes');
  const voidYes =
    settings.confirmByText && writer.session.confirmation && holdsYes ? 'qualified' : undefined;
  return texts.map((text, index) => ({
    kind: 'user',
    ...cards.hide(text),
    ...(index === 0 ? { voidYes } : { joins: true }),
  }));
}

export function requireConfirmation(
  { confirmation }: Pick<SessionDocument, 'confirmation'>,
  confirmationId: string,
): PendingConfirmation {
  if (confirmation?.id === confirmationId) return confirmation;
  const detail = 'No such confirmation is waiting. A newer message may have cancelled it.';
  throw new HttpProblem(404, 'confirmation_not_found', detail);
}

function acceptMessage(
  { writer, cards, phrases, settings: { confirmByText } }: Hold,
  { text, writtenAt, isFollowed }: MessageInput,
  { metBusySession, lastSent }: Found,
): UserEntry | AnswerEntry {
  const { confirmation } = writer.session;
  const typed = confirmByText && confirmation ? readTypedAnswer(text, phrases) : undefined;
  if (!confirmation || !typed) return { kind: 'user', ...cards.hide(text) };

  const isEarly = metBusySession || writtenAt < findSentAt(confirmation, lastSent);
  const sawSummary = confirmation.answerableByText && !isEarly;
  const isPlain = typed === 'no' || (typed === 'yes' && !isFollowed);
  if (sawSummary && isPlain) return toAnswer(confirmation, typed === 'yes', text);
  const voidYes = sawSummary ? 'qualified' : 'early';
  return { kind: 'user', ...cards.hide(text), ...(typed !== 'no' && { voidYes }) };
}

/** From when a yes can be the summary's answer: never, if it is unsent or something has followed it. */
function findSentAt({ id, sentAt }: PendingConfirmation, lastSent: Found['lastSent']): number {
  if (lastSent?.confirmationId === id) return +lastSent.at;
  return sentAt && !(lastSent && lastSent.at > sentAt) ? +sentAt : Infinity;
}

function toAnswer(pending: PendingConfirmation, approve: boolean, text: string): AnswerEntry {
  const verdict = !approve ? 'declined' : hasExpired(pending) ? 'expired' : 'approved';
  return { kind: 'answer', step: pending.step, index: pending.index, verdict, text };
}
