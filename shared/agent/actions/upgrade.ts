import type { AuditRecord } from '../../api/staff-api.js';
import { pending, unknownOutcome } from '../../result/envelope.js';
import type { Approval } from '../../tool/protocol/approval.js';
import type { ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { isRecord } from '../../values/json.js';
import type { Database } from '../storage/database.js';
import { unsealItem, type ItemContent } from '../storage/items.js';
import { unsealJson } from '../storage/seal.js';
import type { ActionDocument } from '../storage/waiting-documents.js';
import {
  readTraits,
  type Action,
  type ActionFacts,
  type CallRef,
  type Given,
  type Traits,
} from './action.js';
import { WAITS_FOR_STAFF } from './refusals.js';
import { begin, enter } from './stages.js';

// Before there were actions, a call that outlasted its turn was an open call, or lay in its item.

interface OpenCall extends CallRef, Given, Pick<ActionFacts, 'name' | 'actor' | 'provenance'> {
  approvals?: Approval[];
  auditId?: string;
}

type Home = Pick<ActionFacts, 'owner' | 'sessionId' | 'nonce'>;

/** By its digest, the tool has such a call checked again before it runs. */
export function presumeTraits(manifest: ToolManifest | undefined): Traits {
  const gone = { readOnly: false, idempotent: false, check: false, confirm: false, cancel: false };
  const traits = manifest ? readTraits(manifest) : { ...gone, recover: true, timeoutSeconds: 0 };
  return { ...traits, digest: 'unknown' };
}

/** `sealed` is for what the secret does not open. */
export async function readOpenCall(
  database: Database,
  toolbox: Toolbox,
  id: string,
  document: ActionDocument,
): Promise<Action | 'sealed'> {
  const call = unsealJson<OpenCall>(['open call', id], document.sealed);
  if (!call || !document.openCall) return 'sealed';
  const { status: stage, createdAt, sentAt = createdAt, endsAt } = document.openCall;
  const action = await raise(database, toolbox, document, call, +sentAt);
  const times = { dueAt: +document.dueAt, endsAt: +endsAt };
  if (stage === 'approved') return { ...action, ...times };
  if (stage === 'sent') return { ...action, ...times, stage, attempts: 1 };
  const response = bareResponse(stage === 'pending' ? pending() : unknownOutcome());
  const doubt = stage === 'unknown' ? { since: +sentAt, attempt: 1, resendsLeft: 0 } : undefined;
  return { ...action, ...times, stage, attempts: 1, doubt, standing: { response } };
}

export async function findCallInItem(
  database: Database,
  toolbox: Toolbox,
  id: string,
): Promise<Action | 'sealed' | undefined> {
  const [item] = await database.inbox.query({ where: [['openCallId', '==', id]], limit: 1 });
  if (!item || item.data.closed) return undefined;
  const content: (ItemContent & { call?: OpenCall }) | undefined = unsealItem(item.id, item.data);
  if (!content?.call) return content ? undefined : 'sealed';
  const { createdAt, endsAt } = item.data;
  const action = await raise(database, toolbox, item.data, content.call, +createdAt);
  return { ...enter(action, 'withStaff', +createdAt, +endsAt), itemId: item.id };
}

async function raise(
  { audit }: Database,
  toolbox: Toolbox,
  { owner, sessionId, nonce }: Home,
  { step, index, name, actor, provenance, approvals = [], auditId, ...rest }: OpenCall,
  since: number,
): Promise<Action> {
  const stored = auditId === undefined ? undefined : await audit.get(auditId);
  const record = stored && (JSON.parse(stored.data.record) as AuditRecord);
  const { args, state, prerequisites, terms, locale, timeZone } = rest;
  const facts: ActionFacts = {
    ...{ owner, sessionId, nonce, step, index, name, actor, provenance },
    createdAt: record ? Date.parse(record.createdAt) : since,
    traits: presumeTraits(toolbox.find(name)?.manifest),
    given: { args, state, prerequisites, terms, locale, timeZone },
    input: isRecord(record?.input) ? record.input : undefined,
    decisions: record?.decisions,
    answerMs: 0,
    isAudited: record !== undefined,
  };
  const [first] = approvals;
  const earlier = Math.max(0, (record?.approvals.length ?? 0) - approvals.length);
  return {
    ...begin(facts, since),
    question: first && { summary: first.summary },
    summaries: record?.summaries ?? [],
    // Only the record had the notes of staff, and only the call has the summary unmasked.
    approvals: approvals.map((one, at) => ({ ...record?.approvals[earlier + at], ...one })),
    voidApprovals: record?.approvals.slice(0, earlier) ?? [],
    standing: WAITS_FOR_STAFF,
    isReserved: true,
  };
}
