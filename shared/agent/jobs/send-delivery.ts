import type { Delivery } from '../../api/agent-api.js';
import { inTime } from '../../http/in-time.js';
import type { Log } from '../../http/log.js';
import { ConflictError, type StoredDocument } from '../../store/store.js';
import type { Job } from '../schedule/job.js';
import type { Settings } from '../settings.js';
import { backOff } from '../storage/backoff.js';
import { hasExpired, type Database } from '../storage/database.js';
import { Numbers } from '../storage/numbers.js';
import type { DeliveryDocument } from '../storage/waiting-documents.js';
import { describeSent } from '../turns/request-records.js';

const TIMEOUT_MS = 30_000;
// Nobody else sends a message that is being sent, or one behind it, until this has passed.
const CLAIM_MS = TIMEOUT_MS + 5000;
const RETRY = { firstMs: 1000, longestMs: 600_000 };
// Less than a job's `EARLY_MS`, which would be half of the first wait between attempts.
const EARLY_BY_MS = 250;

/** Hands the oldest message that a session owes its user to `deliver`. Gives the job to do next. */
export async function sendDelivery(
  database: Database,
  settings: Settings,
  sessionId: string,
  log: Log,
): Promise<[Job, at?: number] | undefined> {
  const findOldest = async (): Promise<StoredDocument<DeliveryDocument> | undefined> =>
    (await database.deliveries.query({ where: [['sessionId', '==', sessionId]], limit: 1 }))[0];
  const oldest = await findOldest();
  if (!oldest) return undefined;
  const job = { kind: 'deliver', id: sessionId } as const;
  if (+oldest.data.dueAt > Date.now() + EARLY_BY_MS) return [job, +oldest.data.dueAt];
  try {
    const retryAt = await send(database, settings, oldest, log);
    // One that came meanwhile has found this one claimed, and would wait for the claim to run out.
    return retryAt !== undefined || (await findOldest()) ? [job, retryAt] : undefined;
  } catch (error) {
    // Another task has it, or its session was deleted.
    if (error instanceof ConflictError) return undefined;
    throw error;
  }
}

/** Gives when to try again, if it must be. */
async function send(
  database: Database,
  { deliver, confirmByText }: Settings,
  owed: StoredDocument<DeliveryDocument>,
  log: Log,
): Promise<number | undefined> {
  const { store, deliveries } = database;
  const { sessionId: session } = owed.data;
  if (!deliver || hasExpired(owed.data)) {
    log.error('A message was never delivered', { session });
    return void (await store.commit([deliveries.delete(owed)]));
  }

  const attempts = owed.data.attempts + 1;
  const claimEnds = Date.now() + CLAIM_MS;
  const [revision = ''] = await store.commit([
    deliveries.update(owed, { attempts, dueAt: new Date(claimEnds) }),
  ]);
  // The store was so slow that another could send this message and the next while ours is under way.
  if (Date.now() + TIMEOUT_MS > claimEnds) return claimEnds;

  const claimed = { ...owed, revision };
  const delivery = new Numbers(session).show(JSON.parse(owed.data.delivery) as Delivery);
  try {
    await inTime(deliver(delivery), TIMEOUT_MS);
  } catch (error) {
    log.warn('deliver failed, and is tried again', { session, attempts, error });
    const retryAt = Date.now() + backOff(attempts, RETRY);
    await store.commit([deliveries.update(claimed, { dueAt: new Date(retryAt) })]);
    return retryAt;
  }
  const noted = confirmByText ? [describeSent(database, owed.data, delivery.confirmation?.id)] : [];
  await store.commit([deliveries.delete(claimed), ...noted]);
  return undefined;
}
