import type { AuditRecord, Stuck } from '../../api/staff-api.js';
import type { Actor } from '../../auth/identity.js';
import type { Display, Failure } from '../../result/envelope.js';
import type { RuleDecision } from '../../tool/protocol/decision.js';
import type { SensitiveKind, ToolManifest } from '../../tool/protocol/manifest.js';
import type { ToolPlan, ToolResponse } from '../../tool/protocol/protocol.js';
import type { Order } from '../../tool/protocol/step-orders.js';
import type { Terms } from '../../tool/protocol/terms.js';
import { findCurrent, type Journal } from '../../tool/steps/journal.js';
import { viewSteps, type StepView } from '../../tool/steps/view-steps.js';
import type { Silence } from '../../toolbox/send-call.js';
import type { KeptFile } from '../storage/documents.js';
import { deriveId } from '../storage/ids.js';
import type { NotRun, ReceiptPhrase, Withdrawal } from './refusals.js';

// An action is one call of a side effect. `advance.ts` moves it, and nothing else does.

export type Stage =
  | 'asked'
  | 'withStaff'
  /** Nobody need be asked any more, and it has certainly not run. */
  | 'approved'
  | 'sent'
  | 'pending'
  | 'unknown'
  | 'stuck'
  | 'ended'
  | 'told';

/** A call, by its model step's place in the log and its own place in that step. */
export interface CallRef {
  step: number;
  index: number;
}

/** What a call is made with. A summary is compared with its approval, so none of it may change. */
export interface Given {
  args?: unknown;
  state: Record<string, unknown>;
  prerequisites: Record<string, unknown>;
  /** When each prerequisite that has a `withinSeconds` goes stale. */
  freshUntil?: Record<string, number>;
  terms?: Terms;
  files?: Record<string, Pick<KeptFile, 'name' | 'type' | 'size' | 'key'>>;
  /** Left out for `en` and `UTC`. */
  locale?: string;
  timeZone?: string;
}

/** What the life cycle goes by, from the manifest under which the call was judged. */
export type Traits = Pick<
  ToolManifest,
  | 'digest'
  | 'readOnly'
  | 'idempotent'
  | 'check'
  | 'confirm'
  | 'recover'
  | 'cancel'
  | 'logOnly'
  | 'timeoutSeconds'
>;

export interface ActionQuestion {
  summary: string;
  display?: Display;
  /** Code wrote the summary, for a tool that asked nothing. */
  isCodes?: boolean;
  /** It stands before the summary, and says why the user should look twice. */
  warning?: string;
}

/** How an action stands, for the model and the user. */
export interface Standing {
  response: ToolResponse;
  /** Why the handler certainly did not run. */
  notRun?: NotRun;
  /** For the receipt, if the status alone would not say enough. */
  phrase?: ReceiptPhrase;
  /** The receipt will do, as when the user brought it about, so the model need not tell them. */
  isKnown?: boolean;
  isPartlyDone?: boolean;
}

/** All that is known of a call before it becomes an action. */
export interface ActionFacts extends CallRef {
  owner: string;
  /** A guest began it, so it counts against the budget that they all share. */
  isGuests?: boolean;
  sessionId: string;
  nonce: string;
  name: string;
  actor: Actor;
  createdAt: number;
  traits: Traits;
  given: Given;
  /** The arguments after repair, if that changed them. */
  input?: Record<string, unknown>;
  /** Of the values that it remembers if it succeeds. */
  provenance?: Record<string, [source: string, value: string | number][]>;
  decisions?: RuleDecision[];
  /** Its handler takes steps, and so does nothing until one has begun. */
  usesSteps?: boolean;
  /** How long the user has to answer, unless the tool says. */
  answerMs: number;
  isAudited: boolean;
}

