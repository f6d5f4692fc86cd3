import { logFault } from '../http/log.js';
import { admit, type Admission } from './admit.js';
import { digest, isPlainData } from './digest.js';
import { toResponse, type Invocation } from './invocation.js';
import type { ToolPlan } from './protocol.js';
import { internalFault } from './refusals.js';

/** What a call would come to, short of running it. It has no effect, and never throws. */
export async function planTool(invocation: Invocation): Promise<ToolPlan> {
  const { context, secrets } = invocation;
  const { args, objection } = await admit(invocation).catch((error: unknown): Admission => ({
    objection: internalFault(logFault(context.log, 'A tool threw', error), false),
  }));
  // Few values fit a card or a code, so a digest that covers one would give it away.
  const mayDigest = args && secrets.revealed.size === 0 && isPlainData(args.parsed);
  return {
    objection: objection && toResponse(invocation, objection),
    input: args?.shareable ? args.input : undefined,
    parsedDigest: mayDigest ? digest(args.parsed) : undefined,
  };
}
