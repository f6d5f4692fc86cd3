import { isList, isRecord } from '../../values/json.js';
import { isMoney } from '../fields/format-money.js';
import { guardedValueSchema, type GuardedValue } from '../protocol/guarded-value.js';
import type { ToolManifest } from '../protocol/manifest.js';

const DATE_OR_TIME = /^\d{4}-\d\d-\d\d|^\d\d:\d\d/;

/** One value at the three stages of a call. */
interface Stages {
  written?: unknown;
  input: unknown;
  parsed?: unknown;
}

/** They are read before defaults and transforms, since those are the developer's and not the model's. */
export function listGuardedValues(
  { from = {}, parameters }: ToolManifest,
  stages: Stages,
): GuardedValue[] {
  const declared = new Set(listDeclaredKeys(parameters));
  return Object.entries(from).flatMap(([path, sources]) =>
    listAt(path.split('.'), stages, declared).map((found) => ({ path, sources, ...found })),
  );
}

/** Every text and number at these keys or below them, through lists. A key that is not declared is one too. */
export function listAt(
  keys: string[],
  stages: Stages,
  declared = new Set<string>(),
): Omit<GuardedValue, 'path' | 'sources'>[] {
  const { written, input, parsed } = stages;
  if (isList(input)) {
    return input.flatMap((_, index) => listAt(keys, descend(stages, index), declared));
  }
  if (isRecord(input)) {
    const names = Object.keys(input).filter((key) => keys.length === 0 || key === keys[0]);
    const chosen = keys.length === 0 ? names.filter((key) => !declared.has(key)) : [];
    return [
      ...chosen.map((value) => ({ value })),
      ...names.flatMap((key) => listAt(keys.slice(1), descend(stages, key), declared)),
    ];
  }
  const { data: value } = guardedValueSchema.shape.value.safeParse(input);
  if (value === undefined || keys.length > 0) return [];
  const isRespelt = typeof written === 'string' && DATE_OR_TIME.test(String(value));
  return [
    { value, ...(isMoney(parsed) && { currency: parsed.currency }), ...(isRespelt && { written }) },
  ];
}

/** A stage counts only while it has the input's shape, so that no value is paired with another's. */
function descend({ written, input, parsed }: Stages, key: string | number): Stages {
  function child(parent: unknown): unknown {
    const isAlike = isList(input)
      ? isList(parent) && parent.length === input.length
      : isRecord(parent);
    return isAlike ? (parent as Record<string, unknown>)[key] : undefined;
  }
  return { written: child(written), input: child(input), parsed: child(parsed) };
}

function listDeclaredKeys(schema: unknown): string[] {
  if (!isRecord(schema) && !isList(schema)) return [];
  const own = isRecord(schema) && isRecord(schema.properties) ? Object.keys(schema.properties) : [];
  return [...own, ...Object.values(schema).flatMap(listDeclaredKeys)];
}