export interface Action
  extends ActionFacts, Pick<AuditRecord, 'summaries' | 'refusal' | 'resolutions'> {
  id: string;
  stage: Stage;
  /** When the stage began, when to look at it again, and when its time is up. */
  since: number;
  dueAt: number;
  endsAt: number;
  /** How often it has been tried or looked at, for the pause before the next time. */
  tries: number;

  question?: ActionQuestion;
  /** Of the present question: the user's, and then that of staff. */
  approvals: AuditRecord['approvals'];
  /** Of earlier questions. Only the audit has them. */
  voidApprovals: AuditRecord['approvals'];
  /** Its budget holds its amount. */
  isReserved?: boolean;
  /** Its item in the inbox, while it waits for a person. */
  itemId?: string;
  /** The item in which staff were asked to approve it. */
  askedIn?: string;
  stuck?: Stuck['reason'];
  /** Its steps, once one has begun. */
  journal?: Journal;
  /** The sensitive values that its steps have said are of no more use. */
  erase?: SensitiveKind[];
  /** Its tool has said that there is no need to look before this. */
  lookAt?: number;

  attempts: number;
  /** Set once an attempt may have taken effect. A later one's failure then proves nothing. */
  doubt?: { since: number; attempt: number; resendsLeft: number };
  /** Until then an attempt that has not answered may be running. */
  busyUntil?: number;
  /** The user has taken it back, though it may have run. */
  isUnwanted?: boolean;

  standing?: Standing;
  /** Counts its standings. It is not finished until `told` has caught up. */
  news: number;
  told: number;
  toldBy?: number;
}

export type Obstacle = { refusal: Failure } | { lockedUntil: number };

interface StaffWord {
  by: string;
  note?: string;
  /** Stands for their request, so that a retry of it succeeds. */
  requestId?: string;
}

/** What came of a request to the tool, which was made after `attempt` sends, at `sentAt`. */
interface Reply {
  attempt: number;
  answer: ToolResponse | Silence;
  order?: Order;
  sentAt: number;
}

export type ActionEvent =
  | { type: 'approve'; actor: Actor }
  | ({ type: 'staffAnswer'; approve: boolean } & StaffWord)
  | { type: 'withdraw'; reason: Withdrawal }
  /** Asks to send it. The driver adds what the rules that need the store have found. */
  | { type: 'go'; waitedMs?: number; obstacle?: Obstacle; decisions?: RuleDecision[] }
  | { type: 'checked'; plan: ToolPlan; traits: Traits }
  | ({ type: 'answer' } & Reply)
  | ({ type: 'found'; by: 'recover' | 'cancel' } & Reply)
  /** From a timer, the sweep or a wakeup. It may be early. */
  | { type: 'look'; isWakeup?: boolean }
  /** A turn takes it up. Whoever sent it before will not report. */
  | { type: 'resume' }
  /** Without `happened`, it closes an action that has nothing in doubt. */
  | ({ type: 'resolve'; happened?: boolean; result?: unknown } & StaffWord)
  /** `status` is what the user was told, where that is known. */
  | { type: 'told'; news: number; status?: AuditRecord['outcome']['status'] };

export type EventOf<Type extends ActionEvent['type']> = Extract<ActionEvent, { type: Type }>;

/** What the driver does next. Each leads to one event. */
export type Effect =
  | { kind: 'go'; afterMs?: number; waitedMs?: number }
  | { kind: 'check' | 'send' | 'recover' | 'cancel'; order?: Order };

export interface Advance {
  action: Action;
  effect?: Effect;
}

export function callId({ step, index }: CallRef): string {
  return `${step}.${index}`;
}

/** By the nonce, it names nothing in a later session with the same key. */
export function actionId(nonce: string, { step, index }: CallRef): string {
  return deriveId('open', nonce, step, index);
}

export function idempotencyKeyOf(nonce: string, { step, index }: CallRef): string {
  return deriveId('call', nonce, step, index);
}

export function readTraits(manifest: ToolManifest): Traits {
  const { digest, readOnly, idempotent, check, confirm, recover, cancel } = manifest;
  const { logOnly, timeoutSeconds } = manifest;
  return { digest, readOnly, idempotent, check, confirm, recover, cancel, logOnly, timeoutSeconds };
}

export function hasStaffApproval({ approvals }: Action): boolean {
  return approvals.length > 1;
}

export function canCancel({ journal, traits }: Action): boolean {
  const current = journal && findCurrent(journal);
  if (!journal) return traits.cancel;
  return current?.part === 'run' && current.effort.state === 'pending' && current.step.canCancel;
}

export function listSteps(action: Action): StepView[] | undefined {
  return action.journal && viewSteps(action.journal, idempotencyKeyOf(action.nonce, action));
}

/** When the sweep should find it, at the latest. */
export function findDueAt({ dueAt, news, told, toldBy = 0 }: Action): number {
  return news > told ? Math.min(dueAt, toldBy) : dueAt;
}
