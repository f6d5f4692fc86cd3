import type { Conversation } from '../../shared/agent/conversation/conversation.js';
import type { Logged } from '../../shared/agent/conversation/entry.js';
import { entryId, toLogged } from '../../shared/agent/conversation/entry-log.js';
import { fold } from '../../shared/agent/conversation/fold.js';
import { countEntriesPerRead } from '../../shared/agent/conversation/page-size.js';
import { hasExpired, openDatabase, type Database } from '../../shared/agent/storage/database.js';
import type { SessionDocument } from '../../shared/agent/storage/documents.js';
import type { ItemDocument } from '../../shared/agent/storage/waiting-documents.js';
import { findAnswers, type Answer } from './find-answers.js';
import type { Source } from './source.js';

const MOST_DOCUMENTS = 1000;

/** All that the store says of a session without the app's secrets. */
export interface SessionRecord {
  id: string;
  place: string;
  session: SessionDocument;
  conversation: Conversation;
  /** By the number of the turn that each began. */
  answers: Map<number, Answer>;
  /** What went to staff, oldest first. */
  items: ItemDocument[];
  queuedInputs: number;
  deliveries: number;
  /** A sentence for each way in which the log is incomplete. */
  gaps: string[];
}

export async function readSession(
  { store, place, elsewhere }: Omit<Source, 'close'>,
  id: string,
): Promise<SessionRecord> {
  const database = openDatabase(store);
  const session = (await database.sessions.get(id))?.data;
  if (!session)
    throw new Error(
      `There is no session ${id} in ${place}. It may have expired or been deleted. ${elsewhere}`,
    );
  // Firestore keeps such documents a while longer, but the user was promised that they are gone.
  if (session.deleting) throw new Error(`The session ${id} is being deleted.`);
  if (hasExpired(session))
    throw new Error(
      `The session ${id} expired at ${session.expiresAt.toISOString()}. limits.retentionDays sets how long sessions are kept.`,
    );

  const where: ['sessionId', '==', string][] = [['sessionId', '==', id]];
  const query = { where, limit: MOST_DOCUMENTS };
  const [{ entries, gaps }, items, queued, deliveries] = await Promise.all([
    readLog(database, id, session),
    database.inbox.query(query),
    database.queuedInputs.query(query),
    database.deliveries.query(query),
  ]);
  const conversation = fold(entries);
  return {
    id,
    place,
    session,
    conversation,
    answers: findAnswers(entries, conversation),
    items: items.map(({ data }) => data).filter(({ nonce }) => nonce === session.nonce),
    queuedInputs: queued.filter(({ data }) => data.nonce === session.nonce).length,
    deliveries: deliveries.length,
    gaps,
  };
}

/** Unlike the agent, it reads on past a damaged entry, which may be the fault being looked for. */
async function readLog(
  database: Database,
  id: string,
  session: SessionDocument,
): Promise<{ entries: Logged[]; gaps: string[] }> {
  const entries: Logged[] = [];
  const gaps: string[] = [];
  let gone = 0;
  const count = countEntriesPerRead(session);
  for (let start = 0; start < session.nextSequence; start += count) {
    const length = Math.min(count, session.nextSequence - start);
    const refs = Array.from({ length }, (_, at) => database.entries.ref(entryId(id, start + at)));
    for (const [at, stored] of (await database.store.getMany(refs)).entries()) {
      const sequence = start + at;
      try {
        const document = database.entries.open(stored)?.data;
        if (!document || hasExpired(document)) {
          gone++;
          continue;
        }
        const entry = toLogged(sequence, document);
        if (entry) entries.push(entry);
        else gaps.push(`Entry ${sequence} needs a newer Surehand, and is left out.`);
      } catch (error) {
        gaps.push(`Entry ${sequence} cannot be read, and is left out: ${(error as Error).message}`);
      }
    }
  }
  if (gone > 0) gaps.unshift(`${gone} of the ${session.nextSequence} entries have expired.`);
  return { entries, gaps };
}
