import type { InboxItem, InboxList } from '../../api/staff-api.js';
import type { Log } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import { MOST_ROLES } from '../../result/envelope-schema.js';
import type { Filter, StoredDocument } from '../../store/store.js';
import { unsealItem, viewItem, type OpenItem } from '../storage/items.js';
import { isLive } from '../sessions/access.js';
import { hasExpired, type Database } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import type { Draft } from '../storage/draft.js';
import { isId, sortedId } from '../storage/ids.js';
import { cannotOpen } from '../storage/problems.js';
import type { Closing, ItemDocument } from '../storage/waiting-documents.js';
import type { RouteContext } from './route.js';

const PAGE_ITEMS = 50;
const EARLIER = { withinMs: 30 * 86_400_000, most: 3 };

/** The items that have any of these roles in `openTo`, oldest first. */
export async function listItems(
  { inbox }: Database,
  roles: string[],
  cursor: string | undefined,
  log: Log,
): Promise<InboxList> {
  const groups = Array.from({ length: Math.ceil(roles.length / MOST_ROLES) }, (_, index) =>
    roles.slice(index * MOST_ROLES, (index + 1) * MOST_ROLES),
  );
  const after = cursor === undefined ? undefined : { id: cursor };
  const pages = await Promise.all(
    groups.map((group) =>
      inbox.query({
        where: [['openTo', 'array-contains-any', group]],
        after,
        limit: PAGE_ITEMS + 1,
      }),
    ),
  );
  const found = [...new Map(pages.flat().map((item) => [item.id, item])).values()];
  const page = found.sort((first, second) => (first.id < second.id ? -1 : 1)).slice(0, PAGE_ITEMS);
  const items = page.flatMap(({ id, data }) => {
    const content = unsealItem(id, data);
    if (!content) cannotOpen(log, 'An item of the inbox');
    const isOver = data.closed ? hasExpired(data) : isOverdue(data);
    return content && !isOver ? viewItem(id, data, content) : [];
  });
  return { items, nextCursor: found.length > page.length ? page.at(-1)?.id : undefined };
}

/** So that a request that comes back says what became of it before. */
export async function listEarlier(
  { inbox }: Database,
  { id, item, content }: OpenItem,
  roles: string[],
): Promise<InboxItem[]> {
  const earlier: InboxItem[] = [];
  let after = { id: sortedId(+item.createdAt - EARLIER.withinMs, '') };
  while (item.kind === 'approval' && after.id < id) {
    const where: Filter<'owner'>[] = [['owner', '==', item.owner]];
    const found = await inbox.query({ where, after, limit: PAGE_ITEMS });
    for (const { id: pastId, data } of found.filter((other) => other.id < id)) {
      const maySee = data.roles.some((role) => roles.includes(role)) && !hasExpired(data);
      const past = maySee ? unsealItem(pastId, data) : undefined;
      if (past?.failure && past.tool === content.tool) earlier.push(viewItem(pastId, data, past));
    }
    after = { id: found[PAGE_ITEMS - 1]?.id ?? id };
  }
  return earlier.slice(-EARLIER.most);
}

/** Finds an item for one of the caller's roles, open or closed. Nobody may act on their own. */
export async function findItem(
  draft: Draft,
  { inbox, sessions }: Database,
  { id, identity: { userId, roles = [] }, owner }: RouteContext,
  { toAct }: { toAct: boolean },
): Promise<ItemDocument> {
  const item = isId(id) ? await draft.read(inbox, id) : undefined;
  if (!item || hasExpired(item)) throw itemNotFound();
  const actor = toAct ? unsealItem(id, item)?.actor : undefined;
  // A guest who asked for it may have become this caller since.
  const heir = actor?.guest && (await sessions.get(item.sessionId))?.data.owner;
  if (toAct && (item.owner === owner || heir === owner || actor?.userId === userId)) {
    throw new HttpProblem(
      403,
      'own_request',
      'You asked for this, so somebody else must answer it.',
    );
  }
  if (!item.roles.some((role) => roles.includes(role))) throw itemNotFound();
  return item;
}

/** A conversation is within reach only while its item is open. A stuck item outlives it. */
export async function reachThrough(
  { sessions }: Database,
  id: string,
  item: ItemDocument,
  log: Log,
): Promise<OpenItem & { session?: StoredDocument<SessionDocument> }> {
  if (item.closed || isOverdue(item)) throw itemClosed(item.closed);
  const content = unsealItem(id, item);
  if (!content) throw cannotOpen(log, 'An item of the inbox');
  const stored = await sessions.get(content.sessionId ?? item.sessionId);
  const session = stored?.data.nonce === item.nonce && isLive(stored.data) ? stored : undefined;
  if (!session && item.kind !== 'stuck') throw itemNotFound();
  return { id, item, content, session };
}

export function itemClosed(closed: Omit<Closing, 'at'> | null): HttpProblem {
  const { how = 'expired', by } = closed ?? {};
  if (how === 'expired') return new HttpProblem(409, 'item_expired', 'Its time has run out.');
  if (how === 'withdrawn')
    return new HttpProblem(409, 'item_withdrawn', 'The user has withdrawn it.');
  const who =
    by !== undefined ? JSON.stringify(by) : how === 'resolved' ? 'Its tool' : 'A member of staff';
  return new HttpProblem(
    409,
    'already_answered',
    `${who} has already ${how === 'handed_back' ? 'closed' : how} it.`,
  );
}

function isOverdue({ endsAt }: ItemDocument): boolean {
  return +endsAt <= Date.now();
}

function itemNotFound(): HttpProblem {
  return new HttpProblem(404, 'item_not_found', 'There is no such item for your roles.');
}
