import * as z from 'zod';

export const LONGEST_MESSAGE = 100_000;

export const newSessionSchema = z.object({
  key: z.string().min(1).optional().describe("The same key finds this user's same session again."),
});

export const messageSchema = z.object({
  text: z.string().regex(/\S/, 'It must not be empty'),
});

export const answerSchema = z.object({ approve: z.boolean() });
