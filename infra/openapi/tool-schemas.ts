// A tool's side has these as types alone, which cost a function nothing. `satisfies` ties the two.
import * as z from 'zod';
import { decisions, envelope, repairs, values } from '../../shared/api/parts.js';
import { TOOL_RULES } from '../../shared/tool/protocol/decision.js';
import { guardedValueSchema } from '../../shared/tool/protocol/guarded-value.js';
import type { ToolManifest } from '../../shared/tool/protocol/manifest.js';
import { toolRequestSchema, type ToolPlan } from '../../shared/tool/protocol/protocol.js';
import { termsSchema } from '../../shared/tool/protocol/terms.js';

const kinds = z.array(z.enum(['CARD', 'CVV']));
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

export const toolSchemas = {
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
    guests: z.boolean().optional(),
    readOnly: z.boolean(),
    idempotent: z.boolean(),
    check: z.boolean(),
    lock: z.boolean(),
    confirm: z.boolean(),
    recover: z.boolean(),
    cancel: z.boolean(),
    sensitive: kinds,
    takesFiles: z.boolean().optional(),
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
    usesSteps: z.boolean().optional(),
  }) satisfies z.ZodType<ToolPlan>,
  ToolContext: toolRequestSchema.shape.context.unwrap(),
};
