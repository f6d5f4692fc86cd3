import type { FunctionDeclaration } from '@google/genai';
import type { JsonSchema } from '../../../tool/manifest/schema-references.js';
import type { ToolManifest } from '../../../tool/protocol/manifest.js';
import { adaptKeys } from './adapt-keys.js';
import { adaptKeywords } from './adapt-keywords.js';
import { adaptReferences } from './adapt-references.js';
import { mapChildren } from './map-children.js';

const declarations = new WeakMap<ToolManifest, FunctionDeclaration>();

/** Says what a tool takes within Gemini's contract. The tool still checks its full schema. */
export function declareTool(manifest: ToolManifest): FunctionDeclaration {
  let declaration = declarations.get(manifest);
  if (!declaration) {
    const { name, description, parameters } = manifest;
    const parametersJsonSchema = adaptSchema(adaptReferences(parameters));
    declarations.set(manifest, (declaration = { name, description, parametersJsonSchema }));
  }
  return declaration;
}

function adaptSchema(schema: JsonSchema): JsonSchema {
  return mapChildren(adaptKeywords(adaptKeys(mergeAllOf(schema))), adaptSchema);
}

function mergeAllOf({ allOf = [], ...own }: JsonSchema): JsonSchema {
  return allOf.map(mergeAllOf).reduce(
    (merged, part) => ({
      ...part,
      ...merged,
      ...(part.properties && { properties: { ...merged.properties, ...part.properties } }),
      ...(part.required && {
        required: [...new Set([...(merged.required ?? []), ...part.required])],
      }),
      // Nothing may stand beside a reference.
      ...(part.$ref && { $ref: undefined, anyOf: merged.anyOf ?? [{ $ref: part.$ref }] }),
    }),
    own,
  );
}
