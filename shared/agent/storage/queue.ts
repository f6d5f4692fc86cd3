import { HttpProblem, retryAfter } from '../../http/problem.js';
import type { StoredDocument } from '../../store/store.js';
import type { Database } from './database.js';
import type { SessionPart } from './documents.js';
import type { Change, Draft } from './draft.js';
import { seal, unsealJson } from './seal.js';
import { orderedId, positionOf, type QueuedInputDocument } from './waiting-documents.js';

// The inputs of a session that wait for a turn, each in a document of its own.

const MOST_QUEUED = 100;

export type Queued = StoredDocument<QueuedInputDocument>;

/** Oldest first. */
export function readQueue(
  { queuedInputs }: Database,
  sessionId: string,
  limit: number,
): Promise<Queued[]> {
  return queuedInputs.query({ where: [['sessionId', '==', sessionId]], limit });
}

/** What must be told in any case `overflows` a full queue. */
export async function addToQueue(
  draft: Draft,
  database: Database,
  { nonce, ...part }: SessionPart & { nonce: string },
  input: object,
  { overflows = false } = {},
): Promise<void> {
  const { sessionId } = part;
  const listed = await draft.read(database.queues, sessionId);
  // Format 2 kept no list.
  const positions =
    listed?.positions ??
    (await readQueue(database, sessionId, 2 * MOST_QUEUED)).map(({ id }) => positionOf(id));
  if (positions.length >= MOST_QUEUED && !overflows) {
    const detail = `This session has ${MOST_QUEUED} inputs waiting already.`;
    throw new HttpProblem(429, 'queue_full', detail, retryAfter(5000));
  }
  const position = listed?.next ?? Math.max(-1, ...positions) + 1;
  const sealed = seal(['input', sessionId, nonce], JSON.stringify(input));
  draft.put(database.queues, sessionId, {
    ...part,
    positions: [...positions, position],
    next: position + 1,
  });
  draft.put(database.queuedInputs, orderedId(sessionId, position), {
    ...part,
    nonce,
    dueAt: new Date(),
    sealed,
  });
}

export function strikeFromQueue({ queues }: Database, sessionId: string, gone: number[]): Change {
  return async (draft) => {
    const queue = await draft.read(queues, sessionId);
    const positions = queue?.positions.filter((position) => !gone.includes(position)) ?? [];
    if (queue) draft.put(queues, sessionId, { ...queue, positions });
  };
}

export function openQueued<Input>({ data }: Queued): Input | undefined {
  return unsealJson(['input', data.sessionId, data.nonce], data.sealed);
}
