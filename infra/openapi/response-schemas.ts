// The library has these as types alone, which cost a function nothing. `satisfies` ties the two.
import * as z from 'zod';
import type * as Api from '../../shared/api/agent-api.js';
import type { ProblemDocument } from '../../shared/http/problem.js';
import { describeEnvelope, displaySchema } from '../../shared/result/envelope-schema.js';
import type { ToolManifest } from '../../shared/tool/manifest/manifest.js';
import type { ToolPlan } from '../../shared/tool/protocol/protocol.js';
import { TOOL_RULES } from '../../shared/tool/rules/decision.js';
import { guardedValueSchema } from '../../shared/tool/rules/guarded-values.js';
import { termsSchema } from '../../shared/tool/rules/terms.js';

const values = z.record(z.string(), z.unknown());
const time = z.iso.datetime();
const kinds = z.array(z.enum(['CARD', 'CVV']));
const repairs = z.array(z.object({ path: z.string(), rule: z.string() }));
const display = displaySchema.describe(
  "JSON for the page to show, such as `{ type: 'link', label, url }`.",
);
const envelope = describeEnvelope();
const decision = z.object({
  rule: z.enum([...TOOL_RULES, 'checkReply']),
  verdict: z
    .enum(['allowed', 'refused', 'would_refuse'])
    .describe('`would_refuse` is the refusal of a rule that only logs.'),
  detail: z.string().optional(),
});
const decisions = z.array(decision).optional().describe('Left out when no rule was asked.');
const terms = termsSchema.optional().describe('Send them back in `context.terms` with the call.');

const toolNotes = z.object({
  repairs,
  state: values,
  repairedArgs: z.unknown().optional(),
  erase: kinds.optional(),
  untouched: z.boolean().optional(),
  decisions,
  terms,
});
const toolResponse = z.intersection(envelope, toolNotes);
const step = z.object({
  name: z.string(),
  status: z.enum([
    'begun',
    'pending',
    'in_doubt',
    'done',
    'failed',
    'undo_in_doubt',
    'undo_failed',
    'undone',
  ]),
  key: z.string().describe('The one to look for at its provider.'),
  undoKey: z.string().optional(),
  error: z.string().optional(),
}) satisfies z.ZodType<Api.StepView>;
const call = z.object({
  name: z.string(),
  args: z.unknown(),
  repairs,
  result: envelope,
  decisions,
  steps: z.array(step).optional(),
});
const receipt = z.object({
  id: z.string().describe('A later receipt with the same id replaces an earlier one.'),
  status: z.enum(['done', 'not_done', 'partly_done', 'pending', 'unknown']),
  text: z.string(),
});
const confirmation = z.object({ id: z.string(), summary: z.string() });
const usage = z.object({
  inputTokens: z.int(),
  cachedTokens: z.int(),
  outputTokens: z.int(),
  thinkingTokens: z.int(),
  steps: z.int(),
});
const summary = z.object({ sessionId: z.string(), createdAt: time, lastUsedAt: time });
const cutShort = z.boolean().optional().describe("The step limit ended the model's calls.");
const nextCursor = z.string().optional();
const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
});

const turn = z.object({
  reply: z.string().describe("All that was said in the turn. A confirmation's summary is last."),
  receipts: z.array(receipt),
  displays: z.array(display),
  cutShort,
  confirmation: confirmation.optional(),
  stopped: z
    .enum([
      'blocked',
      'safety',
      'too_long',
      'cut_off',
      'no_answer',
      'time_limit',
      'model_unavailable',
      'withheld',
      'handed_over',
      'interrupted',
      'lapsed',
    ])
    .optional(),
  calls: z.array(call),
  usage,
});

const turnEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('step'), usage, latencyMs: z.number() }),
  z.object({ type: z.literal('call'), id: z.string(), name: z.string(), args: z.unknown() }),
  call.extend({
    type: z.literal('result'),
    id: z.string(),
    repairedArgs: z.unknown().optional(),
    latencyMs: z.number(),
  }),
  decision.extend({ type: z.literal('decision') }),
  receipt.extend({ type: z.literal('receipt') }),
  confirmation.extend({ type: z.literal('confirmation') }),
  turn.extend({ type: z.literal('done') }),
]) satisfies z.ZodType<Api.TurnEvent>;
const errorEvent = problem.extend({ type: z.literal('error') });

