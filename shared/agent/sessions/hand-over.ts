import { toActor, type Identity } from '../../auth/identity.js';
import type { HandOver } from '../../result/envelope.js';
import { findWait } from '../actions/stages.js';
import type { Settings } from '../settings.js';
import type { OpenHandOver, SessionDocument } from '../storage/documents.js';
import { randomId, sortedId } from '../storage/ids.js';
import { describeItem } from '../storage/items.js';
import { maskInData } from '../storage/mask.js';
import type { SessionWriter } from './session-writer.js';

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
