import { toActor, type Identity } from '../../auth/identity.js';
import type { HandOver } from '../../result/envelope.js';
import { findWait } from '../actions/stages.js';
import type { Settings } from '../settings.js';
import type { OpenHandOver, SessionDocument } from '../storage/documents.js';
import { randomId, sortedId } from '../storage/ids.js';
import { describeItem, closeItem, type OpenItem } from '../storage/items.js';
import { maskInData } from '../storage/mask.js';
import type { SessionWriter } from './session-writer.js';
import { expiryAfter, type Database } from '../storage/database.js';
import type { Draft } from '../storage/draft.js';
import { addToQueue } from '../storage/queue.js';
import type { Closing } from '../storage/waiting-documents.js';
import type { HandBackInput, InputOrigin, QueuedInput, StaffInput } from './input.js';

const USUAL_WAIT_MS = 30 * 60_000;

/** A hand-over whose time has run out is over, even if the news of that is late. */
export function readHandOver({
  handOver,
}: Pick<SessionDocument, 'handOver'>): OpenHandOver | undefined {
  return handOver && handOver.endsAt.getTime() > Date.now() ? handOver : undefined;
}

export function handOverId({ since }: Pick<OpenHandOver, 'since'>): string {
  return `hand-over.${since}`;
}

/** It begins with the log's next entry. One that is open already stays as it is. */
export function beginHandOver(
  writer: SessionWriter,
  settings: Settings,
  { roles, note, expiresInSeconds }: HandOver,
  { tool, actor }: { tool: string; actor: Identity },
): void {
  if (readHandOver(writer.session)) return;
  const { owner, nonce, nextSequence: since } = writer.session;
  const from = Date.now();
  const [itemId, until] = [
    sortedId(from, randomId()),
    from + findWait(expiresInSeconds, USUAL_WAIT_MS),
  ];
  const summary = maskInData(
    settings,
    note?.trim() || settings.languages.phrasesFor({}).needsPerson,
  );
  const facts = {
    owner,
    sessionId: writer.sessionId,
    nonce,
    waitingId: handOverId({ since }),
    roles,
    from,
    until,
  };
  const content = { tool, actor: toActor(actor), summary };
  const item = describeItem(itemId, { ...facts, kind: 'hand_over' }, content, settings);
  writer.write(writer.database.inbox.set(itemId, item));
  writer.update({
    handOver: { itemId, since, createdAt: new Date(from), endsAt: new Date(until) },
  });
}

/** Queues a message of staff's, which also gives the hand-over its whole time again. Gives when its item expires. */
export async function writeForStaff(
  draft: Draft,
  database: Database,
  settings: Settings,
  open: OpenItem,
  { by, text }: Pick<StaffInput, 'by' | 'text'>,
): Promise<Date> {
  const { lastsMs } = open.item;
  const endsAt = Date.now() + lastsMs;
  const expiresAt = new Date(+expiryAfter(settings.limits.retentionDays) + lastsMs);
  draft.put(database.inbox, open.id, { ...open.item, endsAt: new Date(endsAt), expiresAt });
  await queueForUser(draft, database, settings, open, { kind: 'staff', by, text, endsAt });
  return expiresAt;
}

/** Closes its item, and queues the news of that for its session. */
export async function endHandOver(
  draft: Draft,
  database: Database,
  settings: Settings,
  open: OpenItem,
  { note, ...closing }: Omit<Closing, 'at'> & Pick<HandBackInput, 'how' | 'note'>,
): Promise<void> {
  draft.put(database.inbox, open.id, closeItem(open.item, closing, settings.limits));
  await queueForUser(draft, database, settings, open, { kind: 'handBack', how: closing.how, note });
}

async function queueForUser(
  draft: Draft,
  database: Database,
  { limits }: Settings,
  { id: itemId, item: { owner, sessionId, nonce }, content: { actor } }: OpenItem,
  news:
    | Omit<HandBackInput, keyof InputOrigin | 'itemId'>
    | Omit<StaffInput, keyof InputOrigin | 'itemId'>,
): Promise<void> {
  const input: QueuedInput = {
    ...news,
    itemId,
    actor,
    sessionId,
    writtenAt: Date.now(),
    isRetry: false,
  };
  const part = { owner, sessionId, nonce, expiresAt: expiryAfter(limits.retentionDays) };
  await addToQueue(draft, database, part, input, { overflows: news.kind === 'handBack' });
}
