import type { Collection } from '../../store/collection/collection.js';
import type { StoredDocument } from '../../store/store.js';
import type { Job } from '../schedule/job.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Database } from '../storage/database.js';
import { NEVER } from '../storage/waiting-documents.js';

const OVERDUE_MS = 60_000;
const PAGE = 20;

type Swept = { sessionId: string; dueAt: Date };

/** Replaces tasks that were lost: those that are overdue, or all after a restart. Counts them. */
export async function sweep(
  { actions, inbox, queuedInputs, deliveries }: Database,
  scheduler: Scheduler,
  { everything }: { everything: boolean },
): Promise<Record<Exclude<Job['kind'], 'wake' | 'summarize' | 'probe'>, number>> {
  const before = everything ? NEVER : new Date(Date.now() - OVERDUE_MS);

  async function nudgeAll<Data extends Swept>(
    kind: Job['kind'],
    collection: Collection<Data>,
  ): Promise<number> {
    const nudged = new Set<string>();
    let page: StoredDocument<Swept>[] = [];
    do {
      const last = page.at(-1);
      page = await collection.query({
        where: [['dueAt', '<', before]],
        orderBy: 'dueAt',
        after: last && { id: last.id, value: last.data.dueAt },
        limit: PAGE,
      });
      const ids = new Set(
        page.map(({ id, data }) => (kind === 'look' || kind === 'tend' ? id : data.sessionId)),
      );
      const fresh = [...ids].filter((id) => !nudged.has(id));
      await Promise.all(fresh.map((id) => scheduler.schedule({ kind, id })));
      for (const id of fresh) nudged.add(id);
    } while (page.length === PAGE);
    return nudged.size;
  }

  const [look, tend, drain, deliver] = await Promise.all([
    nudgeAll('look', actions),
    nudgeAll('tend', inbox),
    nudgeAll('drain', queuedInputs),
    nudgeAll('deliver', deliveries),
  ]);
  return { look, tend, drain, deliver };
}
