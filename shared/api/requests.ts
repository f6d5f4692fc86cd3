// What the agent parses, and so the only schemas of its API in a function. Each is built on first use.
import * as z from 'zod';

export const LONGEST_MESSAGE = 100_000;

// The limit is only declared here, since going over it is a 413.
const text = (): z.ZodString =>
  z.string().regex(/\S/, 'It must not be empty').meta({ maxLength: LONGEST_MESSAGE });
const note = (use: string): z.ZodOptional<z.ZodString> =>
  z.string().max(1000).optional().describe(use);

export const newSessionRequest = z.lazy(() =>
  z.strictObject({
    key: z
      .string()
      .min(1)
      .optional()
      .describe("The same key finds this user's same session again."),
    replyTo: z.string().min(1).max(1000).optional().describe("The agent's deliver gets it back."),
  }),
);

export const messageRequest = z.lazy(() =>
  z
    .strictObject({
      text: z.string().meta({ maxLength: LONGEST_MESSAGE }),
      files: z.array(z.string()).optional().describe('The ids of files that were uploaded.'),
      page: z
        .unknown()
        .refine(
          (page) => JSON.stringify([page]).length <= 4002,
          'It may have 4,000 characters of JSON',
        )
        .optional()
        .describe('What the user is looking at, as JSON of up to 4,000 characters.'),
    })
    .refine(({ text, files }) => /\S/.test(text) || files?.length, {
      path: ['text'],
      message: 'It must not be empty',
    }),
);

export const fileQuery = z.lazy(() => z.object({ name: z.string().default('file') }));

export const staffMessageRequest = z.lazy(() => z.strictObject({ text: text() }));

export const answerRequest = z.lazy(() => z.strictObject({ approve: z.boolean() }));

export const eventRequest = z.lazy(() =>
  z.strictObject({
    text: text(),
    respond: z.boolean().optional().describe('The model tells the user.'),
  }),
);

export const claimRequest = z.lazy(() => z.strictObject({ guestToken: z.string().max(8000) }));

export const wakeupRequest = z.lazy(() => z.strictObject({ ticket: z.string() }));

export const sweepRequest = z.lazy(() => z.strictObject({ everything: z.boolean().optional() }));

export const staffAnswerRequest = z.lazy(() =>
  z.strictObject({
    approve: z.boolean(),
    note: note('It goes in the audit, and with a refusal to the user.'),
  }),
);

export const resolveRequest = z.lazy(() =>
  z.strictObject({
    happened: z.boolean().describe('Whether the effect that is in doubt took place.'),
    result: z
      .unknown()
      .refine((given) => JSON.stringify([given]).length <= 10_000, 'It may have 10,000 characters')
      .optional()
      .describe('If it did: what the tool or its step would have given.'),
    note: note('It goes in the audit.'),
  }),
);

export const closeRequest = z.lazy(() => z.strictObject({ note: note('The model reads it.') }));

export const auditQuery = z.lazy(() => {
  const time = z
    .union(
      [z.iso.datetime({ offset: true }), z.iso.date()],
      'It must be a date, or a time with its zone, in ISO 8601',
    )
    .optional();
  return z.strictObject({
    userId: z.string().optional().describe("Only this user's calls."),
    tool: z.string().max(64).optional().describe("Only this tool's calls."),
    since: time.describe('Only calls made at or after this date or time, in ISO 8601.'),
    until: time.describe('Only calls made before this date or time, in ISO 8601.'),
    cursor: z.string().optional().describe("The last page's `nextCursor`."),
  });
});

/** The part of AG-UI's run input that is read. */
export const agUiRunRequest = z.lazy(() =>
  z.object({
    threadId: z.string().min(1).describe("A session's key."),
    runId: z.string(),
    messages: z
      .array(z.object({ id: z.string().min(1), role: z.string(), content: z.unknown().optional() }))
      .describe('Only new ones with the role `user` are taken.'),
    resume: z
      .array(
        z.object({
          interruptId: z.string(),
          status: z.enum(['resolved', 'cancelled']),
          payload: z
            .unknown()
            .optional()
            .describe('`{ approved: true }` or `{ approved: false }`.'),
        }),
      )
      .nullish(),
  }),
);
