// A conversation is an append-only log of these entries. Only `fold.ts` interprets them.
import type { Part } from '@google/genai';
import * as z from 'zod';
import type { StopReason } from '../../api/agent-api.js';
import { displaySchema } from '../../result/envelope-schema.js';
import { decisionsSchema } from '../../tool/protocol/decision.js';
import { guardedValueSchema } from '../../tool/protocol/guarded-value.js';
import { termsSchema } from '../../tool/protocol/terms.js';
import type { StepView } from '../../tool/steps/view-steps.js';
import { envelopeSchema, repairsSchema } from '../../toolbox/read-response.js';
import type { KeptFile } from '../storage/documents.js';
import { usageSchema as usage } from './usage.js';

const values = z.record(z.string(), z.unknown());
const parts = z.array(z.custom<Part>((part) => typeof part === 'object' && part !== null));

/** A call, by its step's sequence number and its place among that step's calls. */
const callRef = z.object({ step: z.number(), index: z.number() });

/** Before there were actions, the log held what a call was made with. */
const frozen = z.object({
  args: z.unknown().optional(),
  state: values,
  prerequisites: values,
  freshUntil: z.record(z.string(), z.number()).optional(),
  terms: termsSchema.optional(),
  locale: z.string().optional(),
  timeZone: z.string().optional(),
});

/** The user's, for whoever plays the conversation again. Each is left out if it is the default. */
const place = frozen.pick({ locale: true, timeZone: true }).optional();

/** The action whose news this is. It counts as told once the turn has ended. */
const tells = z.object({ id: z.string(), news: z.number() }).optional();

const steps = z.custom<StepView[]>(Array.isArray).optional();
const decisions = decisionsSchema.optional();

/** Digests by which two calls of a tool are judged to be the same. See `calls/marks.ts`. */
const marks = z.object({
  /** Of the arguments as written, for when the tool could not say more. */
  written: z.string(),
  /** Of the repaired input, with remembered values filled in. */
  input: z.string().optional(),
  /** Of what the handler gets, unless JSON cannot hold that. */
  parsed: z.string().optional(),
  /** Of the call of each prerequisite, or null when this call's own input says as much. */
  grounds: z.array(z.string().nullable()),
  /** Of the prerequisites' results, and of the summary that the tool gave. */
  basis: z.string().optional(),
  summary: z.string().optional(),
});

const receipt = z.object({
  id: z.string(),
  status: z.enum(['done', 'not_done', 'partly_done', 'pending', 'unknown']),
  text: z.string(),
});

/** The lines of context that the model was sent with the message, if this is its first answer to that. */
const note = z.array(z.string()).optional();

/** Format 1 wrote no `start`, so after such an entry any call of the step may have run. */
const startsUnlogged = z.boolean().optional();

const userEntry = z.object({
  kind: z.literal('user'),
  /** With placeholders for sensitive values. */
  text: z.string(),
  files: z.custom<KeptFile[]>(Array.isArray).optional(),
  page: z.unknown().optional(),
  /** What the user is told ahead of the reply, whatever the model makes of their message. */
  notice: z.string().optional(),
  /** Why a typed yes was no approval. */
  voidYes: z.enum(['early', 'qualified']).optional(),
  /** It is answered together with the message before it. */
  joins: z.boolean().optional(),
});

/** What begins a turn that no user began. Such a turn makes no calls. */
const news = z.object({
  /** The model is to tell the user, unless a confirmation is waiting. */
  respond: z.boolean().optional(),
  /** A confirmation had expired, and its calls end now. */
  lapses: z.boolean().optional(),
});

const eventEntry = news.extend({ kind: z.literal('event'), text: z.string() });

/** News of a call that was pending or unknown. Its first result stays in the model's history. */
const outcomeEntry = news.extend({
  kind: z.literal('outcome'),
  ...callRef.shape,
  name: z.string(),
  args: z.unknown().optional(),
  result: envelopeSchema,
  receipt,
  display: displaySchema.optional(),
  /** What staff wrote with their refusal. */
  staffNote: z.string().optional(),
  /** The user is told nothing, and only the model's history has it. */
  quiet: z.boolean().optional(),
  steps,
  tells,
});

/** A confirmation has run out with nobody there. */
const lapseEntry = news.extend({ kind: z.literal('lapse') });

/** A member of staff wrote to the user, during a hand-over. */
const staffEntry = news.extend({ kind: z.literal('staff'), text: z.string(), by: z.string() });

/** A hand-over has ended. The user is told `text`, and only the model reads the `note` of staff. */
const handBackEntry = news.extend({
  kind: z.literal('handBack'),
  text: z.string(),
  note: z.string().optional(),
});

