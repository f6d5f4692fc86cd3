import type { Repair } from '../../coerce/repair-args.js';
import { failure, type Failure, type Issue } from '../../result/envelope.js';

const MOST_LISTED = 20;

export function forbidden(): Failure {
  return failure('forbidden', 'This user is not allowed to use this tool.');
}

export function prerequisiteMissing(tool: string, missing: string[]): Failure {
  return failure(
    'prerequisite_missing',
    `Call ${missing.join(' and ')} first. When that succeeds, call ${tool} again.`,
  );
}

export function invalidArguments(issues: Issue[]): Failure {
  const listed = issues.slice(0, MOST_LISTED);
  const sentences = listed.map((issue) => issue.message);
  if (issues.length > listed.length) {
    sentences.push(`There are at least ${issues.length - listed.length} more problems.`);
  }
  return failure('invalid_arguments', sentences.join(' '), {
    issues: listed,
    instructions: [
      'Look through the conversation history for the value, and call again with it. Ask the user only if it is not there. Never make one up.',
    ],
  });
}

export function budgetNeedsAgent(tool: string): Failure {
  return failure('forbidden', `${tool} has a budget, so only the agent may call it.`);
}

export function approversNeedAgent(tool: string): Failure {
  return failure(
    'forbidden',
    `This call of ${tool} needs the approval of staff, which only the agent can get.`,
  );
}

export function changedMeanwhile(): Failure {
  return failure('changed', 'What this call is about changed meanwhile, so nothing was done.', {
    retryable: true,
    instructions: ['Call it again if the user still wants it.'],
  });
}

export function checksTimedOut(tool: string): Failure {
  return failure('unavailable', `${tool} took too long over its checks, so nothing was done.`, {
    retryable: true,
  });
}

export function internalFault(reference: string, mayHaveActed: boolean): Failure {
  const doubt =
    'It may have taken effect before it failed. Do not say that it did not, and do not repeat it.';
  return failure('internal', `The tool failed. Log reference: ${reference}.`, {
    instructions: [
      ...(mayHaveActed ? [doubt] : []),
      'Tell the user that something went wrong, and give them the reference.',
    ],
  });
}

/** The model may believe that an argument it made up took effect. */
export function describeIgnored(repairs: Repair[]): string[] {
  const paths = repairs.filter(({ rule }) => rule === 'unknown-key').map(({ path }) => path);
  if (paths.length === 0) return [];
  const listed = paths.slice(0, MOST_LISTED).map((path) => path.slice(0, 100));
  return [`These are not parameters of this tool, and had no effect: ${listed.join(', ')}.`];
}
