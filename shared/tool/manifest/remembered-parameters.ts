import type * as z from 'zod';
import type { DeclaredParameter, ToolManifest } from '../protocol/manifest.js';

type Schema = z.core.JSONSchema.JSONSchema;

/** Makes a parameter optional for the model, and says why. Gives what it was before. */
export function markRemembered(schema: Schema, parameter: string): DeclaredParameter {
  const { properties = {}, required = [] } = schema;
  const property = properties[parameter];
  if (typeof property !== 'object') {
    const known = Object.keys(properties).join(', ');
    throw new Error(`remember names ${parameter}, which is not one of its parameters (${known}).`);
  }
  const { description } = property;
  const isRequired = required.includes(parameter);
  const note = isRequired ? 'Leave out if already known.' : 'Remembered once given.';
  properties[parameter] = { ...property, description: `${description ?? ''} ${note}`.trim() };
  schema.required = required.filter((name) => name !== parameter);
  return { ...(description && { description }), required: isRequired };
}

/** A tool's parameters for a caller that keeps no state. */
export function withoutMemory({ parameters, asDeclared = {} }: ToolManifest): Schema {
  const schema = structuredClone(parameters) as Schema;
  for (const [parameter, { description, required }] of Object.entries(asDeclared)) {
    const property = schema.properties?.[parameter];
    if (typeof property === 'object') property.description = description;
    if (required) schema.required = [...(schema.required ?? []), parameter];
  }
  return schema;
}
