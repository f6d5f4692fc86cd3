import type { InboxItem } from '../../api/staff-api.js';
import { inTime } from '../../http/in-time.js';
import type { Log } from '../../http/log.js';
import { EARLY_MS, type Job } from '../schedule/job.js';
import type { Settings } from '../settings.js';
import { backOff } from '../storage/backoff.js';
import type { Database } from '../storage/database.js';
import { Snapshot } from '../storage/draft.js';
import { unsealItem, viewItem } from '../storage/items.js';
import { cannotOpen } from '../storage/problems.js';
import { NEVER } from '../storage/waiting-documents.js';
import { endHandOver } from '../sessions/hand-over.js';

const ALERT = { timeoutMs: 30_000, firstMs: 1000, longestMs: 600_000 };

/** Tells the app of a new item, and ends a hand-over whose time has run out. Gives the job to do next. */
export async function tendItem(
  database: Database,
  settings: Settings,
  id: string,
  log: Log,
): Promise<[Job, at?: number] | undefined> {
  let isAlerted = false;
  return new Snapshot(database.store).commit(async (draft): Promise<[Job, number?] | undefined> => {
    const item = await draft.read(database.inbox, id);
    if (!item) return undefined;
    const { sessionId, openCallId, endsAt, dueAt, failedAlerts } = item;
    // An action keeps its own time, but one of format 1 has only this job to start from.
    const look: [Job] | undefined = openCallId ? [{ kind: 'look', id: openCallId }] : undefined;
    if (item.closed) return look;
    const content = unsealItem(id, item);
    if (!content) return void cannotOpen(log, 'An item of the inbox');

    if (+endsAt <= Date.now() + EARLY_MS) {
      if (look) return look;
      await endHandOver(draft, database, settings, { id, item, content }, { how: 'expired' });
      return [{ kind: 'drain', id: sessionId }];
    }
    let next = +dueAt;
    if (next <= Date.now() + EARLY_MS) {
      isAlerted ||=
        failedAlerts === null || (await alert(settings, viewItem(id, item, content), log));
      const failures = isAlerted ? null : (failedAlerts ?? 0) + 1;
      next = Math.min(failures ? Date.now() + backOff(failures, ALERT) : Infinity, +endsAt);
      draft.put(database.inbox, id, { ...item, dueAt: new Date(next), failedAlerts: failures });
    }
    return next < +NEVER ? [{ kind: 'tend', id }, next] : undefined;
  });
}

async function alert({ onInboxItem }: Settings, item: InboxItem, log: Log): Promise<boolean> {
  try {
    await inTime(onInboxItem?.(item), ALERT.timeoutMs);
    return true;
  } catch (error) {
    log.warn('onInboxItem failed, and is tried again', { session: item.sessionId, error });
    return false;
  }
}
