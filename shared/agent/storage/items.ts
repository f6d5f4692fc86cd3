import type { InboxItem } from '../../api/staff-api.js';
import type { Actor } from '../../auth/identity.js';
import type { StoredDocument } from '../../store/store.js';
import type { Limits } from '../agent-options.js';
import type { Settings } from '../settings.js';
import { expiryAfter } from './database.js';
import { seal, unsealJson } from './seal.js';
import { NEVER, type Closing, type ItemDocument } from './waiting-documents.js';

// The inbox of staff. An item is a hand-over, or shows an action that waits for a person.

export type StoredItem = StoredDocument<ItemDocument>;

/** What an item holds while it is open. */
export interface ItemContent extends Pick<
  InboxItem,
  'summary' | 'display' | 'tool' | 'locale' | 'stuck'
> {
  /** Who asked. */
  actor: Actor;
  /** For a stuck item, whose document names no session so that no deletion finds it. */
  sessionId?: string;
}

type ItemFacts = Pick<
  ItemDocument,
  'owner' | 'sessionId' | 'nonce' | 'kind' | 'waitingId' | 'openCallId' | 'roles'
>;

export function describeItem(
  id: string,
  { from, until, ...facts }: ItemFacts & { from: number; until: number },
  content: ItemContent,
  { limits, onInboxItem }: Pick<Settings, 'limits' | 'onInboxItem'>,
): ItemDocument {
  return {
    ...facts,
    openTo: facts.roles,
    createdAt: new Date(from),
    dueAt: new Date(from),
    endsAt: new Date(until),
    expiresAt: new Date(Math.min(+NEVER, until + limits.retentionDays * 86_400_000)),
    lastsMs: until - from,
    failedAlerts: onInboxItem ? 0 : null,
    sealed: seal(['inbox item', id], JSON.stringify(content)),
    closed: null,
  };
}

/** Nothing, if it is closed or sealed under another secret. */
export function unsealItem(id: string, item: ItemDocument): ItemContent | undefined {
  return item.closed ? undefined : unsealJson(['inbox item', id], item.sealed);
}

export function viewItem(id: string, item: ItemDocument, content: ItemContent): InboxItem {
  const { summary, display, tool, actor, stuck, sessionId = item.sessionId } = content;
  // Format 1 kept the locale in the item's own copy of the call.
  const { locale } = (content as { call?: Pick<ItemContent, 'locale'> }).call ?? content;
  const times = { createdAt: item.createdAt.toISOString(), expiresAt: item.endsAt.toISOString() };
  const about = { tool, stuck, userId: actor.userId, sessionId, roles: item.roles };
  return { id, kind: item.kind, summary, display, locale, ...about, ...times };
}

export function closeItem(
  item: ItemDocument,
  closing: Omit<Closing, 'at'>,
  { retentionDays }: Limits,
): ItemDocument {
  const closed = { ...closing, at: new Date() };
  return {
    ...item,
    closed,
    openTo: [],
    sealed: '',
    dueAt: NEVER,
    expiresAt: expiryAfter(retentionDays),
  };
}
