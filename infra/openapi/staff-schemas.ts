import * as z from 'zod';
import type * as Api from '../../shared/api/staff-api.js';
import { approvalSchema } from '../../shared/tool/protocol/approval.js';
import { responseSchemas } from './response-schemas.js';

const { Call, Display, Envelope, Receipt, RuleDecision, Session } = responseSchemas;
const { messages, latestCursor, nextCursor } = Session.shape;
const { steps } = Call.shape;
const time = z.iso.datetime();
const note = z.string().optional();

const item = z.object({
  id: z.string(),
  kind: z.enum(['approval', 'hand_over', 'stuck']),
  summary: z
    .string()
    .describe('What the user approved, the note of a hand-over, or the call that is stuck.'),
  display: Display.optional(),
  locale: z.string().optional(),
  tool: z.string(),
  stuck: z
    .object({
      reason: z.enum(['unknown_outcome', 'out_of_time', 'tool_gone', 'not_undone', 'handler']),
      detail: z.string().optional(),
      isInDoubt: z.boolean().describe('If so, it is resolved. Otherwise it is closed.'),
      idempotencyKey: z.string(),
      steps,
    })
    .optional(),
  userId: z.string().describe('Who asked.'),
  sessionId: z.string(),
  roles: z.array(z.string()),
  createdAt: time,
  expiresAt: time,
});

const record = z.object({
  id: z.string(),
  userId: z.string(),
  sessionId: z.string(),
  tool: z.string(),
  idempotencyKey: z.string().describe('The one that the tool was given.'),
  createdAt: time,
  input: z.unknown().describe('After repair, with placeholders for sensitive values.'),
  summaries: z.array(z.object({ summary: z.string(), display: Display.optional(), at: time })),
  approvals: z.array(approvalSchema.extend({ note })),
  refusal: z.object({ by: z.string(), at: time, note }).optional(),
  resolutions: z
    .array(z.object({ by: z.string(), at: time, happened: z.boolean().optional(), note }))
    .optional(),
  steps,
  decisions: z.array(RuleDecision),
  outcome: z.object({
    status: Receipt.shape.status,
    at: time,
    result: Envelope.optional(),
    receipt: z.string().optional(),
  }),
});

export const staffSchemas = {
  InboxItem: item satisfies z.ZodType<Api.InboxItem>,
  InboxList: z.object({ items: z.array(item), nextCursor }) satisfies z.ZodType<Api.InboxList>,
  InboxDetail: item.extend({
    messages,
    latestCursor,
    nextCursor,
  }) satisfies z.ZodType<Api.InboxDetail>,
  AuditRecord: record satisfies z.ZodType<Api.AuditRecord>,
  AuditPage: z.object({ records: z.array(record), nextCursor }) satisfies z.ZodType<Api.AuditPage>,
};
