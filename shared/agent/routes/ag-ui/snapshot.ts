import type { Receipt } from '../../../api/agent-api.js';
import type { StoredDocument } from '../../../store/store.js';
import { requireSession } from '../../sessions/access.js';
import type { Storage } from '../../sessions/storage.js';
import { hasExpired, type Database } from '../../storage/database.js';
import type { PendingConfirmation, SessionDocument } from '../../storage/documents.js';
import { Numbers } from '../../storage/numbers.js';
import { readMessages } from '../read-messages.js';
import type { RouteContext } from '../route.js';
import type { Send } from './live-turn.js';
import { ACTIVITY, translateTranscript } from './messages.js';
import { isUsable } from './read-content.js';
import type { UserMessage } from './run-input.js';

const RESPONSE_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' } },
  required: ['approved'],
};
// Without it, the client keeps its activities when a snapshot has none.
const METADATA = { '@ag-ui/client': { authoritativeActivityTypes: Object.values(ACTIVITY) } };

export async function readSession(
  { sessions }: Database,
  context: RouteContext,
): Promise<StoredDocument<SessionDocument>> {
  return requireSession(await sessions.get(context.sessionId), context);
}

/** Replaces the front end's messages by the log's. Gives the session as it then stood. */
export async function sendSnapshot(
  { database, entryLog }: Storage,
  context: RouteContext,
  send: Send,
  {
    told = [],
    unanswered,
  }: { told?: Receipt[]; unanswered?: Record<'unfinished' | 'new', UserMessage[]> },
): Promise<SessionDocument> {
  const session = await readSession(database, context);
  const newest = new URLSearchParams();
  const transcript = await readMessages(entryLog, session, newest, context.identity);
  const messages = translateTranscript(transcript.messages, told);
  const { unfinished = [], new: unsent = [] } = unanswered ?? {};
  for (let left = unfinished.length; left > 0 && messages.at(-1)?.role === 'user'; left--)
    messages.pop();
  send({ type: 'MESSAGES_SNAPSHOT', messages, metadata: METADATA });
  // These keep the front end's ids and words, so that the next run is a retry of this one. The
  // client leaves a message that it knows in its place, so they come last only in a second snapshot.
  const kept = [...unfinished, ...unsent].filter(isUsable);
  if (kept.length > 0) {
    const again = kept.map(({ id, text, attached }) => {
      const parts = [{ type: 'text', text }, ...attached.map(({ part }) => part)];
      return { id, role: 'user', content: attached.length > 0 ? parts : text };
    });
    send({ type: 'MESSAGES_SNAPSHOT', messages: [...messages, ...again], metadata: METADATA });
  }
  const { confirmation } = session.data;
  return { ...session.data, ...new Numbers(session.id).show({ confirmation }) };
}

/** As far back as the model's window goes. */
export async function wasAsked(
  { database, entryLog }: Storage,
  context: RouteContext,
  confirmationId: string,
): Promise<boolean> {
  const session = await readSession(database, context);
  const { window, nextSequence } = session.data;
  const entries = await entryLog.read(session, window.start, nextSequence);
  return entries.some((one) => one.kind === 'reply' && one.confirmation?.id === confirmationId);
}

/** From the session and not the turn, whose replay may tell of a confirmation long since answered. */
export function describeOutcome(confirmation: PendingConfirmation | null): object {
  if (!confirmation || hasExpired(confirmation)) return { type: 'success' };
  const interrupt = {
    id: confirmation.id,
    reason: 'confirmation',
    message: confirmation.summary,
    responseSchema: RESPONSE_SCHEMA,
    // Past an interrupt's own `expiresAt`, the client refuses to send an answer, and any message.
    metadata: { expiresAt: confirmation.expiresAt.toISOString() },
  };
  return { type: 'interrupt', interrupts: [interrupt] };
}
