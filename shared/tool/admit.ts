import { isDeepStrictEqual } from 'node:util';
import { repairArgs } from '../coerce/repair-args.js';
import type { Envelope } from '../result/envelope.js';
import { checkOutcome } from './check-outcome.js';
import { withSecrets } from './fields/sensitive-field.js';
import { hideSecrets } from './hide-secrets.js';
import type { Invocation } from './invocation.js';
import { mayCall } from './manifest.js';
import * as refusals from './refusals.js';

const LONGEST_SUMMARY = 4000;

export interface Arguments {
  /** What the handler gets. */
  parsed: Record<string, unknown>;
  /** The same before transforms and defaults, so with placeholders. */
  input: Record<string, unknown>;
  /** Whether `input` is free of sensitive values, and so may leave the tool. */
  shareable: boolean;
}

export type Admission =
  { args: Arguments; objection?: undefined } | { args?: Arguments; objection: Envelope };

/** The checks before `run`, in order: roles, prerequisites, arguments, approval. None has an effect. */
export async function admit(invocation: Invocation): Promise<Admission> {
  const { tool, request, context, notes, secrets } = invocation;
  if (!mayCall(tool, context.roles)) return { objection: refusals.forbidden() };

  const missing = (tool.after ?? []).filter((name) => !Object.hasOwn(context.prerequisites, name));
  if (missing.length > 0) return { objection: refusals.prerequisiteMissing(tool.name, missing) };

  const repaired = withSecrets(secrets, () =>
    repairArgs(tool.parameters, request.args, { fallbacks: context.state }),
  );
  if (!repaired.ok) return { objection: refusals.invalidArguments(repaired.issues) };
  const input = repaired.input as Record<string, unknown>;
  const shareable = isDeepStrictEqual(hideSecrets(input, secrets), input);
  const args = { parsed: repaired.value, input, shareable };

  notes.repairs = repaired.repairs;
  if (shareable && repaired.repairs.length > 0) notes.repairedArgs = input;
  const objection = await checkApproval(invocation, args);
  if (shareable && objection?.status === 'NeedsConfirmation') notes.repairedArgs = input;
  return objection ? { args, objection } : { args };
}

async function checkApproval(
  { tool, request, context, secrets }: Invocation,
  { parsed }: Arguments,
): Promise<Envelope | undefined> {
  const summary = tool.confirm ? await tool.confirm(parsed, context) : false;
  if (summary === false) return undefined;
  if (typeof summary === 'object' && summary.status === 'Error') return checkOutcome(summary);
  if (typeof summary !== 'string' || !summary.trim() || summary.length > LONGEST_SUMMARY) {
    throw new Error(
      `confirm must return a summary of up to ${LONGEST_SUMMARY} characters, false or failure().`,
    );
  }
  const approved = hideSecrets(summary, secrets) === request.context?.approvedSummary;
  return approved ? undefined : { status: 'NeedsConfirmation', summary };
}
