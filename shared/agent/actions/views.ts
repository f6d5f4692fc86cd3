import type { AuditRecord } from '../../api/staff-api.js';
import { splitEnvelope } from '../../result/envelope.js';
import { splitResponse } from '../../tool/protocol/protocol.js';
import { isInDoubt } from '../../tool/steps/journal.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { digest } from '../../values/digest.js';
import type { Settings } from '../settings.js';
import { expiryAfter, type Database } from '../storage/database.js';
import type { Draft } from '../storage/draft.js';
import { sortedId } from '../storage/ids.js';
import { closeItem, describeItem } from '../storage/items.js';
import { maskInData, maskSealed } from '../storage/mask.js';
import type { Closing, ItemDocument } from '../storage/waiting-documents.js';
import { callId, idempotencyKeyOf, listSteps, type Action, type ActionEvent } from './action.js';
import { describeCall, writeReceipt } from './receipts.js';
import { showQuestion } from './stages.js';

// What people see of an action: its item in the inbox, and its record in the audit.

const DEFAULT_AUDIT_DAYS = 365;
const LAST_TIME = 2 ** 48 - 1;

/** The newest sorts first. */
export function auditId(createdAt: number, tail: string): string {
  return sortedId(LAST_TIME - createdAt, tail);
}

export function updateAudit(
  draft: Draft,
  { audit }: Database,
  settings: Settings,
  before: Action | undefined,
  action: Action,
): void {
  const { owner, name: tool, traits, given, stage, voidApprovals } = action;
  const isLookup = traits.readOnly && !given.terms?.approvers;
  const isUnanswered = stage === 'asked' && voidApprovals.length === 0;
  if (!(action.isAudited || settings.audit) || isLookup || isUnanswered) return;
  const isSame =
    before?.stage === (stage === 'told' ? 'ended' : stage) && before.news === action.news;
  if (isSame && digest(listSteps(before)) === digest(listSteps(action))) return;
  const expiresAt = expiryAfter(settings.audit?.retentionDays ?? DEFAULT_AUDIT_DAYS);
  const record = describeRecord(action, settings);
  draft.write(audit.set(record.id, { owner, tool, expiresAt, record: JSON.stringify(record) }));
}

function describeRecord(action: Action, settings: Settings): AuditRecord {
  const { id, nonce, actor, sessionId, name, createdAt, summaries, refusal, resolutions } = action;
  const approvals = [...action.voidApprovals, ...action.approvals];
  return {
    id: auditId(createdAt, id),
    userId: actor.userId,
    sessionId,
    tool: name,
    idempotencyKey: idempotencyKeyOf(nonce, action),
    createdAt: new Date(createdAt).toISOString(),
    input: maskSealed(action.input ?? action.given.args),
    ...maskInData(settings, { summaries, outcome: describeOutcome(action, settings) }),
    approvals: approvals.map((one) => ({ ...one, summary: maskInData(settings, one.summary) })),
    refusal,
    resolutions,
    steps: maskSteps(action, settings),
    decisions: action.decisions ?? [],
  };
}

export function maskSteps(action: Action, settings: Settings): AuditRecord['steps'] {
  return listSteps(action)?.map((step) => ({
    ...step,
    error: step.error && maskInData(settings, step.error),
  }));
}

function describeOutcome(action: Action, { languages }: Settings): AuditRecord['outcome'] {
  const { stage, standing, since, actor } = action;
  const at = new Date(since).toISOString();
  if (stage === 'sent') return { status: 'unknown', at };
  if (!standing && action.journal) return { status: 'pending', at };
  if (!standing || stage === 'asked') return { status: 'not_done', at };
  const { status, text, isVague } = writeReceipt(action, standing, languages.phrasesFor(actor));
  const result = cutResult(splitEnvelope(splitResponse(standing.response).envelope).forModel);
  return { status, at, result, receipt: isVague ? undefined : text };
}

export async function updateInbox(
  draft: Draft,
  { inbox }: Database,
  settings: Settings,
  { before, after, event }: { before?: Action; after: Action; event?: ActionEvent },
): Promise<void> {
  if (before?.itemId === after.itemId) return;
  const item = before?.itemId && (await draft.read(inbox, before.itemId));
  if (item && before.itemId) {
    draft.put(inbox, before.itemId, closeItem(item, describeClosing(item, event), settings.limits));
  }
  if (after.itemId)
    draft.put(inbox, after.itemId, describeActionItem(after.itemId, after, settings));
}

function describeClosing({ kind }: ItemDocument, event?: ActionEvent): Omit<Closing, 'at'> {
  const { by, requestId } = event?.type === 'staffAnswer' || event?.type === 'resolve' ? event : {};
  if (kind === 'stuck') return { how: 'resolved', by, requestId };
  if (event?.type === 'staffAnswer')
    return { how: event.approve ? 'approved' : 'refused', by, requestId };
  return { how: event?.type === 'look' ? 'expired' : 'withdrawn' };
}

function describeActionItem(itemId: string, action: Action, settings: Settings): ItemDocument {
  const { id, owner, sessionId, nonce, name: tool, actor, question, given } = action;
  const facts = {
    nonce,
    waitingId: callId(action),
    openCallId: id,
    from: action.since,
    until: action.endsAt,
  };
  const summary = question
    ? showQuestion(question)
    : describeCall(tool, action.input ?? given.args);
  const shown = maskInData(settings, { summary, display: question?.display });
  const content = { ...shown, tool, actor, locale: given.locale };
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
