import { isInDoubt } from '../../tool/steps/journal.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import type { Draft } from '../storage/draft.js';
import { closeItem, describeItem, noteFailure, type ItemContent } from '../storage/items.js';
import { maskInData } from '../storage/mask.js';
import type { Closing, ItemDocument } from '../storage/waiting-documents.js';
import { callId, idempotencyKeyOf, type Action, type ActionEvent } from './action.js';
import { maskApprovals, maskSteps } from './audit-view.js';
import { describeCall, readStatus, writeReceipt } from './receipts.js';
import { showQuestion } from './stages.js';

// What staff see of an action: its item in the inbox.

export async function updateInbox(
  draft: Draft,
  { inbox }: Database,
  settings: Settings,
  { before, after, event }: { before?: Action; after: Action; event?: ActionEvent },
): Promise<void> {
  if (before?.itemId !== after.itemId) {
    const item = before?.itemId && (await draft.read(inbox, before.itemId));
    if (item && before.itemId) {
      const closing = describeClosing(item, event);
      draft.put(inbox, before.itemId, closeItem(item, closing, settings.limits));
    }
    if (after.itemId)
      draft.put(inbox, after.itemId, describeActionItem(after.itemId, after, settings));
  }

  const { askedIn, stage, news, standing, since, refusal } = after;
  const isNews = stage === 'ended' && news !== before?.news;
  if (!askedIn || !isNews || !standing || readStatus(standing) === 'done') return;
  // It is gone if its session was deleted.
  const asked = await draft.read(inbox, askedIn);
  if (!asked) return;
  const { response } = standing;
  const words =
    response.status === 'Error'
      ? response.error.message
      : writeReceipt(after, standing, settings.languages.phrasesFor(after.actor)).text;
  const reason = maskInData(settings, words);
  const failure = { reason, at: new Date(since).toISOString(), refusedBy: refusal?.by };
  const content = { ...describeContent(after, settings), failure };
  draft.put(inbox, askedIn, noteFailure(askedIn, asked, content));
}

function describeClosing({ kind }: ItemDocument, event?: ActionEvent): Omit<Closing, 'at'> {
  const { by, requestId } = event?.type === 'staffAnswer' || event?.type === 'resolve' ? event : {};
  if (kind === 'stuck') return { how: 'resolved', by, requestId };
  if (event?.type === 'staffAnswer')
    return { how: event.approve ? 'approved' : 'refused', by, requestId };
  return { how: event?.type === 'look' ? 'expired' : 'withdrawn' };
}

function describeContent(action: Action, settings: Settings): ItemContent {
  const { name: tool, actor, question, given, resolutions } = action;
  const summary = question
    ? showQuestion(question)
    : describeCall(tool, action.input ?? given.args);
  const shown = maskInData(settings, { summary, display: question?.display });
  const approvals = maskApprovals(action.approvals, settings);
  return { ...shown, tool, actor, locale: given.locale, approvals, resolutions };
}

function describeActionItem(itemId: string, action: Action, settings: Settings): ItemDocument {
  const { id, owner, sessionId, nonce, given } = action;
  const facts = {
    nonce,
    waitingId: callId(action),
    openCallId: id,
    from: action.since,
    until: action.endsAt,
  };
  const content = describeContent(action, settings);
  if (!action.stuck) {
    const roles = given.terms?.approvers ?? [];
    return describeItem(
      itemId,
      { ...facts, owner, sessionId, kind: 'approval', roles },
      content,
      settings,
    );
  }
  const { journal, stuck: reason } = action;
  const stuck = {
    ...{ reason, detail: journal?.problem, isInDoubt: !journal || isInDoubt(journal) },
    ...{ idempotencyKey: idempotencyKeyOf(nonce, action), steps: maskSteps(action, settings) },
  };
  const apart = { owner: '', sessionId: '', kind: 'stuck', roles: settings.operators } as const;
  return describeItem(itemId, { ...facts, ...apart }, { ...content, sessionId, stuck }, settings);
}
