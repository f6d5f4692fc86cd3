// What the routes for staff and auditors answer. Types only, so that a browser client can share them.
import type { Display, Envelope } from '../result/envelope.js';
import type { Approval } from '../tool/protocol/approval.js';
import type { RuleDecision } from '../tool/rules/decision.js';
import type { StepView } from '../tool/steps/view-steps.js';
import type { Message, Receipt } from './agent-api.js';

/** Something that waits for a member of staff. */
export interface InboxItem {
  id: string;
  kind: 'approval' | 'hand_over' | 'stuck';
  /** What the user approved, the note of a hand-over, or the call that is stuck. */
  summary: string;
  /** What the user was shown beside the summary. */
  display?: Display;
  /** The summary's, if it is not `en`. It decides whether 1.500 is more than a thousand. */
  locale?: string;
  /** The tool that was called. */
  tool: string;
  stuck?: Stuck;
  /** Who asked. */
  userId: string;
  sessionId: string;
  roles: string[];
  createdAt: string;
  /** A stuck item never expires, so its time is in the year 9999. */
  expiresAt: string;
}

export interface Stuck {
  reason: 'unknown_outcome' | 'out_of_time' | 'tool_gone' | 'not_undone' | 'handler';
  /** With `handler`, what is wrong. */
  detail?: string;
  /** If an effect is, the item is resolved. Otherwise it is closed. */
  isInDoubt: boolean;
  /** The key that its tool was given, to look for at your provider. Each step has its own. */
  idempotencyKey: string;
  steps?: StepView[];
}

export interface InboxList {
  /** Oldest first. */
  items: InboxItem[];
  nextCursor?: string;
}

export interface InboxDetail extends InboxItem {
  /** The conversation, oldest first. */
  messages: Message[];
  /** Pass it as `after` to get what comes next. */
  latestCursor: string;
  /** Leads to older messages. */
  nextCursor?: string;
}

/** One side effect, from what was asked to how it ended. */
export interface AuditRecord {
  id: string;
  userId: string;
  sessionId: string;
  tool: string;
  /** The one that the tool was given, and so the way to your provider's records. */
  idempotencyKey: string;
  /** When the model made the call. */
  createdAt: string;
  /** After repair, with placeholders for sensitive values. */
  input: unknown;
  /** Each that was put to the user. There are several if what it was about changed. */
  summaries: { summary: string; display?: Display; at: string }[];
  /** In order. Only staff leave a note. */
  approvals: (Approval & { note?: string })[];
  /** The member of staff who refused it. */
  refusal?: { by: string; at: string; note?: string };
  /** Each time that it was stuck: the operator who said whether its effect took place, or closed it. */
  resolutions?: { by: string; at: string; happened?: boolean; note?: string }[];
  steps?: StepView[];
  decisions: RuleDecision[];
  /** `unknown` without a `result` is a call that was sent, and whose answer is not stored. */
  outcome: { status: Receipt['status']; at: string; result?: Envelope; receipt?: string };
}

export interface AuditPage {
  /** Newest first. */
  records: AuditRecord[];
  nextCursor?: string;
}