const message = z.object({
  role: z
    .enum(['user', 'model', 'event', 'staff'])
    .describe('An `event` came from your backend, or says how a call or a hand-over ended.'),
  text: z.string(),
  createdAt: time,
  receipts: z.array(receipt).optional(),
  displays: z.array(display).optional(),
  cutShort,
  calls: z.array(call).optional(),
});
const waiting = z.object({
  id: z.string().describe('For a call, that of its receipts.'),
  status: z.enum(['pending', 'unknown', 'with_staff', 'handed_over']),
  text: z.string().optional(),
  createdAt: time,
  expiresAt: time,
});
const sessionUpdate = summary.extend({
  confirmation: confirmation.optional(),
  messages: z.array(message),
  latestCursor: z.string().describe('Pass it as `after` to get what comes next.'),
  busy: z.boolean().describe('A turn is running.'),
  waiting: z.array(waiting).describe('The calls that have not ended, and any hand-over.'),
});

export const responseSchemas = {
  Envelope: envelope,
  Call: call satisfies z.ZodType<Api.Call>,
  RuleDecision: decision satisfies z.ZodType<Api.RuleDecision>,
  Confirmation: confirmation satisfies z.ZodType<Api.Confirmation>,
  Receipt: receipt satisfies z.ZodType<Api.Receipt>,
  Display: display satisfies z.ZodType<Api.Display>,
  Waiting: waiting satisfies z.ZodType<Api.Waiting>,
  Turn: turn satisfies z.ZodType<Api.Turn>,
  TurnEvent: z.discriminatedUnion('type', [...turnEvent.options, errorEvent]),
  NewSession: z.object({ sessionId: z.string() }),
  SessionList: z.object({
    sessions: z.array(summary),
    nextCursor,
  }) satisfies z.ZodType<Api.SessionList>,
  Session: sessionUpdate.extend({
    state: z.object({ session: values, user: values }),
    nextCursor,
  }) satisfies z.ZodType<Api.SessionDetail>,
  SessionUpdate: sessionUpdate satisfies z.ZodType<Api.SessionUpdate>,
  Accepted: z.object({}),
  Health: z.object({ status: z.literal('ok') }),
  Manifest: z.object({
    digest: z.string().describe('Stands for the rest. The agent sends it as `context.manifest`.'),
    name: z.string(),
    description: z.string(),
    parameters: values,
    remember: z.record(z.string(), z.enum(['session', 'user'])),
    asDeclared: z
      .record(z.string(), z.object({ description: z.string().optional(), required: z.boolean() }))
      .optional()
      .describe('Each remembered parameter as it is for a caller that keeps no state.'),
    after: z.array(z.string()),
    withinSeconds: z
      .record(z.string(), z.number())
      .optional()
      .describe("How old each prerequisite's result may be."),
    from: z
      .record(z.string(), z.array(z.string()))
      .optional()
      .describe('For each guarded path, where its value may come from.'),
    budget: z
      .object({
        name: z.string(),
        most: z.number(),
        hours: z.number(),
        currency: z.string().optional(),
      })
      .optional(),
    logOnly: z.array(z.enum(TOOL_RULES)).optional().describe('The rules that refuse nothing.'),
    roles: z.array(z.string()),
    readOnly: z.boolean(),
    idempotent: z.boolean(),
    check: z.boolean(),
    lock: z.boolean(),
    confirm: z.boolean(),
    recover: z.boolean(),
    cancel: z.boolean(),
    sensitive: kinds,
    timeoutSeconds: z.number(),
  }) satisfies z.ZodType<ToolManifest>,
  ToolResponse: toolResponse,
  ToolPlan: z.object({
    objection: toolResponse.optional().describe('A refusal, or a summary to approve.'),
    input: values.optional().describe('The repaired and filled input, with placeholders.'),
    parsedDigest: z.string().optional().describe('Stands for what the handler would get.'),
    terms,
    guarded: z
      .array(guardedValueSchema)
      .optional()
      .describe('The values whose source the agent must find.'),
    decisions,
  }) satisfies z.ZodType<ToolPlan>,
  SweepResult: values,
  Problem: problem satisfies z.ZodType<ProblemDocument>,
};
