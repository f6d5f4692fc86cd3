import * as z from 'zod';
import * as agent from '../../shared/api/agent-api.js';
import * as requests from '../../shared/api/requests.js';
import * as staff from '../../shared/api/staff-api.js';
import { decision, display, envelope } from '../../shared/api/parts.js';
import { toolSchemas } from './tool-schemas.js';

export const SCHEMAS = '#/components/schemas/';

const { auditQuery, LONGEST_MESSAGE, ...bodies } = requests;
const NAMED = {
  envelope,
  display,
  ruleDecision: decision,
  ...agent,
  ...staff,
  ...bodies,
  ...toolSchemas,
};

/** Each goes by the name of its export. Any other schema is written where it is used. */
const COMPONENTS = Object.fromEntries(
  Object.entries(NAMED).map(([name, schema]) => [
    name.replace(/^./, (first) => first.toUpperCase()),
    schema,
  ]),
);

export type Name = Capitalize<keyof typeof NAMED>;
export type Json = Record<string, unknown>;

export const ref = (name: Name): Json => ({ $ref: SCHEMAS + name });

export function describeSchema(schema: z.ZodType): Json {
  const name = (Object.keys(COMPONENTS) as Name[]).find((each) => COMPONENTS[each] === schema);
  return name ? ref(name) : (describeComponents({ unnamed: schema }).unnamed as Json);
}

export function describeComponents(more: Record<string, z.ZodType> = {}): Json {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries({ ...COMPONENTS, ...more }))
    registry.add(schema, { id });
  // As input, an object is open, so a later release may add to it.
  const generated = z.toJSONSchema(registry, { io: 'input', uri: (id) => SCHEMAS + id }).schemas;
  return Object.fromEntries(
    Object.entries(generated).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}
