// What the agent's routes answer. Import only its types, so that no bundle holds these schemas.
/* eslint @typescript-eslint/no-empty-object-type: off -- Unlike an alias, an interface keeps its name in an editor. */
import * as z from 'zod';
import type { Display } from '../result/envelope.js';
import type { RuleDecision } from '../tool/protocol/decision.js';
import type { StepView } from '../tool/steps/view-steps.js';
import {
  decision,
  decisions,
  display,
  envelope,
  nextCursor,
  repairs,
  steps,
  time,
  values,
} from './parts.js';

export type { Display, RuleDecision, StepView };

export interface Usage extends z.infer<typeof usage> {}
const usage = z.object({
  inputTokens: z.int(),
  /** The part of `inputTokens` that Gemini had cached. */
  cachedTokens: z.int(),
  outputTokens: z.int(),
  thinkingTokens: z.int(),
  /** Requests that Gemini answered. */
  steps: z.int(),
});

export interface Call extends z.infer<typeof call> {}
export const call = z.object({
  name: z.string(),
  /** As the model wrote them. */
  args: z.unknown(),
  repairs,
  result: envelope,
  /** Left out when no rule was asked. */
  decisions,
  /** Left out when it took none. */
  steps,
});

export interface Confirmation extends z.infer<typeof confirmation> {}
export const confirmation = z.object({ id: z.string(), summary: z.string() });

/** How a side effect ended, in words that code wrote. */
export interface Receipt extends z.infer<typeof receipt> {}
export const receipt = z.object({
  /** A later receipt with the same id replaces an earlier one. */
  id: z.string().describe('A later receipt with the same id replaces an earlier one.'),
  status: z.enum(['done', 'not_done', 'partly_done', 'pending', 'unknown']),
  text: z.string(),
});

/** Why the reply is a fixed message and not the model's. */
export type StopReason = z.infer<typeof stopReason>;
const stopReason = z.enum([
  'blocked',
  'safety',
  'too_long',
  'cut_off',
  'no_answer',
  'time_limit',
  'model_unavailable',
  'withheld',
  'handed_over',
  'interrupted',
  'lapsed',
]);

const calls = z.array<z.ZodType<Call>>(call);
const receipts = z.array<z.ZodType<Receipt>>(receipt);
const openConfirmation = z.exactOptional<z.ZodType<Confirmation>>(confirmation);
const cutShort = z.boolean().exactOptional().describe("The step limit ended the model's calls.");

export interface Turn extends z.infer<typeof turn> {}
export const turn = z.object({
  /** All that was said in the turn, in order. A confirmation's summary comes last. */
  reply: z.string().describe("All that was said in the turn. A confirmation's summary is last."),
  /** For each side effect that was put to the person, or whose tool wrote a `receipt`. */
  receipts,
  /** What the turn's calls gave for the page to show. */
  displays: z.array(display),
  /** The step limit ended the model's calls, so work may be left undone. */
  cutShort,
  confirmation: openConfirmation,
  stopped: stopReason.exactOptional(),
  /** Empty unless the caller is trusted. */
  calls,
  usage,
});

/** `text` is a preview: the reply that counts is the one in `done`. */
export type TurnEvent = z.infer<typeof progressEvent>;
const progressEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('step'), usage, latencyMs: z.number() }),
  z.object({ type: z.literal('call'), id: z.string(), name: z.string(), args: z.unknown() }),
  call.extend({
    type: z.literal('result'),
    id: z.string(),
    repairedArgs: z.unknown().exactOptional(),
    latencyMs: z.number(),
  }),
  decision.extend({ type: z.literal('decision') }),
  receipt.extend({ type: z.literal('receipt') }),
  confirmation.extend({ type: z.literal('confirmation') }),
  turn.extend({ type: z.literal('done') }),
]);

export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
});

/** Once a stream has begun, a problem is its last event. */
export type StreamedEvent = z.infer<typeof turnEvent>;
export const turnEvent = z.discriminatedUnion('type', [
  ...progressEvent.options,
  problem.extend({ type: z.literal('error') }),
]);

export interface SentFile extends z.infer<typeof sentFile> {}
export const sentFile = z.object({
  fileId: z.string(),
  name: z.string(),
  /** As its bytes show it. */
  type: z.string(),
  size: z.int(),
});

