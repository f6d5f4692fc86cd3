import { logFault } from '../../http/log.js';
import { digest, isPlainData } from '../../values/digest.js';
import { admit, type Admission } from '../invocation/admit.js';
import { hideSecrets } from '../invocation/hide-secrets.js';
import { toResponse, type Invocation } from '../invocation/invocation.js';
import { listGuardedValues } from '../invocation/list-guarded-values.js';
import type { ToolPlan } from '../protocol/protocol.js';
import { internalFault } from '../protocol/refusals.js';
import { usesSteps } from '../steps/uses-steps.js';

/** What a call would come to, short of running it. It is safe to repeat, and never throws. */
export async function planTool(invocation: Invocation): Promise<ToolPlan> {
  const { manifest, request, context, notes, secrets } = invocation;
  const { args, objection, terms } = await admit(invocation).catch((error: unknown): Admission => ({
    objection: internalFault(logFault(context.log, 'A tool threw', error), false),
  }));
  return {
    objection: objection && toResponse(invocation, objection),
    input: args?.shareable ? args.input : undefined,
    parsedDigest: args && isPlainData(args.parsed) ? digest(args.parsed) : undefined,
    terms,
    usesSteps: usesSteps(invocation.tool) || undefined,
    guarded:
      args &&
      manifest.from &&
      hideSecrets(listGuardedValues(manifest, { ...args, written: request.args }), secrets),
    decisions: notes.decisions,
  };
}
