import type * as z from 'zod';
import { applyFallbacks } from './apply-fallbacks.js';
import type { Issue, Repair } from './coerce-args.js';
import { collectIssues } from './collect-issues.js';
import { createFitter } from './create-fitter.js';
import { isExact } from './is-exact.js';
import { type Outcome, withRepair } from './outcome.js';
import { type Plan, planOf } from './plan.js';
import { runSchema } from './run-schema.js';
import { holdsSecret } from './secrets.js';
import { isRecord, isTooDeep, maxDepth } from './values.js';
import { writePath } from './write-path.js';

export type RepairResult<Value = unknown> =
  { ok: true; value: Value; input: unknown; repairs: Repair[] } | { ok: false; issues: Issue[] };

export interface RepairOptions {
  /** Values for root parameters that are still absent once the input is repaired. */
  fallbacks?: Record<string, unknown>;
}

/** `coerceArgs`, which also gives `input`: the repaired input, before transforms and defaults. */
export function repairArgs<Schema extends z.core.$ZodType>(
  schema: Schema,
  input: unknown,
  options?: RepairOptions,
): RepairResult<z.output<Schema>> {
  try {
    const plan = planOf(schema);
    const fallbacks = options?.fallbacks;
    const result = passValid(plan, input, fallbacks) ?? repair(plan, input, fallbacks);
    return result as RepairResult<z.output<Schema>>;
  } catch {
    // What was thrown may quote a sensitive value, so it is not passed on.
    return refuse('The arguments could not be read.');
  }
}

function passValid(
  plan: Plan,
  input: unknown,
  fallbacks: RepairOptions['fallbacks'],
): RepairResult | undefined {
  if (!isExact(plan, input, 0)) return undefined;
  if (fallbacks && isRecord(input)) {
    if (Object.keys(fallbacks).some((key) => (input[key] ?? null) === null)) return undefined;
  }
  const { value, issues } = runSchema(plan.schema, input);
  return issues.length === 0 ? { ok: true, value, input, repairs: [] } : undefined;
}

function repair(plan: Plan, input: unknown, fallbacks: RepairOptions['fallbacks']): RepairResult {
  const tooDeep = `The arguments are nested more than ${maxDepth} levels deep.`;
  if (isTooDeep(input)) return refuse(tooDeep);

  const fitted = fitRoot(plan, input);
  const outcome = fallbacks ? applyFallbacks(plan, fitted, fallbacks) : fitted;
  // JSON in a string and dotted keys add levels that the input did not show.
  if (isTooDeep(outcome.value)) return refuse(tooDeep);

  const { value, issues } = runSchema(plan.schema, outcome.value);
  if (issues.length > 0 || outcome.problems.length > 0) {
    return { ok: false, issues: collectIssues(plan, outcome, issues) };
  }
  const isGuarded = holdsSecret(plan);
  const repairs = outcome.repairs.map(({ path, rule }) => ({
    path: writePath(path, isGuarded),
    rule,
  }));
  return { ok: true, value, input: outcome.value, repairs };
}

function fitRoot(plan: Plan, input: unknown): Outcome {
  const { fit } = createFitter();
  const outcome = fit(plan, input);
  const isEmpty = outcome.problems.length > 0 && isNothing(outcome.value);
  return isEmpty && plan.kind === 'object' ? withRepair('empty-arguments', fit(plan, {})) : outcome;
}

function isNothing(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return Array.isArray(value) ? value.length === 0 : value === null || value === undefined;
}

function refuse(message: string): RepairResult<never> {
  return { ok: false, issues: [{ path: '', message }] };
}
