import * as z from 'zod';
import { listSchemas } from './list-schemas.js';
import type { Schema } from './plan.js';
import { steerUnions } from './steer-unions.js';

/** Stands for zod's own wording, so that a message from the schema's author can be told from it. */
export const stockMessage = '\0';

export interface Run {
  value: unknown;
  issues: z.core.$ZodIssue[];
}

const error = (): string => stockMessage;
const promising = new WeakMap<Schema, boolean>();

/** `safeParse` that survives a check which throws or is asynchronous. */
export function runSchema(schema: Schema, input: unknown): Run {
  // With `async: false` zod runs its compiled parser, but abandons any promise that it meets, and
  // that promise's rejection would end the process. Left unset, the promise comes back to us.
  const context = { error, async: mayPromise(schema) ? undefined : false };
  try {
    const result = steerUnions(schema)._zod.run({ value: input, issues: [] }, context);
    if (result instanceof Promise) {
      result.catch(() => undefined);
      return failRun('the schema has an asynchronous check, which is not supported');
    }
    const issues = result.issues.map((raw) => z.core.util.finalizeIssue(raw, context, z.config()));
    return { value: result.value, issues };
  } catch {
    // What was thrown may quote a sensitive value, so it is not passed on.
    return failRun('a check in the schema threw an error or is asynchronous');
  }
}

export function accepts(schema: Schema, input: unknown): boolean {
  return runSchema(schema, input).issues.length === 0;
}

function failRun(message: string): Run {
  return { value: undefined, issues: [{ code: 'custom', path: [], message }] };
}

function mayPromise(schema: Schema): boolean {
  let answer = promising.get(schema);
  if (answer === undefined) {
    const parts = listSchemas(schema).flatMap((inner) => [inner, ...(inner._zod.def.checks ?? [])]);
    promising.set(schema, (answer = parts.some((part) => mayBeAsync(part._zod.def))));
  }
  return answer;
}

/** Any function of the author's may return a promise, whether or not it is marked `async`. */
function mayBeAsync(def: object): boolean {
  return 'fn' in def || 'transform' in def || ('check' in def && def.check === 'custom');
}
