import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { repairArgs } from '../coerce/repair-args.js';
import { logFault, withFields } from '../http/log.js';
import { unknownOutcome, withInstructions, type Envelope } from '../result/envelope.js';
import { checkOutcome } from './check-outcome.js';
import { withSecrets, type Secrets } from './fields/sensitive-field.js';
import { hideSecrets, hideSecretsInLog } from './hide-secrets.js';
import { mayCall } from './manifest.js';
import { pick } from './pick.js';
import type { ToolNotes, ToolRequest, ToolResponse } from './protocol.js';
import * as refusals from './refusals.js';
import type { CallScope } from './tool.js';
import type { ToolContext, ToolDefinition } from './tool-definition.js';

const LONGEST_SUMMARY = 4000;

interface Call {
  tool: ToolDefinition;
  request: ToolRequest;
  context: ToolContext;
  notes: ToolNotes;
  secrets: Secrets;
}

interface Admitted {
  /** What the handler gets. */
  args: Record<string, unknown>;
  /** The same before transforms and defaults, so with placeholders. */
  input: Record<string, unknown>;
}

type Admission = Admitted | { refusal: Envelope };

/** One call, from the model's arguments to the envelope. It never throws. */
export async function runTool(
  tool: ToolDefinition,
  request: ToolRequest,
  scope: CallScope,
): Promise<ToolResponse> {
  const notes: ToolNotes = { repairs: [], state: {} };
  const secrets: Secrets = { byPlaceholder: request.context?.secrets ?? {}, revealed: new Map() };
  const log = hideSecretsInLog(withFields(scope.log, { tool: tool.name }), secrets);
  const context = createContext(tool, request, { ...scope, log }, notes);
  const envelope = await answer({ tool, request, context, notes, secrets });
  const ignored = refusals.describeIgnored(notes.repairs);
  return {
    ...hideSecrets(withInstructions(envelope, ignored), secrets),
    ...notes,
    repairs: hideSecrets(notes.repairs, secrets),
  };
}

async function answer(call: Call): Promise<Envelope> {
  const { tool, request, context } = call;
  if (request.context?.repeated && !tool.readOnly) return answerAgain(call);
  let mayHaveActed = false;
  try {
    const admission = await admit(call);
    if ('refusal' in admission) return admission.refusal;
    mayHaveActed = !tool.readOnly;
    return await run(call, admission);
  } catch (error) {
    return refusals.internalFault(logFault(context.log, 'A tool threw', error), mayHaveActed);
  }
}

/**
 * A first attempt that ran can be the very reason why its repeat is refused: it used up what
 * `confirm` looks for. Such a refusal must not be reported as "it did not happen".
 */
async function answerAgain(call: Call): Promise<Envelope> {
  const { tool, request, context } = call;
  try {
    const admission = await admit(call);
    if (!('refusal' in admission)) return await run(call, admission);
    if (tool.recover) {
      const earlier = await tool.recover(context);
      return earlier ? checkOutcome(earlier) : admission.refusal;
    }
    const { approvedSummary, secrets } = request.context ?? {};
    // Without an approval, only a sensitive value that has since gone can change the verdict.
    const mayHaveLapsed = secrets !== undefined && admission.refusal.status === 'Error';
    return approvedSummary !== undefined || mayHaveLapsed ? unknownOutcome() : admission.refusal;
  } catch (error) {
    logFault(context.log, 'A tool threw on a repeated call', error);
    return unknownOutcome();
  }
}

/** The checks, in order: roles, prerequisites, arguments, approval. */
async function admit({ tool, request, context, notes, secrets }: Call): Promise<Admission> {
  if (!mayCall(tool, context.roles)) return { refusal: refusals.forbidden() };

  const missing = (tool.after ?? []).filter((name) => !Object.hasOwn(context.prerequisites, name));
  if (missing.length > 0) return { refusal: refusals.prerequisiteMissing(tool.name, missing) };

  const repaired = withSecrets(secrets, () =>
    repairArgs(tool.parameters, request.args, { fallbacks: context.state }),
  );
  if (!repaired.ok) return { refusal: refusals.invalidArguments(repaired.issues) };
  notes.repairs = repaired.repairs;
  const admitted = { args: repaired.value, input: repaired.input as Record<string, unknown> };
  const shareable = isDeepStrictEqual(hideSecrets(admitted.input, secrets), admitted.input);
  if (shareable && repaired.repairs.length > 0) notes.repairedArgs = admitted.input;

  const summary = tool.confirm ? await tool.confirm(admitted.args, context) : false;
  if (summary === false) return admitted;
  if (typeof summary === 'object' && summary.status === 'Error')
    return { refusal: checkOutcome(summary) };
  if (typeof summary !== 'string' || !summary.trim() || summary.length > LONGEST_SUMMARY) {
    throw new Error(
      `confirm must return a summary of up to ${LONGEST_SUMMARY} characters, false or failure().`,
    );
  }
  if (hideSecrets(summary, secrets) === request.context?.approvedSummary) return admitted;
  if (shareable) notes.repairedArgs = admitted.input;
  return { refusal: { status: 'NeedsConfirmation', summary } };
}

async function run({ tool, context, notes }: Call, { args, input }: Admitted): Promise<Envelope> {
  const outcome = checkOutcome(await tool.run(args, context));
  if (outcome.status === 'Success') notes.state = pick(input, Object.keys(tool.remember ?? {}));
  return outcome;
}

function createContext(
  tool: ToolDefinition,
  { context: given = {} }: ToolRequest,
  { signal, log }: CallScope,
  notes: ToolNotes,
): ToolContext {
  return {
    userId: given.userId ?? 'anonymous',
    roles: given.roles ?? [],
    claims: given.claims ?? {},
    state: pick(given.state ?? {}, Object.keys(tool.remember ?? {})),
    prerequisites: pick(given.prerequisites ?? {}, tool.after ?? []),
    idempotencyKey: given.idempotencyKey ?? randomUUID(),
    signal,
    log,
    erase: (...kinds) => void (notes.erase = [...(notes.erase ?? []), ...kinds]),
  };
}
