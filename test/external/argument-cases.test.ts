import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { coerceArgs } from '../../shared/index.js';
import { readLines } from './read-lines.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

interface Case {
  id: string;
  schema: JsonSchema;
  input: unknown;
  expect: { value?: unknown; reject?: string[] };
}

const cases = readLines<Case>('argument-cases.jsonl');

/** The schema as a person would write it. */
function write(schema: JsonSchema): z.ZodType {
  const written = writeType(schema);
  return 'default' in schema ? written.default(schema.default) : written;
}

function writeType(schema: JsonSchema): z.ZodType {
  if (schema.anyOf ?? schema.oneOf) return writeUnion(schema.anyOf ?? schema.oneOf ?? []);
  if (schema.const !== undefined) return z.literal(schema.const);
  if (schema.enum) {
    return schema.type === 'string' ? z.enum(schema.enum as string[]) : z.literal(schema.enum);
  }
  switch (schema.type) {
    case 'string':
      return schema.format === 'date' ? z.iso.date() : z.string().check(...listChecks(schema));
    case 'integer':
      return z.int().check(...listChecks(schema));
    case 'number':
      return z.number().check(...listChecks(schema));
    case 'boolean':
      return z.boolean();
    case 'array':
      return z.array(write(schema.items as JsonSchema)).check(...listChecks(schema));
    case 'object':
      return writeObject(schema);
    default:
      throw new Error(`No way to write ${JSON.stringify(schema)}`);
  }
}

function listChecks(schema: JsonSchema) {
  const limits = [
    [schema.minimum, z.gte],
    [schema.maximum, z.lte],
    [schema.exclusiveMinimum, z.gt],
    [schema.exclusiveMaximum, z.lt],
    [schema.minItems ?? schema.minLength, z.minLength],
    [schema.maxItems ?? schema.maxLength, z.maxLength],
  ] as [unknown, (limit: number) => unknown][];
  const checks = limits.flatMap(([limit, make]) => (typeof limit === 'number' ? make(limit) : []));
  if (schema.pattern) checks.push(z.regex(new RegExp(schema.pattern)));
  return checks as z.core.$ZodCheck<unknown>[];
}

function writeObject({ properties, required, additionalProperties }: JsonSchema) {
  if (!properties) return z.record(z.string(), write(additionalProperties as JsonSchema));
  const entries = Object.entries(properties as Record<string, JsonSchema>).map(([key, child]) => {
    const isOptional = !required?.includes(key) && !('default' in child);
    return [key, isOptional ? write(child).optional() : write(child)] as const;
  });
  return z.object(Object.fromEntries(entries));
}

function writeUnion(options: JsonSchema[]): z.ZodType {
  const others = options.filter(({ type }) => type !== 'null');
  if (others.length < options.length) return writeUnion(others).nullable();
  if (options.length === 1) return write(options[0] as JsonSchema);
  const tag = Object.keys(options[0]?.properties ?? {}).find((key) =>
    options.every(({ properties }) => (properties?.[key] as JsonSchema | undefined)?.const),
  );
  const written = options.map(write);
  return tag ? z.discriminatedUnion(tag, written as [z.ZodObject]) : z.union(written);
}

describe.each([
  ['z.fromJSONSchema', (schema: JsonSchema) => z.fromJSONSchema(schema)],
  ['z.object style', write],
])('%s', (_, build) => {
  test.each(cases)('$id', ({ schema, input, expect: { value, reject } }) => {
    const result = coerceArgs(build(schema), input);
    expect(
      result.ok
        ? { value: result.value }
        : { reject: result.issues.map(({ path }) => path).sort() },
    ).toStrictEqual(reject ? { reject: reject.toSorted() } : { value });
  });
});
