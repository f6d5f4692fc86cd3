import * as z from 'zod';
import type { Repair } from '../../coerce/repair-args.js';
import type { Envelope } from '../../result/envelope.js';
import { approvalSchema } from './approval.js';
import type { RuleDecision } from './decision.js';
import type { GuardedValue } from './guarded-value.js';
import type { SensitiveKind, ToolManifest } from './manifest.js';
import { assignmentSchema, type StepReport } from './step-orders.js';
import { termsSchema, type Terms } from './terms.js';

const values = z.record(z.string(), z.unknown());

const text = z.string().optional();
const fileSchema = z.object({
  name: z.string(),
  type: z.string(),
  size: z.number().optional(),
  base64: text,
  key: text,
});

export type GivenFiles = Record<string, z.infer<typeof fileSchema>>;

/** An agent and its tools speak the same one, or refuse each other. */
export const PROTOCOL = { header: 'surehand-protocol', version: '3' };

export const DIFFERENT_RELEASES =
  'The agent and this tool are of different releases of Surehand. Deploy them together.';

/** `run` is the function's root. */
export type ToolRoute = 'plan' | 'run' | 'recover' | 'cancel';

/** The body of a `POST` to a tool. The model wrote `args`; `context` is the caller's, and trusted. */
export const toolRequestSchema = z.strictObject({
  args: z.unknown().optional(),
  context: z
    .strictObject({
      userId: z.string().min(1),
      roles: z.array(z.string()),
      guest: z.boolean(),
      claims: values,
      locale: z.string(),
      timeZone: z.string(),
      phrases: z.record(z.string(), z.string()),
      state: values,
      prerequisites: values,
      idempotencyKey: z.string().min(1),
      sessionId: z.string(),
      ticket: z.string(),
      /** By placeholder. */
      secrets: z.record(z.string(), z.string()),
      /** By label. The agent's `key` is replaced by the bytes, if it still has them. */
      files: z.record(z.string(), fileSchema),
      /** What the person was shown and approved. */
      approvedSummary: z.string(),
      /** The user's own first. */
      approvals: z.array(approvalSchema),
      /** Those of the plan: the version that was approved, and the amount that is reserved. */
      terms: termsSchema,
      /** An earlier attempt at this call may have run. */
      repeated: z.boolean(),
      /** The caller keeps the journal of steps. It is empty until one has begun. */
      journal: assignmentSchema,
      /** The digest of the manifest by which the agent judged this call of a model's. */
      manifest: z.string(),
    })
    .partial()
    .optional(),
});

export type ToolRequest = z.infer<typeof toolRequestSchema>;

/** What a tool tells the agent beside its envelope. The model sees none of it. */
export interface ToolNotes {
  repairs: Repair[];
  /** Values to remember. */
  state: Record<string, unknown>;
  /** After a repair, and with `NeedsConfirmation`, unless they hold a sensitive value itself. */
  repairedArgs?: unknown;
  /** The call's values of these kinds have served, and must be erased. */
  erase?: SensitiveKind[];
  /** The handler was not reached, so nothing can have happened. */
  untouched?: boolean;
  decisions?: RuleDecision[];
  /** With `NeedsConfirmation`, and for a call that staff must approve. They go back with the approval. */
  terms?: Terms;
  /** For a caller that keeps the journal. The envelope counts only if the handler has returned. */
  steps?: StepReport;
}

/** For a caller whose manifest is not the tool's. */
export interface ManifestNews {
  manifest?: ToolManifest;
  /** The rules differ, so the request was refused unread. */
  outdated?: boolean;
}

export type ToolResponse<Result = unknown> = Envelope<Result> & ToolNotes & ManifestNews;

/** The answer to `POST /plan`. */
export interface ToolPlan extends ManifestNews {
  /** What the call would be answered in place of running: a refusal, or a summary to approve. */
  objection?: ToolResponse;
  /** The repaired and filled input, with placeholders. Absent when it could not be read. */
  input?: Record<string, unknown>;
  /** Stands for what the handler would get, after defaults and transforms. It covers any card. */
  parsedDigest?: string;
  terms?: Terms;
  /** Its handler is known to take steps. */
  usesSteps?: boolean;
  guarded?: GuardedValue[];
  decisions?: RuleDecision[];
}

/** The response of a call that no tool added notes to. */
export function bareResponse(envelope: Envelope): ToolResponse {
  return { ...envelope, repairs: [], state: {} };
}

export function splitResponse(response: ToolResponse): { envelope: Envelope; notes: ToolNotes } {
  const { repairs, state, repairedArgs, erase, untouched, decisions, terms, ...rest } = response;
  const { manifest, outdated, steps, ...envelope } = rest;
  return { envelope, notes: { repairs, state, repairedArgs, erase, untouched, decisions, terms } };
}
