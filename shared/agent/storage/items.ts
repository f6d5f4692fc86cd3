import type { InboxItem } from '../../api/staff-api.js';
import type { Actor } from '../../auth/identity.js';
import type { Limits } from '../agent-options.js';
import type { Settings } from '../settings.js';
import { expiryAfter } from './database.js';
import { deriveId } from './ids.js';
import { seal, unsealJson } from './seal.js';
import { NEVER, type Closing, type ItemDocument } from './waiting-documents.js';

// The inbox of staff. An item is a hand-over, or shows an action that waits for a person.

/** What an item holds while it is open, and again if its call was not done. */
export interface ItemContent extends Pick<
  InboxItem,
  'summary' | 'display' | 'tool' | 'locale' | 'stuck' | 'approvals' | 'resolutions' | 'failure'
> {
  /** Who asked. */
  actor: Actor;
  /** For a stuck item, whose document names no session so that no deletion finds it. */
  sessionId?: string;
}

export interface OpenItem {
  id: string;
  item: ItemDocument;
  content: ItemContent;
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
    sealed: sealItem(id, content),
    closed: null,
  };
}

function sealItem(id: string, content: ItemContent): string {
  return seal(['inbox item', id], JSON.stringify(content));
}

/** Nothing, if it is empty or sealed under another secret. */
export function unsealItem(id: string, { sealed }: ItemDocument): ItemContent | undefined {
  return sealed ? unsealJson(['inbox item', id], sealed) : undefined;
}

export function viewItem(id: string, item: ItemDocument, content: ItemContent): InboxItem {
  const { summary, display, tool, actor, stuck, sessionId = item.sessionId } = content;
  // Format 1 kept the locale in the item's own copy of the call.
  const { locale } = (content as { call?: Pick<ItemContent, 'locale'> }).call ?? content;
  const times = { createdAt: item.createdAt.toISOString(), expiresAt: item.endsAt.toISOString() };
  const about = { tool, stuck, userId: actor.userId, sessionId, roles: item.roles };
  const { approvals, resolutions, failure } = content;
  const history = { approvals, resolutions, failure };
  return { id, kind: item.kind, summary, display, locale, ...about, ...history, ...times };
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

/** For a closed item whose call was not done. If staff had approved, they have yet to hear of it. */
export function noteFailure(id: string, item: ItemDocument, content: ItemContent): ItemDocument {
  const openTo = item.closed?.how === 'approved' ? item.roles.map(failedFor) : [];
  return { ...item, openTo, sealed: sealItem(id, content) };
}

/** Stands in `openTo` for a role's list of failures. */
export function failedFor(role: string): string {
  return deriveId('failed', role);
}
