import { MOST_ROLES, rolesSchema } from '../../result/envelope-schema.js';
import type { Display, Failure, NeedsConfirmation } from '../../result/envelope.js';
import { digest } from '../../values/digest.js';
import { isRecord } from '../../values/json.js';
import { writeJson } from '../../values/write-json.js';
import type { Secrets } from '../fields/sensitive-field.js';
import { DISPLAY_RULE, isFitDisplay } from '../protocol/display.js';
import type { ToolManifest } from '../protocol/manifest.js';
import { MOST_JOURNAL_BYTES } from '../protocol/step-orders.js';
import type { Terms } from '../protocol/terms.js';
import { checkOutcome } from './check-outcome.js';
import { hideSecrets } from './hide-secrets.js';
import type { Invocation } from './invocation.js';
import type { Arguments } from './read-arguments.js';

export const LONGEST_SUMMARY = 4000;
const KEYS = ['summary', 'display', 'version', 'plan', 'approvers', 'expiresInSeconds'];

/** What `confirm` says of a call: a question for the person, a refusal, or nothing. */
export async function readConfirmation(
  { tool, manifest, context, secrets }: Invocation,
  { parsed }: Arguments,
): Promise<{ question?: NeedsConfirmation | Failure; plan?: unknown } & Omit<Terms, 'plan'>> {
  const asked = tool.confirm ? await tool.confirm(parsed, context) : false;
  if (asked === false) return {};
  if (isRecord(asked) && 'status' in asked && asked.status === 'Error') {
    return { question: checkOutcome(asked as Failure, tool) as Failure };
  }
  const { summary, display, version, plan, approvers, expiresInSeconds, ...rest } = (
    isRecord(asked) ? asked : { summary: asked }
  ) as Record<string, unknown>;
  if (typeof summary !== 'string' || !summary.trim() || summary.length > LONGEST_SUMMARY) {
    throw new Error(
      `confirm must return a summary of up to ${LONGEST_SUMMARY} characters, false or failure().`,
    );
  }
  // It may be a condition, which must not be dropped in silence.
  const [unknown] = Object.entries(rest).find(([, value]) => value !== undefined) ?? [];
  if (unknown) throw new Error(`confirm gave "${unknown}". It may give ${KEYS.join(', ')}.`);
  const shown = display ? { display: JSON.parse(writeJson(display)) as Display } : {};
  // Nobody may be asked to approve what they cannot be shown.
  if (shown.display && !isFitDisplay(shown.display)) {
    throw new Error(`confirm gave a display that cannot be shown: ${DISPLAY_RULE}.`);
  }
  return {
    question: { status: 'NeedsConfirmation', summary, ...shown },
    version: version === undefined ? undefined : digest(version),
    plan: readConfirmPlan(plan, secrets),
    approvers: readApprovers(approvers, manifest),
    expiresInSeconds: readSeconds(expiresInSeconds),
  };
}

function readConfirmPlan(given: unknown, secrets: Secrets): unknown {
  if (given === undefined) return undefined;
  const json = writeJson(given);
  if (Buffer.byteLength(json) <= MOST_JOURNAL_BYTES)
    return hideSecrets(JSON.parse(json) as unknown, secrets);
  throw new Error(`confirm's plan may have ${MOST_JOURNAL_BYTES / 1000} kB as JSON.`);
}

function readApprovers(given: unknown, { sensitive }: ToolManifest): string[] | undefined {
  if (given === undefined || (Array.isArray(given) && given.length === 0)) return undefined;
  const { data: approvers } = rolesSchema.safeParse(given);
  if (!approvers)
    throw new Error(`confirm's approvers must be a list of up to ${MOST_ROLES} roles.`);
  if (sensitive.length > 0) {
    throw new Error(
      'A tool with a sensitive field cannot have approvers: its values are erased long before staff may answer.',
    );
  }
  return approvers;
}

function readSeconds(given: unknown): number | undefined {
  if (given === undefined) return undefined;
  if (typeof given === 'number' && Number.isFinite(given) && given > 0) return given;
  throw new Error("confirm's expiresInSeconds must be a number above 0.");
}
