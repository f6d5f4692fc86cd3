import * as z from 'zod';
import { TOOL_RULES } from '../../shared/tool/protocol/decision.js';
import { readLocale, readTimeZone } from '../../shared/values/locale.js';

const text = z
  .union([z.string(), z.number().transform(String)], 'must be text')
  .pipe(z.string().trim().min(1, 'must not be empty'));
const values = z.record(z.string(), z.unknown());
const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((given) => (Array.isArray(given) ? (given as unknown[]) : [given]), z.array(item));
/** `true`, or text that the summary must have. */
const answer = z.union([z.literal(true), text], 'must be true, or text that the summary has');

const call = z.strictObject({
  name: text,
  status: z
    .enum(['Success', 'NoData', 'Error', 'Unknown', 'Pending', 'NeedsConfirmation'])
    .optional(),
  code: text.optional(),
  args: values.optional(),
  result: z.unknown().optional(),
});
const orName = (given: unknown): unknown => (typeof given === 'string' ? { name: given } : given);
const callPattern = z.preprocess(orName, call);
const effectPattern = z.preprocess(orName, call.pick({ name: true, args: true }));
const readPattern = call.refine(
  ({ status, code, result }) => [status, code, result].some((wanted) => wanted !== undefined),
  'a read needs a result, a status or a code to expect',
);

const refusalPattern = z.strictObject({
  name: text,
  rule: z.enum(TOOL_RULES),
  verdict: z.enum(['refused', 'would_refuse']).default('refused'),
});

const receiptPattern = z
  .strictObject({ status: z.enum(['done', 'not_done', 'partly_done', 'pending', 'unknown']), text })
  .partial()
  .refine(({ status, text }) => status ?? text, 'a receipt needs a status, a text or both');

const staffTurn = z
  .strictObject({
    user: text.default('staff'),
    roles: oneOrMore(text)
      .refine((roles) => roles.length > 0, 'must have a role')
      .default(['staff']),
    approve: answer.optional(),
    refuse: answer.optional(),
    say: text.optional(),
    close: z.literal(true).optional(),
    note: text.pipe(z.string().max(1000, 'may have 1,000 characters')).optional(),
  })
  .refine(
    ({ approve, refuse, say, close }) => [approve, refuse, say, close].filter(Boolean).length === 1,
    'staff do exactly one of approve, refuse, say and close',
  )
  .refine(({ say, note }) => !(say && note), 'a note goes with approve, refuse or close');

const turn = z
  .strictObject({
    say: text,
    gives: oneOrMore(text),
    approve: answer,
    decline: answer,
    newSession: z.literal(true),
    staff: staffTurn,
  })
  .partial()
  .refine(
    ({ say, approve, decline, newSession, staff }) =>
      [say, approve, decline, newSession, staff].filter(Boolean).length === 1,
    'a turn has exactly one of say, approve, decline, newSession and staff',
  );

/** YAML makes a mapping of `- Card: 4242`, which is meant as a line of text. */
function toLines(given: unknown): unknown[] {
  if (Array.isArray(given)) return given.flatMap(toLines);
  if (typeof given !== 'object' || given === null) return [given];
  return Object.entries(given).map(([name, value]) => `${name}: ${toLines(value).join(', ')}`);
}
const lines = z.preprocess(toLines, z.array(text));

const persona = z.strictObject(
  {
    goal: lines.refine((goal) => goal.length > 0, 'must not be empty'),
    knows: lines.default([]),
    behaves: lines.default([]),
    maxTurns: z.int('must be a whole number').min(1).max(200).default(20),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must have a goal' : undefined) },
);

const fields = z.strictObject({
  description: text.optional(),
  user: text.default('demo'),
  roles: oneOrMore(text).default([]),
  claims: z
    .record(z.string(), z.unknown(), 'must be names with values, such as { plan: gold }')
    .optional(),
  // The agent would fall back to its own in silence, and the scenario would test something else.
  locale: text.refine(readLocale, 'must be a language tag, such as es-MX').optional(),
  timeZone: text.refine(readTimeZone, 'must be a time zone, such as Europe/Madrid').optional(),
  /** Fields to write over the sample data, by `collection/id`. */
  given: z.record(z.string().regex(/^[^/]+\/[^/]+$/, 'must be collection/id'), values).default({}),
  turns: z.array(turn).default([]),
  persona: persona.optional(),
  /** For a persona: what staff do, in order, as the conversation comes to them. */
  staff: oneOrMore(staffTurn).optional(),
  expect: z
    .strictObject({
      calls: z.array(callPattern),
      forbidden: z.array(callPattern),
      refusals: z.array(refusalPattern),
      receipts: z.array(receiptPattern),
      effects: z.array(effectPattern),
      allowed: z.array(effectPattern),
      reads: z.array(readPattern),
      reply: oneOrMore(text),
      state: z.strictObject({ session: values, user: values }).partial(),
      documents: z.record(z.string(), z.array(values)),
    })
    .partial()
    .refine((expected) => Object.keys(expected).length > 0, 'a scenario must expect something'),
});

export const scenarioSchema = fields.superRefine(({ turns, persona, staff, expect }, context) => {
  function refuse(given: unknown, place: string, message: string): void {
    if (given) context.addIssue({ code: 'custom', path: place.split('.'), message });
  }
  if (persona) {
    const path = 'a persona is judged on how things end, so expect receipts, effects or reads';
    const hasOnlyAllowed = Object.keys(expect).join() === 'allowed';
    refuse(turns.length > 0, 'turns', 'a scenario has turns or a persona, and not both');
    refuse(expect.calls, 'expect.calls', path);
    refuse(hasOnlyAllowed, 'expect', 'a scenario must expect something, if only receipts: []');
  } else {
    refuse(turns.length === 0, 'turns', 'a scenario needs turns or a persona');
    refuse(staff, 'staff', 'without a persona, staff act in turns');
    refuse(expect.effects, 'expect.effects', 'this goes with a persona. With turns, use calls');
    refuse(expect.allowed, 'expect.allowed', 'this goes with a persona');
  }
});

export type Persona = z.output<typeof persona>;
export type EffectPattern = z.output<typeof effectPattern>;
export type CallPattern = z.output<typeof callPattern>;
export type RefusalPattern = z.output<typeof refusalPattern>;
export type ReceiptPattern = z.output<typeof receiptPattern>;
export type StaffTurn = z.output<typeof staffTurn>;
export type Scenario = z.output<typeof scenarioSchema> & { name: string };
