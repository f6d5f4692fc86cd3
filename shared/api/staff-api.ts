// What the routes for staff and auditors answer. Import only its types, as with `agent-api.ts`.
/* eslint @typescript-eslint/no-empty-object-type: off -- Unlike an alias, an interface keeps its name in an editor. */
import * as z from 'zod';
import { approvalSchema, type Approval } from '../tool/protocol/approval.js';
import type { RuleDecision } from '../tool/protocol/decision.js';
import { receipt, sentFile, sessionUpdate } from './agent-api.js';
import { decision, display, envelope, nextCursor, steps, time, values } from './parts.js';

const note = z.string().exactOptional();

export interface Stuck extends z.infer<typeof stuck> {}
const stuck = z.object({
  reason: z.enum(['unknown_outcome', 'out_of_time', 'tool_gone', 'not_undone', 'handler']),
  /** With `handler`, what is wrong. */
  detail: z.string().exactOptional(),
  /** If an effect is, the item is resolved. Otherwise it is closed. */
  isInDoubt: z.boolean().describe('If so, it is resolved. Otherwise it is closed.'),
  /** The key that its tool was given, to look for at your provider. Each step has its own. */
  idempotencyKey: z.string(),
  steps,
});

const approvals = z.array<z.ZodType<Approval & { note?: string }>>(approvalSchema.extend({ note }));
const resolutions = z.array(
  z.object({ by: z.string(), at: time, happened: z.boolean().exactOptional(), note }),
);

/** Something that waits for a member of staff. */
export interface InboxItem extends z.infer<typeof inboxItem> {}
export const inboxItem = z.object({
  id: z.string(),
  kind: z.enum(['approval', 'hand_over', 'stuck']),
  /** What the user approved, the note of a hand-over, or the call that is stuck. */
  summary: z
    .string()
    .describe('What the user approved, the note of a hand-over, or the call that is stuck.'),
  /** What the user was shown beside the summary. */
  display: display.exactOptional(),
  /** The summary's, if it is not `en`. It decides whether 1.500 is more than a thousand. */
  locale: z.string().exactOptional(),
  /** The tool that was called. */
  tool: z.string(),
  stuck: z.exactOptional<z.ZodType<Stuck>>(stuck),
  /** Who has approved the call so far, the user first. */
  approvals: approvals.exactOptional(),
  /** Who has answered for it when it was stuck before. */
  resolutions: resolutions.exactOptional(),
  /** Only for a request that has ended without being done. */
  failure: z
    .object({ reason: z.string(), at: time, refusedBy: z.string().exactOptional() })
    .exactOptional(),
  /** Who asked. */
  userId: z.string().describe('Who asked.'),
  sessionId: z.string(),
  roles: z.array(z.string()),
  createdAt: time,
  /** A stuck item never expires, so its time is in the year 9999. */
  expiresAt: time,
});

export interface InboxList extends z.infer<typeof inboxList> {}
export const inboxList = z.object({
  /** Oldest first. */
  items: z.array<z.ZodType<InboxItem>>(inboxItem),
  nextCursor,
});

export interface InboxDetail extends z.infer<typeof inboxDetail> {}
export const inboxDetail = inboxItem.extend({
  /** The conversation, oldest first. */
  messages: sessionUpdate.shape.messages,
  /** Pass it as `after` to get what comes next. */
  latestCursor: sessionUpdate.shape.latestCursor,
  /** Leads to older messages. */
  nextCursor,
  waiting: sessionUpdate.shape.waiting,
  /** On the first read: the user's last requests of this tool that were not done, oldest first. */
  earlier: z.array<z.ZodType<InboxItem>>(inboxItem).exactOptional(),
});

/** One side effect, from what was asked to how it ended. */
export interface AuditRecord extends z.infer<typeof auditRecord> {}
export const auditRecord = z.object({
  id: z.string(),
  userId: z.string(),
  sessionId: z.string(),
  tool: z.string(),
  /** The one that the tool was given, and so the way to your provider's records. */
  idempotencyKey: z.string().describe('The one that the tool was given.'),
  /** When the model made the call. */
  createdAt: time,
  /** After repair, with placeholders for sensitive values. */
  input: z.unknown().describe('After repair, with placeholders for sensitive values.'),
  /** Each that was put to the user. There are several if what it was about changed. */
  summaries: z.array(z.object({ summary: z.string(), display: display.exactOptional(), at: time })),
  /** In order. Only staff leave a note. */
  approvals,
  /** The member of staff who refused it. */
  refusal: z.object({ by: z.string(), at: time, note }).exactOptional(),
  /** Each time that it was stuck: the operator who said whether its effect took place, or closed it. */
  resolutions: resolutions.exactOptional(),
  steps,
  decisions: z.array<z.ZodType<RuleDecision>>(decision),
  /** `unknown` without a `result` is a call that was sent, and whose answer is not stored. */
  outcome: z.object({
    status: receipt.shape.status,
    at: time,
    result: envelope.exactOptional(),
    receipt: z.string().exactOptional(),
  }),
});

export interface AuditPage extends z.infer<typeof auditPage> {}
export const auditPage = z.object({
  /** Newest first. */
  records: z.array<z.ZodType<AuditRecord>>(auditRecord),
  nextCursor,
});

export interface UserExport extends z.infer<typeof userExport> {}
export const userExport = z.object({
  userId: z.string(),
  state: values,
  sessions: z.array(
    sessionUpdate.omit({ busy: true, latestCursor: true }).extend({
      state: values,
      replyTo: z.string().exactOptional(),
      summary: z.string().exactOptional().describe('For a trusted caller.'),
      files: z.array(sentFile.extend({ base64: z.string() })),
    }),
  ),
  audit: z.array(auditRecord.partial()).describe('Whole for a trusted caller.'),
});
