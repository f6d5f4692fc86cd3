// A tool's answer is parsed, never cast: one that broke a turn would break every attempt to close it.
import * as z from 'zod';
import { describeEnvelope } from '../result/envelope-schema.js';
import type { Envelope, Outcome } from '../result/envelope.js';
import { decisionsSchema } from '../tool/protocol/decision.js';
import { guardedValueSchema } from '../tool/protocol/guarded-value.js';
import type { ToolPlan, ToolResponse } from '../tool/protocol/protocol.js';
import { reportSchema } from '../tool/protocol/step-orders.js';
import { termsSchema } from '../tool/protocol/terms.js';

const values = z.record(z.string(), z.unknown());

/** What a careless handler can get wrong is mended, since its status still says what happened. */
export const envelopeSchema = describeEnvelope((field, mended) =>
  field.catch(({ value }) => mended(value)),
);

export const repairsSchema = z.array(z.object({ path: z.string(), rule: z.string() }));

// The toolbox checks a manifest before it takes it up.
const manifestNews = { manifest: z.unknown().optional(), outdated: z.boolean().optional() };

const responseSchema = z
  .looseObject({
    ...manifestNews,
    repairs: repairsSchema,
    state: values,
    repairedArgs: z.unknown().optional(),
    erase: z
      .array(z.enum(['CARD', 'CVV']))
      .optional()
      .catch(undefined),
    untouched: z.boolean().optional().catch(undefined),
    decisions: decisionsSchema.optional().catch(undefined),
    terms: termsSchema.optional().catch(undefined),
    steps: reportSchema
      .extend({ finding: (envelopeSchema as z.ZodType<Outcome>).optional() })
      .optional(),
  })
  .pipe(envelopeSchema as z.ZodType<Envelope, never>);

// An envelope in its place must not read as a plan with no objection.
const planSchema = z.object({
  ...manifestNews,
  status: z.never().optional(),
  objection: responseSchema.optional(),
  input: values.optional(),
  parsedDigest: z.string().max(100).optional(),
  terms: termsSchema.optional(),
  usesSteps: z.boolean().optional(),
  guarded: z.array(guardedValueSchema).optional(),
  decisions: decisionsSchema.optional(),
});

export function readResponse(body: unknown): ToolResponse {
  const parsed = responseSchema.safeParse(body);
  if (!parsed.success) throw new Error('The answer is not an envelope.');
  return parsed.data as ToolResponse;
}

export function readPlan(body: unknown): ToolPlan {
  const parsed = planSchema.safeParse(body);
  if (!parsed.success) throw new Error('The answer is not a plan.');
  return parsed.data as ToolPlan;
}