export interface Message extends z.infer<typeof message> {}
const message = z.object({
  /** An `event` came from your backend, or says how a call ended. */
  role: z
    .enum(['user', 'model', 'event', 'staff'])
    .describe('An `event` came from your backend, or says how a call or a hand-over ended.'),
  text: z.string(),
  by: z.string().exactOptional().describe('The member of staff who wrote it. Only staff get it.'),
  createdAt: time,
  files: z.array<z.ZodType<SentFile>>(sentFile).exactOptional(),
  page: z.unknown().exactOptional(),
  /** Left out when there are none. */
  receipts: receipts.exactOptional(),
  displays: z.array(display).exactOptional(),
  /** For each display, the pending call that gave it. It is stale once that has left `waiting`. */
  displaysWaitFor: z
    .array(z.string().nullable())
    .exactOptional()
    .describe('For each display, the pending call that gave it, by its id in `waiting`.'),
  /** The end of the text, if that asks for a confirmation. Code wrote it. */
  summary: z.string().exactOptional().describe('The end of the text, if that asks to confirm.'),
  /** The URLs in the text that a tool gave. */
  links: z.array(z.string()).exactOptional().describe('The URLs in the text that a tool gave.'),
  cutShort,
  /** The calls that led to this reply, for a trusted caller. */
  calls: calls.exactOptional(),
});

/** `filesPerMessage` is 0 if the agent takes no files. */
export interface Features extends z.infer<typeof features> {}
export const features = z.object({ guests: z.boolean(), filesPerMessage: z.int() });

export const newGuest = z.object({ token: z.string() });

export const newFile = z.object({ fileId: z.string() });

export const newSession = z.object({ sessionId: z.string() });

export interface SessionSummary extends z.infer<typeof sessionSummary> {}
const sessionSummary = newSession.extend({ createdAt: time, lastUsedAt: time });

export interface SessionList extends z.infer<typeof sessionList> {}
export const sessionList = z.object({
  sessions: z.array<z.ZodType<SessionSummary>>(sessionSummary),
  nextCursor,
});

/** A call that has not ended, or a hand-over. */
export interface Waiting extends z.infer<typeof waiting> {}
export const waiting = z.object({
  /** For a call, that of its receipts. */
  id: z.string().describe('For a call, that of its receipts.'),
  status: z.enum(['pending', 'unknown', 'with_staff', 'handed_over']),
  /** Its receipt's, if it has one. */
  text: z.string().exactOptional(),
  createdAt: time,
  expiresAt: time,
});

/** What `GET /sessions/{id}?after=` answers. */
export interface SessionUpdate extends z.infer<typeof sessionUpdate> {}
export const sessionUpdate = sessionSummary.extend({
  confirmation: openConfirmation,
  /** Oldest first. */
  messages: z.array<z.ZodType<Message>>(message),
  /** Pass it as `after` to get what comes next. */
  latestCursor: z.string().describe('Pass it as `after` to get what comes next.'),
  /** A turn is running. */
  busy: z.boolean().describe('A turn is running.'),
  waiting: z
    .array<z.ZodType<Waiting>>(waiting)
    .describe('The calls that have not ended, and any hand-over.'),
});

export interface SessionDetail extends z.infer<typeof session> {}
export const session = sessionUpdate.extend({
  state: z.object({ session: values, user: values }),
  /** Leads to older messages. */
  nextCursor,
});

export const accepted = z.object({});
export const health = z.object({ status: z.literal('ok') });
export const sweepResult = z.record(z.string(), z.unknown());

/** What `deliver` gets: a message for the user that no request was waiting for. */
export interface Delivery {
  /** The same for every attempt. */
  id: string;
  sessionId: string;
  replyTo?: string;
  /** Empty when there are only receipts. */
  text: string;
  /** Given when a member of staff wrote the text. */
  role?: 'staff';
  receipts: Receipt[];
  displays: Display[];
  confirmation?: Confirmation;
}

/** What `checkReply` gets: words of the model's that nobody has seen yet. */
export interface DraftReply {
  text: string;
  /** Otherwise the model wrote it beside calls, which have yet to be made. */
  isLast: boolean;
  sessionId: string;
  userId: string;
  /** Those of the turn so far. */
  calls: Call[];
  receipts: Receipt[];
}

/** Other words to say in its place, or the reason with which the model is sent back. */
export type ReplyVerdict = { replace: string } | { retry: string };
