import type { InboxList } from '../../api/staff-api.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import { Draft, Snapshot } from '../storage/draft.js';
import { failedFor, viewItem } from '../storage/items.js';
import { maskInData } from '../storage/mask.js';
import { findItem, listEarlier, listItems, reachThrough } from './find-items.js';
import { readCursor, readMessages } from './read-messages.js';
import type { Query, RouteContext, Routes } from './route.js';
import { describeStanding } from './session-routes.js';

/** What staff read. `staff-routes.ts` has what they do. */
export function inboxRoutes(
  { database, entryLog }: Storage,
  settings: Settings,
  scheduler: Scheduler,
): Routes<`GET /inbox${'' | '/failed' | '/{itemId}'}`> {
  async function list(
    { identity: { roles = [] }, log }: RouteContext,
    query: Query<'cursor'>,
    toKey = (role: string): string => role,
  ): Promise<{ status: 200; body: InboxList }> {
    const [cursor] = readCursor(query, /^([0-9a-f]{32})$/);
    const keys = roles.filter((role) => typeof role === 'string').map((role) => toKey(role));
    return { status: 200, body: await listItems(database, keys, cursor, log) };
  }

  return {
    'GET /inbox': (context, { query }) => list(context, query),
    // The router takes the first route that fits, so this stands before the next.
    'GET /inbox/failed': (context, { query }) => list(context, query, failedFor),
    async 'GET /inbox/{itemId}'(context, { query }) {
      const { id, identity, log } = context;
      const draft = new Draft(new Snapshot(database.store));
      const found = await findItem(draft, database, context, { toAct: false });
      scheduler.revive({ kind: 'tend', id });
      const open = await reachThrough(database, id, found, log);
      const { item, content, session } = open;
      const isFirst = query.get('after') === null && query.get('cursor') === null;
      const [page, earlier] = await Promise.all([
        session
          ? readMessages(entryLog, session, query, identity, { withNames: true })
          : { messages: [], latestCursor: '' },
        isFirst ? listEarlier(database, open, identity.roles ?? []) : undefined,
      ]);
      // A summary is stored as it is, since its approval is compared with it.
      const messages = page.messages.map((one) => ({ ...maskInData(settings, one), by: one.by }));
      const waiting = session ? maskInData(settings, describeStanding(session).waiting) : [];
      const body = { ...viewItem(id, item, content), ...page, messages, waiting, earlier };
      return { status: 200, body };
    },
  };
}