/** The person's answer to a confirmation. It begins a turn, and an approval starts its call. */
const answerEntry = callRef.extend({
  kind: z.literal('answer'),
  text: z.string(),
  verdict: z.enum(['approved', 'declined', 'expired']),
  startsUnlogged,
});

/** The model asked for calls. */
const stepEntry = z.object({
  kind: z.literal('step'),
  parts,
  /** What it said to the user beside them. */
  text: z.string().optional(),
  /** The tool of each call, since the model may misspell a name. */
  tools: z.array(z.string()).optional(),
  usage: usage.optional(),
  note,
  startsUnlogged,
});

/** An action that needs no approval has begun. */
const startEntry = callRef.extend({
  kind: z.literal('start'),
  frozen: frozen.optional(),
  marks,
  decisions,
  place,
});

/** A later result of the same call replaces a `NeedsConfirmation`. */
const resultEntry = callRef.extend({
  kind: z.literal('result'),
  name: z.string(),
  args: z.unknown().optional(),
  repairs: repairsSchema,
  result: envelopeSchema,
  /** These four only with `NeedsConfirmation`. An approval is the source of the `unsourced`. */
  unsourced: z.array(guardedValueSchema).optional(),
  answerBy: z.number().optional(),
  place,
  frozen: frozen.optional(),
  marks: marks.optional(),
  /** Why the handler certainly did not run. */
  notRun: z.enum(['declined', 'lapsed', 'repeat', 'refused']).optional(),
  decisions,
  steps,
  tells,
  endsTurn: z.boolean().optional(),
  /** The id of the pending call that it repeats. */
  repeats: z.string().optional(),
  receipt: receipt.optional(),
  display: displaySchema.optional(),
});

/** Tokens that were spent on no step and no reply, before a request failed. */
const usageEntry = z.object({ kind: z.literal('usage'), usage });

/** Ends a turn. Without `parts`, code wrote the text. */
const replyEntry = z.object({
  kind: z.literal('reply'),
  /** The last thing said, which for news may be nothing. The turn's other entries hold what came before it. */
  text: z.string(),
  /** Of the whole turn. */
  usage,
  parts: parts.optional(),
  note,
  confirmation: z.object({ id: z.string(), summary: z.string() }).optional(),
  stopped: (z.string() as z.ZodType<StopReason>).optional(),
  /** The filter stopped it for quoting, which is not the user's doing. */
  wasRecitation: z.boolean().optional(),
  cutShort: z.boolean().optional(),
  links: z.array(z.string()).optional(),
  /** Nobody was sent it: another input closed the turn, or no request was waiting for it. */
  unsent: z.boolean().optional(),
  /** For effects that had no receipt, in a turn whose reply the user may never get. */
  owed: z.array(receipt).optional(),
  /** Calls that the user had not answered, and is now asked about again. They need no receipt. */
  askedAgain: z.array(z.string()).optional(),
  /** Those of the turn before, which was unsent. */
  carried: z.array(receipt).optional(),
  carriedDisplays: z.array(displaySchema).optional(),
});

const entrySchema = z.discriminatedUnion('kind', [
  userEntry,
  answerEntry,
  eventEntry,
  outcomeEntry,
  lapseEntry,
  staffEntry,
  handBackEntry,
  stepEntry,
  startEntry,
  resultEntry,
  usageEntry,
  replyEntry,
]);

const KINDS: unknown[] = entrySchema.options.map(({ shape }) => shape.kind.value);

export type Marks = z.infer<typeof marks>;
export type UserEntry = z.infer<typeof userEntry>;
export type AnswerEntry = z.infer<typeof answerEntry>;
export type OutcomeEntry = z.infer<typeof outcomeEntry>;
export type NewsEntry = Extract<
  Entry,
  { kind: 'event' | 'outcome' | 'lapse' | 'staff' | 'handBack' }
>;
export type StepEntry = z.infer<typeof stepEntry>;
export type ResultEntry = z.infer<typeof resultEntry>;
export type ReplyEntry = z.infer<typeof replyEntry>;
export type Entry = z.infer<typeof entrySchema>;

export type Logged<Kind extends Entry = Entry> = Kind & {
  sequence: number;
  createdAt: Date;
  expiresAt: Date;
  /** As it is stored. */
  json: string;
  /** Characters of that. */
  size: number;
};

/** Gives nothing for a kind that this code does not know, and throws for a damaged entry. */
export function parseEntry(json: string): Entry | undefined {
  const stored = JSON.parse(json) as { kind?: unknown } | null;
  return KINDS.includes(stored?.kind) ? entrySchema.parse(stored) : undefined;
}
