// Records that let a request which is sent again find what its first attempt did.
import type { Write } from '../../store/store.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import type { RequestRecord, SessionPart } from '../storage/documents.js';
import { deriveId } from '../storage/ids.js';
import { blind, blindEach } from '../storage/seal.js';
import type { AttendedInput, EventInput } from '../sessions/input.js';
import { readTypedAnswer } from './typed-answer.js';

/** In the place of a record's turn, while its input is in the queue. */
export const QUEUED = -1;

export type SentInput = AttendedInput | EventInput;

export type RecordIds = Partial<Record<'keyId' | 'answerId' | 'busyId' | 'sentId', string>>;

export function keyRecordId({ sessionId, idempotencyKey }: SentInput): string | undefined {
  return idempotencyKey ? deriveId('key', sessionId, idempotencyKey) : undefined;
}

export function answerRecordId(sessionId: string, confirmationId: string): string {
  return deriveId('answer', sessionId, confirmationId);
}

export function sentRecordId(sessionId: string): string {
  return deriveId('sent', sessionId);
}

/** Says what the user was sent last, by which a typed yes is known to follow its summary. */
export function describeSent(
  { requests }: Database,
  part: SessionPart,
  confirmationId?: string,
): Write {
  const { owner, sessionId, expiresAt } = part;
  const sent = { at: new Date(), confirmationId };
  return requests.set(sentRecordId(sessionId), {
    owner,
    sessionId,
    expiresAt,
    fingerprint: '',
    turn: 0,
    sent,
  });
}

export function listRecordIds(input: SentInput, { confirmByText, languages }: Settings): RecordIds {
  const { sessionId, idempotencyKey, actor } = input;
  const typed =
    confirmByText &&
    input.kind === 'message' &&
    readTypedAnswer(input.text, languages.phrasesFor(actor));
  return {
    keyId: keyRecordId(input),
    answerId: input.kind === 'answer' ? answerRecordId(sessionId, input.confirmationId) : undefined,
    busyId:
      typed === 'yes' && idempotencyKey ? deriveId('early', sessionId, idempotencyKey) : undefined,
    sentId: typed ? sentRecordId(sessionId) : undefined,
  };
}

export function fingerprintOf(input: SentInput): string {
  return blind('fingerprint', input.sessionId, describeBody(input));
}

export function isRecordOf(input: SentInput, { fingerprint }: RequestRecord): boolean {
  return blindEach('fingerprint', input.sessionId, describeBody(input)).includes(fingerprint);
}

/** Stored records hold hashes of exactly these shapes. */
function describeBody(input: SentInput): object {
  switch (input.kind) {
    case 'message':
      // Without `page`, which may have changed by the time of a retry.
      return { text: input.text, files: input.files?.length ? input.files : undefined };
    case 'answer':
      return { confirmationId: input.confirmationId, approve: input.approve };
    case 'event':
      return { event: input.text, respond: input.respond };
  }
}
