import { isDeepStrictEqual } from 'node:util';
import { repairArgs } from '../../coerce/repair-args.js';
import { takeAsText } from '../../coerce/take-as-text.js';
import type { Failure } from '../../result/envelope.js';
import { withSecrets } from '../fields/sensitive-field.js';
import { invalidArguments } from '../protocol/refusals.js';
import { hideSecrets } from './hide-secrets.js';
import type { Invocation } from './invocation.js';
import { findStrayPlaceholders } from './stray-placeholders.js';

export interface Arguments {
  /** What the handler gets. */
  parsed: Record<string, unknown>;
  /** The same before transforms and defaults, so with placeholders. */
  input: Record<string, unknown>;
  /** Whether `input` is free of sensitive values, and so may leave the tool. */
  shareable: boolean;
}

const inputs = new WeakMap<object, Arguments['input']>();

/** What a handler's arguments were before transforms and defaults. */
export function inputOf(parsed: Arguments['parsed']): Arguments['input'] {
  return inputs.get(parsed) ?? parsed;
}

/** Repairs and parses a call's arguments, and notes the repairs. */
export async function readArguments(invocation: Invocation): Promise<Arguments | Failure> {
  const { tool, request, context, notes, secrets } = invocation;
  // A key that a model added may be half of the instruction, such as the amount of a refund.
  const where = tool.readOnly ? 'in-strict-objects' : 'everywhere';
  const repaired = await withSecrets(secrets, tool.parameters, () =>
    repairArgs(takeAsText(tool.parameters), request.args, {
      fallbacks: context.state,
      refuseUnknownKeys: request.context?.manifest ? where : undefined,
    }),
  );
  if (!repaired.ok) {
    if (repaired.thrown instanceof Error) {
      // Its message may quote a sensitive value that no field had recognized yet.
      const frames = repaired.thrown.stack?.split('\n').filter((line) => /^ +at /.test(line));
      context.log.warn('A check in the schema threw', { name: repaired.thrown.name, frames });
    }
    const more = await tool.findMoreIssues?.(request.args, repaired.issues, context);
    return invalidArguments([...repaired.issues, ...(more ?? [])]);
  }
  const parsed = repaired.value as Arguments['parsed'];
  const input = repaired.input as Arguments['input'];
  const stray = findStrayPlaceholders(tool.parameters, { input, parsed });
  if (stray.length > 0) return invalidArguments(stray);

  const completed = (await tool.completeArguments?.(parsed, context)) ?? { args: parsed };
  if ('error' in completed) return completed;

  // A root's transform may give anything.
  inputs.set(Object(completed.args) as object, input);
  const shareable = isDeepStrictEqual(hideSecrets(input, secrets), input);
  notes.repairs = repaired.repairs;
  if (shareable && repaired.repairs.length > 0) notes.repairedArgs = input;
  return { parsed: completed.args, input, shareable };
}
