import type { Turn } from '../../../api/agent-api.js';
import { HttpProblem } from '../../../http/problem.js';
import { hasExpired, type Database } from '../../storage/database.js';
import type { SessionDocument } from '../../storage/documents.js';
import type { AttendedInput, InputOrigin, MessageInput } from '../../turns/input.js';
import { keyRecordId } from '../../turns/request-records.js';
import type { RouteContext } from '../route.js';
import type { Resume, UserMessage } from './run-input.js';
import { readSession } from './snapshot.js';

export type Take = (input: AttendedInput) => Promise<Turn>;

/** Takes the turns that a run asks for: its answer to a confirmation, and then its message. */
export async function runTurns(
  database: Database,
  context: RouteContext,
  take: Take,
  { resume, message }: { resume?: Resume; message?: UserMessage },
): Promise<Turn[]> {
  if (!resume && !message) return [];
  const { data: session } = await readSession(database, context);
  const origin: InputOrigin = {
    actor: context.identity,
    sessionId: context.sessionId,
    // This request may have opened the session, and an input older than its session is refused.
    writtenAt: Math.max(context.arrivedAt, session.createdAt.getTime()),
    isRetry: false,
  };

  const turns = resume ? await answer(take, origin, resume, session) : [];
  if (!message) return turns;
  const idempotencyKey = `ag-ui message ${message.id}`;
  const input = { ...origin, idempotencyKey, kind: 'message', text: message.text } as const;
  const mayBeHistory = resume !== undefined || !message.isLast;
  if (mayBeHistory && (await wasAnswered(database, input, session))) return turns;
  const detail = "This message's id was used for another text. Give each message an id of its own.";
  const reused = new HttpProblem(422, 'idempotency_key_reused', detail);
  return [...turns, await take(input).catch(explainReuse(reused))];
}

async function answer(
  take: Take,
  origin: InputOrigin,
  { confirmationId, verdict }: Resume,
  { confirmation }: SessionDocument,
): Promise<Turn[]> {
  const approve = verdict === 'approve';
  const input = { ...origin, kind: 'answer', confirmationId, approve } as const;
  const pending = confirmation?.id === confirmationId ? confirmation : undefined;
  // The client runs nothing more until its interrupt is resumed, so cancelling must always work.
  if (verdict === 'cancel') return pending ? [await take(input)] : [];
  if (pending && hasExpired(pending)) {
    throw new HttpProblem(410, 'confirmation_expired', 'This confirmation has expired.');
  }
  const detail = 'This confirmation was already answered the other way.';
  const answered = new HttpProblem(409, 'already_answered', detail);
  const idempotencyKey = `ag-ui resume ${confirmationId}`;
  return [await take({ ...input, idempotencyKey }).catch(explainReuse(answered))];
}

async function wasAnswered(
  { requests }: Database,
  input: MessageInput,
  { openTurn }: SessionDocument,
): Promise<boolean> {
  const id = keyRecordId(input);
  const record = id === undefined ? undefined : await requests.get(id);
  return record !== undefined && record.data.turn !== openTurn;
}

/** The engine's own words name a header that this route does not take. */
function explainReuse(problem: HttpProblem): (error: unknown) => never {
  return (error) => {
    throw error instanceof HttpProblem && error.code === 'idempotency_key_reused' ? problem : error;
  };
}
