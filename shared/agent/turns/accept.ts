import { HttpProblem } from '../../http/problem.js';
import { cutDepth } from '../../values/json.js';
import type { AnswerEntry, UserEntry } from '../conversation/entry.js';
import { findSent } from '../sessions/files.js';
import type { Hold } from '../sessions/open-turn.js';
import type { Settings } from '../settings.js';
import { hasExpired } from '../storage/database.js';
import type { KeptFile, PendingConfirmation, SessionDocument } from '../storage/documents.js';
import type { AttendedInput, MessageInput } from '../sessions/input.js';
import type { Found } from './load-turn.js';
import { requireTokens } from './token-limit.js';
import { readTypedAnswer } from './typed-answer.js';

/** Throws for a message that is not to be stored. */
export function admitMessage(settings: Settings, input: MessageInput, found: Found): void {
  findSent(settings, found.files, input.files);
  requireTokens(settings, input, found);
}

/** The entries with which a user's input begins its turn. Only messages come in batches. */
export function accept(
  hold: Hold,
  inputs: AttendedInput[],
  found: Found,
): (UserEntry | AnswerEntry)[] {
  const { writer, phrases, settings } = hold;
  const [first] = inputs;
  if (first?.kind === 'answer') {
    const pending = requireConfirmation(writer.session, first.confirmationId);
    return [toAnswer(pending, first.approve, phrases[first.approve ? 'approve' : 'decline'])];
  }
  if (first && inputs.length === 1) return [acceptMessage(hold, first, found)];

  // A yes among other messages is no approval, since they may qualify it.
  const messages = inputs.filter((input) => input.kind === 'message');
  const holdsYes = messages.some(({ text }) => readTypedAnswer(text, phrases) === 'yes');
  const voidYes =
    settings.confirmByText && writer.session.confirmation && holdsYes ? 'qualified' : undefined;
  return messages.map((message, index) => ({
    ...toEntry(hold, message),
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
  hold: Hold,
  message: MessageInput,
  { metBusySession, lastSent }: Found,
): UserEntry | AnswerEntry {
  const { writer, phrases, settings } = hold;
  const { text, writtenAt, isFollowed, files = [] } = message;
  const { confirmation } = writer.session;
  const mayAnswer = settings.confirmByText && confirmation && files.length === 0;
  const typed = mayAnswer && readTypedAnswer(text, phrases);
  if (!confirmation || !typed) return toEntry(hold, message);

  const isEarly = metBusySession || writtenAt < findSentAt(confirmation, lastSent);
  const sawSummary = confirmation.answerableByText && !isEarly;
  const isPlain = typed === 'no' || (typed === 'yes' && !isFollowed);
  if (sawSummary && isPlain) return toAnswer(confirmation, typed === 'yes', text);
  const voidYes = sawSummary ? 'qualified' : 'early';
  return { ...toEntry(hold, message), ...(typed !== 'no' && { voidYes }) };
}

function toEntry(
  { cards, writer, files: kept }: Hold,
  { text, files = [], page }: MessageInput,
): UserEntry {
  const sent = [...new Set(files)].flatMap((id) => kept.filter(({ fileId }) => fileId === id));
  if (sent.length > 0) {
    const isSent = (file: KeptFile): boolean =>
      sent.includes(file) || writer.session.sentFiles?.includes(file.label) === true;
    writer.update({ sentFiles: kept.filter(isSent).map(({ label }) => label) });
  }
  return {
    kind: 'user',
    ...cards.hide(text),
    ...(sent.length > 0 && { files: sent }),
    ...(page !== undefined && page !== null && { page: cards.hideInPage(cutDepth(page)) }),
  };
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
