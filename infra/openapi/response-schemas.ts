// The library has these as types alone, which cost a function nothing. `satisfies` ties the two.
import * as z from 'zod';
import type * as Api from '../../shared/agent/api.js';
import type { ProblemDocument } from '../../shared/http/problem.js';
import type { Envelope } from '../../shared/result/envelope.js';
import type { ToolManifest } from '../../shared/tool/manifest.js';

const values = z.record(z.string(), z.unknown());
const time = z.iso.datetime();
const kinds = z.array(z.enum(['CARD', 'CVV']));
const repairs = z.array(z.object({ path: z.string(), rule: z.string() }));
const guided = z.object({ instructions: z.array(z.string()).optional() });
const error = z.object({
  code: z.string(),
  message: z.string(),
  retryable: z.boolean(),
  issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
});

const envelope = z.discriminatedUnion('status', [
  guided.extend({ status: z.literal('Success'), result: z.unknown().optional() }),
  guided.extend({ status: z.literal('NoData') }),
  guided.extend({ status: z.literal('Error'), error }),
  guided.extend({ status: z.literal('Unknown') }),
  guided.extend({ status: z.literal('NeedsConfirmation'), summary: z.string() }),
]) as z.ZodType<Envelope>;

const toolNotes = z.object({
  repairs,
  state: values,
  repairedArgs: z.unknown().optional(),
  erase: kinds.optional(),
});
const call = z.object({ name: z.string(), args: z.unknown(), repairs, result: envelope });
const receipt = z.object({
  id: z.string(),
  status: z.enum(['done', 'not_done', 'pending', 'unknown']),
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
const nextCursor = z.string().optional();

export const responseSchemas = {
  Envelope: envelope,
  Call: call satisfies z.ZodType<Api.Call>,
  Confirmation: confirmation satisfies z.ZodType<Api.Confirmation>,
  Turn: z.object({
    reply: z.string(),
    receipts: z.array(receipt),
    cutShort: z.boolean().optional(),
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
        'interrupted',
      ])
      .optional(),
    calls: z.array(call),
    usage,
  }) satisfies z.ZodType<Api.Turn>,
  NewSession: z.object({ sessionId: z.string() }),
  SessionList: z.object({
    sessions: z.array(summary),
    nextCursor,
  }) satisfies z.ZodType<Api.SessionList>,
  Session: summary.extend({
    state: z.object({ session: values, user: values }),
    confirmation: confirmation.optional(),
    messages: z.array(
      z.object({
        role: z.enum(['user', 'model']),
        text: z.string(),
        createdAt: time,
        receipts: z.array(receipt).optional(),
        cutShort: z.boolean().optional(),
        calls: z.array(call).optional(),
      }),
    ),
    nextCursor,
  }) satisfies z.ZodType<Api.SessionDetail>,
  Health: z.object({ status: z.literal('ok') }),
  Manifest: z.object({
    name: z.string(),
    description: z.string(),
    parameters: values,
    remember: z.record(z.string(), z.enum(['session', 'user'])),
    after: z.array(z.string()),
    roles: z.array(z.string()),
    readOnly: z.boolean(),
    confirm: z.boolean(),
    sensitive: kinds,
    timeoutSeconds: z.number(),
  }) satisfies z.ZodType<ToolManifest>,
  ToolResponse: z.intersection(envelope, toolNotes),
  SweepResult: values,
  Problem: z.object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
  }) satisfies z.ZodType<ProblemDocument>,
};
