import { absorb, fail, type Fitter, keep, type Outcome } from './outcome.js';
import { type Plan, type PlanOf, planOf } from './plan.js';
import { type Keys, unknownKey } from './rules/keys.js';
import { isEqual } from './values.js';

const conflict = 'it was given more than once, with different values';

export function fitObject(plan: PlanOf<'object'>, keys: Keys, fitter: Fitter): Outcome {
  const value: Record<string, unknown> = {};
  const outcome: Outcome = { value, repairs: [...keys.repairs], problems: [] };

  for (const key of new Set([...plan.shape.keys(), ...keys.entries.keys()])) {
    const schema = key === '__proto__' ? undefined : (plan.shape.get(key) ?? plan.rest);
    if (!schema) {
      outcome.repairs.push({ path: [key], rule: unknownKey });
      continue;
    }
    const child = fitEntry(planOf(schema), keys.entries.get(key) ?? [], fitter);
    absorb(outcome, key, child);
    if (child.value !== undefined) value[key] = child.value;
  }
  return outcome;
}

/** Fits all that was given for one key, which is more than one value if it had two spellings. */
function fitEntry(plan: Plan, values: unknown[], { fit }: Fitter): Outcome {
  const outcomes = values.map((value) => fit(plan, value));
  const [first, ...others] = outcomes.filter(
    ({ value, problems }) => value !== undefined && (value !== null || problems.length === 0),
  );
  if (first) {
    const isAgreed = others.every((other) => isEqual(other.value, first.value));
    return isAgreed ? first : fail(plan, first.value, conflict);
  }
  const absent = fit(plan, undefined);
  if (!outcomes.some(({ value }) => value === null)) return absent;
  if (absent.problems.length > 0) return { ...fail(plan, null), value: undefined };
  return { ...keep(undefined), repairs: [{ path: [], rule: 'null-as-absent' }] };
}
