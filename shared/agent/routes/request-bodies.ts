import * as z from 'zod';
import { HttpProblem } from '../../http/problem.js';

export const LONGEST_MESSAGE = 100_000;

export const newSessionSchema = z.strictObject({
  key: z.string().min(1).optional().describe("The same key finds this user's same session again."),
  replyTo: z.string().min(1).max(1000).optional().describe("The agent's deliver gets it back."),
});

export const messageSchema = z.strictObject({
  text: z.string().regex(/\S/, 'It must not be empty'),
});

export const answerSchema = z.strictObject({ approve: z.boolean() });

export const eventSchema = messageSchema.extend({
  respond: z.boolean().optional().describe('The model tells the user.'),
});

export const wakeupSchema = z.strictObject({ ticket: z.string() });

export const sweepSchema = z.strictObject({ everything: z.boolean().optional() });

const note = z.string().max(1000).optional();

export const staffAnswerSchema = answerSchema.extend({
  note: note.describe('It goes in the audit, and with a refusal to the user.'),
});

export const resolutionSchema = z.strictObject({
  happened: z.boolean().describe('Whether the effect that is in doubt took place.'),
  result: z
    .unknown()
    .refine((given) => JSON.stringify([given]).length <= 10_000, 'It may have 10,000 characters')
    .optional()
    .describe('If it did: what the tool or its step would have given.'),
  note: note.describe('It goes in the audit.'),
});

export const closingSchema = z.strictObject({ note: note.describe('The model reads it.') });

const time = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'It must be a date, or a time with its zone, in ISO 8601',
  )
  .optional();

export const auditQuerySchema = z.strictObject({
  userId: z.string().optional(),
  tool: z.string().max(64).optional(),
  since: time.describe('Only calls that were made at this time or later.'),
  until: time.describe('Only calls that were made before this time.'),
  cursor: z.string().optional(),
});

export function checkText(text: string): string {
  if ([...text].length > LONGEST_MESSAGE) {
    throw new HttpProblem(413, 'message_too_long', 'A message may have 100,000 characters.');
  }
  // The round trip replaces half of a surrogate pair, which is not valid in a request to Gemini.
  return Buffer.from(text).toString();
}
