import type { Outcome } from '../../result/envelope.js';
import { handOverSchema, identifiedSchema, MOST_ROLES } from '../../result/envelope-schema.js';
import { writeJson } from '../../values/write-json.js';
import type { ToolDefinition } from '../definition/tool-definition.js';

const STATUSES: unknown[] = ['Success', 'NoData', 'Error', 'Unknown', 'Pending'];

/** A handler's answer as JSON holds it, so that it is the same in-process as over HTTP. */
export function checkOutcome(
  outcome: Outcome | undefined,
  tool: Pick<ToolDefinition, 'recover'>,
): Outcome {
  const malformed = outcome?.status === 'Error' && typeof outcome.error?.message !== 'string';
  if (!STATUSES.includes(outcome?.status) || malformed) {
    throw new Error(
      'A handler must return success(), noData(), failure(), pending() or unknownOutcome().',
    );
  }
  if (outcome?.status === 'Pending' && !tool.recover) {
    throw new Error('A tool that answers pending() needs recover, to say how the call ends.');
  }
  const { handOver, identify } = outcome?.status === 'Success' ? outcome : {};
  if (identify !== undefined && !identifiedSchema.safeParse(identify).success) {
    throw new Error('identify takes a userId, which is text, and may have a list of roles.');
  }
  if (handOver !== undefined && !handOverSchema.safeParse(handOver).success) {
    throw new Error(
      `handOver takes 1 to ${MOST_ROLES} roles, and may have a note and an expiresInSeconds above 0.`,
    );
  }
  return JSON.parse(writeJson(outcome)) as Outcome;
}
