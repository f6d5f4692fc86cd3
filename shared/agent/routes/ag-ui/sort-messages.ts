import { LONGEST_MESSAGE } from '../../../api/requests.js';
import { HttpProblem } from '../../../http/problem.js';
import type { StoredDocument } from '../../../store/store.js';
import { fileIdOf } from '../../sessions/files.js';
import type { Database } from '../../storage/database.js';
import type { SessionDocument } from '../../storage/documents.js';
import type { InputOrigin, MessageInput } from '../../sessions/input.js';
import { isRecordOf, keyRecordId } from '../../turns/request-records.js';
import type { RouteContext } from '../route.js';
import { isUsable } from './read-content.js';
import { invalid, type Run, type UserMessage } from './run-input.js';
import { readSession } from './snapshot.js';

// Each costs a read. Only a front end that ignores snapshots, or brings a history, has more.
const MOST_LOOKED_UP = 50;

type Standing = 'new' | 'history' | 'unfinished' | 'answered' | 'edited';

/** A run's messages, by what the session knows of each. */
export interface Sorted extends Record<Standing, UserMessage[]> {
  session: StoredDocument<SessionDocument>;
  origin: InputOrigin;
  /** Those before the ones that were looked up. */
  unread: UserMessage[];
}

export function toInput({ origin, session }: Sorted, message: UserMessage): MessageInput {
  const judged = Array.isArray(message.files) ? message.files : [];
  const files = judged.map((file) => fileIdOf(session.data.nonce, file));
  return { ...toKeyed(origin, message), files };
}

function toKeyed(origin: InputOrigin, { id, text }: UserMessage): MessageInput {
  return { ...origin, idempotencyKey: `ag-ui message ${id}`, kind: 'message', text };
}

export async function sortMessages(
  database: Database,
  context: RouteContext,
  all: UserMessage[],
): Promise<Sorted> {
  const { store, requests } = database;
  const { identity: actor, sessionId, arrivedAt } = context;
  const sender = { actor, sessionId, writtenAt: arrivedAt, isRetry: false };
  const messages = all.slice(-MOST_LOOKED_UP);
  const refs = messages.map((one) => requests.ref(keyRecordId(toKeyed(sender, one)) ?? ''));
  const [session, records] = await Promise.all([
    readSession(database, context),
    refs.length > 0 ? store.getMany(refs) : [],
  ]);
  // This request may have opened the session, and an input older than its session is refused.
  const origin = { ...sender, writtenAt: Math.max(arrivedAt, session.data.createdAt.getTime()) };
  const sorted: Sorted = {
    ...{ session, origin, unread: all.slice(0, -MOST_LOOKED_UP) },
    ...{ new: [], history: [], unfinished: [], answered: [], edited: [] },
  };

  function judge(message: UserMessage, index: number): Standing {
    const record = requests.open(records[index])?.data;
    if (!record) return message.isHistory ? 'history' : 'new';
    if (!isRecordOf(toInput(sorted, message), record)) return 'edited';
    return record.turn === session.data.openTurn ? 'unfinished' : 'answered';
  }
  messages.forEach((message, index) => sorted[judge(message, index)].push(message));
  return sorted;
}

/** Why none of a run is taken. To take the rest could act on a "Go ahead" without what it meant. */
export function findRefusal(run: Run, sorted: Sorted): HttpProblem | undefined {
  const advice = 'An edit is not taken. Send the new text as a new message.';
  if (run.hasEdit) return new HttpProblem(422, 'message_edited', advice);
  const ids = new Set(sorted.new.map(({ id }) => id));
  if (sorted.edited.length > 0 || ids.size < sorted.new.length) {
    const detail = `This message's id was used for another message. ${advice}`;
    return new HttpProblem(422, 'idempotency_key_reused', detail);
  }
  if (sorted.unread.some(({ isHistory }) => !isHistory) && sorted.answered.length === 0) {
    return invalid(`A run may have ${MOST_LOOKED_UP} new messages.`);
  }
  if ([...sorted.new.map(({ text }) => text).join('')].length > LONGEST_MESSAGE) {
    const detail = "A run's new messages may have 100,000 characters in all.";
    return new HttpProblem(413, 'message_too_long', detail);
  }
  if (sorted.new.length > 0 && !sorted.new.some(isUsable) && !run.resume?.length) {
    return invalid('The message has no text, and no part that the agent takes.');
  }
  return undefined;
}
