// Parts of several answers. The types of those that come from a tool are that side's.
import * as z from 'zod';
import type { Repair } from '../coerce/repair-args.js';
import { describeEnvelope, displaySchema } from '../result/envelope-schema.js';
import type { Display } from '../result/envelope.js';
import { TOOL_RULES, type RuleDecision } from '../tool/protocol/decision.js';
import type { StepView } from '../tool/steps/view-steps.js';

export const time = z.iso.datetime();
export const values = z.record(z.string(), z.unknown());
export const nextCursor = z.string().exactOptional();
export const envelope = describeEnvelope();

export const display: z.ZodType<Display> = displaySchema.describe(
  "JSON for the page to show, such as `{ type: 'link', label, url }`.",
);

export const repairs: z.ZodType<Repair[]> = z.array(
  z.object({ path: z.string(), rule: z.string() }),
);

export const decision = z.object({
  rule: z.enum([...TOOL_RULES, 'checkReply']),
  verdict: z
    .enum(['allowed', 'refused', 'would_refuse'])
    .describe('`would_refuse` is the refusal of a rule that only logs.'),
  detail: z.string().exactOptional(),
});

export const decisions = z
  .array<z.ZodType<RuleDecision>>(decision)
  .exactOptional()
  .describe('Left out when no rule was asked.');

const step: z.ZodType<StepView> = z.object({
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
});

export const steps = z.array(step).exactOptional();
