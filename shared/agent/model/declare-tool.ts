import type { FunctionDeclaration } from '@google/genai';
import type * as z from 'zod';
import type { ToolManifest } from '../../tool/manifest.js';

type Schema = z.core.JSONSchema.JSONSchema;

// Those on Google's list, and five that recorded requests show to be accepted.
const PLAIN_KEYWORDS = new Set([
  ...['type', 'format', 'title', 'description', 'enum', 'required', 'minItems', 'maxItems'],
  ...['minimum', 'maximum', '$id', '$ref', '$anchor'],
  ...['default', 'pattern', 'minLength', 'maxLength', 'uniqueItems'],
]);
const ONE_SCHEMA = ['items', 'additionalProperties'];
const LIST_OF_SCHEMAS = ['prefixItems', 'anyOf', 'oneOf'];
const MAP_OF_SCHEMAS = ['properties', '$defs'];
// A model knows these by name, and zod's pattern for one costs up to 200 tokens a request.
const WELL_KNOWN_FORMATS = ['date', 'date-time', 'time', 'duration', 'email', 'uuid', 'uri'];

export function declareTool({ name, description, parameters }: ToolManifest): FunctionDeclaration {
  return { name, description, parametersJsonSchema: adaptSchema(parameters) };
}

/** Keeps the keywords that Gemini takes. The tool still checks the full schema. */
function adaptSchema(given: Schema | boolean): Schema {
  if (typeof given === 'boolean') return {};
  const adapted: Schema = {};
  for (const [keyword, value] of Object.entries(rewriteKeywords(mergeAllOf(given)))) {
    if (value === undefined || (keyword === 'items' && value === false)) continue;
    if (PLAIN_KEYWORDS.has(keyword) || (keyword === 'additionalProperties' && value === false)) {
      adapted[keyword] = value;
    } else if (ONE_SCHEMA.includes(keyword)) {
      adapted[keyword] = adaptSchema(value as Schema);
    } else if (LIST_OF_SCHEMAS.includes(keyword)) {
      adapted[keyword] = (value as Schema[]).map(adaptSchema);
    } else if (MAP_OF_SCHEMAS.includes(keyword)) {
      const members = Object.entries(value as Record<string, Schema>);
      adapted[keyword] = Object.fromEntries(members.map(([key, one]) => [key, adaptSchema(one)]));
    }
  }
  return adapted;
}

/** Says with other keywords, or in words, what Gemini has no keyword for. */
function rewriteKeywords(schema: Schema): Schema {
  const { exclusiveMinimum: above, exclusiveMaximum: below, multipleOf, examples } = schema;
  const sentences = [
    schema.description,
    typeof above === 'number' && `More than ${above}.`,
    typeof below === 'number' && `Less than ${below}.`,
    multipleOf !== undefined && `A multiple of ${multipleOf}.`,
    examples?.[0] !== undefined && `Example: ${spell(examples[0])}`,
  ];
  return {
    ...schema,
    description: sentences.filter(Boolean).join(' ') || undefined,
    ...(schema.const !== undefined && { enum: [schema.const] }),
    ...(schema.minimum === Number.MIN_SAFE_INTEGER && { minimum: undefined }),
    ...(schema.maximum === Number.MAX_SAFE_INTEGER && { maximum: undefined }),
    ...(WELL_KNOWN_FORMATS.includes(schema.format ?? '') && { pattern: undefined }),
  };
}

function mergeAllOf({ allOf = [], ...own }: Schema): Schema {
  return allOf.map(mergeAllOf).reduce(
    (merged, part) => ({
      ...part,
      ...merged,
      ...(part.properties && { properties: { ...merged.properties, ...part.properties } }),
      ...(part.required && {
        required: [...new Set([...(merged.required ?? []), ...part.required])],
      }),
    }),
    own,
  );
}

function spell(example: unknown): string {
  return typeof example === 'string' ? example : JSON.stringify(example);
}
