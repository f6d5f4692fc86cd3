import * as z from 'zod';
import { listSchemas } from './list-schemas.js';
import type { Schema } from './plan.js';

type Payload = z.core.ParsePayload;

const steered = new WeakMap<Schema, Schema>();
const copies = new WeakMap<Schema, Schema>();

/**
 * Left alone, a zod union takes the first option that passes, even by stripping keys that a later
 * one declares, and nested unions take exponential time. This gives a copy with neither fault. It
 * is for input whose unknown keys are already gone.
 */
export function steerUnions(schema: Schema): Schema {
  let result = steered.get(schema);
  if (!result) {
    result = listSchemas(schema).some(isPlainUnion) ? copy(schema) : schema;
    steered.set(schema, result);
  }
  return result;
}

function isPlainUnion({ _zod: { def } }: Schema): boolean {
  return def.type === 'union' && !('discriminator' in def);
}

function copy(schema: Schema): Schema {
  let result = copies.get(schema);
  if (!result) {
    const parts = copyParts(schema);
    const { clone, mergeDefs } = z.core.util;
    result = parts
      ? clone(schema, mergeDefs(schema._zod.def, parts) as z.core.$ZodTypeDef)
      : schema;
    if (isPlainUnion(schema)) rememberRuns(result);
    copies.set(schema, result);
  }
  return result;
}

function copyParts(schema: Schema): object | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'object':
      return { shape: copyShape(def.shape), catchall: copy(def.catchall ?? z.never()) };
    case 'array':
      return { element: copy(def.element) };
    case 'tuple':
      return { items: def.items.map(copy), rest: def.rest && copy(def.rest) };
    case 'record':
      return { valueType: copy(def.valueType) };
    case 'union':
      return { options: def.options.map(copy) };
    case 'pipe':
      return { in: copy(def.in) };
    case 'lazy': {
      const { innerType } = (schema as z.core.$ZodLazy)._zod;
      // zod keeps the resolved schema on the definition, where the copy would inherit it.
      return { getter: () => copy(innerType), _cachedInner: undefined };
    }
    default:
      return 'innerType' in def ? { innerType: copy(def.innerType) } : undefined;
  }
}

/** With getters, since a shape may hold the object that it belongs to. */
function copyShape(shape: z.core.$ZodShape): object {
  const copied = {};
  for (const [key, child] of Object.entries(shape)) {
    Object.defineProperty(copied, key, { enumerable: true, get: () => copy(child) });
  }
  return copied;
}

function rememberRuns({ _zod: union }: Schema): void {
  const run = union.run.bind(union);
  const parses = new WeakMap<object, Map<unknown, Payload>>();
  union.run = (payload, context) => {
    const input: unknown = payload.value;
    if (typeof input !== 'object' || payload.issues.length > 0) return run(payload, context);
    const known = parses.get(context) ?? new Map<unknown, Payload>();
    parses.set(context, known);
    const result = known.get(input) ?? run(payload, context);
    if (result instanceof Promise) return result;
    known.set(input, result);
    // Parents prefix an issue's path in place.
    const issues = result.issues.map((issue) => ({ ...issue, path: [...(issue.path ?? [])] }));
    return { ...result, issues };
  };
}
