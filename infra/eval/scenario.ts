import * as z from 'zod';

const text = z
  .union([z.string(), z.number().transform(String)], 'must be text')
  .pipe(z.string().trim().min(1, 'must not be empty'));
const values = z.record(z.string(), z.unknown());
const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((given) => (Array.isArray(given) ? (given as unknown[]) : [given]), z.array(item));
/** `true`, or text that the summary must have. */
const answer = z.union([z.literal(true), text], 'must be true, or text that the summary has');

const callPattern = z.preprocess(
  (given) => (typeof given === 'string' ? { name: given } : given),
  z.strictObject({
    name: text,
    status: z.enum(['Success', 'NoData', 'Error', 'Unknown', 'NeedsConfirmation']).optional(),
    code: text.optional(),
    args: values.optional(),
    result: z.unknown().optional(),
  }),
);

const turn = z
  .strictObject({
    say: text,
    gives: oneOrMore(text),
    approve: answer,
    decline: answer,
    newSession: z.literal(true),
  })
  .partial()
  .refine(
    ({ say, approve, decline, newSession }) =>
      [say, approve, decline, newSession].filter(Boolean).length === 1,
    'a turn has exactly one of say, approve, decline and newSession',
  );

export const scenarioSchema = z.strictObject({
  description: text.optional(),
  user: text.default('demo'),
  roles: oneOrMore(text).default([]),
  /** Fields to write over the sample data, by `collection/id`. */
  given: z.record(z.string().regex(/^[^/]+\/[^/]+$/, 'must be collection/id'), values).default({}),
  turns: z.array(turn).min(1),
  expect: z
    .strictObject({
      calls: z.array(callPattern),
      forbidden: z.array(callPattern),
      reply: oneOrMore(text),
      state: z.strictObject({ session: values, user: values }).partial(),
      documents: z.record(z.string(), z.array(values)),
    })
    .partial()
    .refine((expected) => Object.keys(expected).length > 0, 'a scenario must expect something'),
});

export type CallPattern = z.output<typeof callPattern>;
export type Scenario = z.output<typeof scenarioSchema> & { name: string };
