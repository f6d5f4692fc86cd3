import type { AuditRecord } from '../../api/staff-api.js';
import { splitEnvelope } from '../../result/envelope.js';
import { splitResponse } from '../../tool/protocol/protocol.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { digest } from '../../values/digest.js';
import type { Settings } from '../settings.js';
import { expiryAfter, type Database } from '../storage/database.js';
import type { Draft } from '../storage/draft.js';
import { sortedId } from '../storage/ids.js';
import { maskInData, maskSealed } from '../storage/mask.js';
import { idempotencyKeyOf, listSteps, type Action } from './action.js';
import { writeReceipt } from './receipts.js';

// What auditors see of an action: its record.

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
  return {
    id: auditId(createdAt, id),
    userId: actor.userId,
    sessionId,
    tool: name,
    idempotencyKey: idempotencyKeyOf(nonce, action),
    createdAt: new Date(createdAt).toISOString(),
    input: maskSealed(action.input ?? action.given.args),
    ...maskInData(settings, { summaries, outcome: describeOutcome(action, settings) }),
    approvals: maskApprovals([...action.voidApprovals, ...action.approvals], settings),
    refusal,
    resolutions,
    steps: maskSteps(action, settings),
    decisions: action.decisions ?? [],
  };
}

export function maskApprovals(given: Action['approvals'], settings: Settings): Action['approvals'] {
  return given.map((one) => ({ ...one, summary: maskInData(settings, one.summary) }));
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
