import { readFieldDefinition } from './define-field.js';
import { listSchemas } from './list-schemas.js';
import { findChild, type Plan, planOf, type Schema } from './plan.js';

const holders = new WeakMap<Schema, boolean>();

/** True for a sensitive field, and for anything with one inside. */
export function holdsSecret({ schema }: Plan): boolean {
  let answer = holders.get(schema);
  if (answer === undefined) {
    answer = listSchemas(schema).some((inner) => !!readFieldDefinition(inner)?.sensitive);
    holders.set(schema, answer);
  }
  return answer;
}

/** Takes sensitive values out of a message that the schema's author wrote. */
export function hideSecrets(message: string, plan: Plan, value: unknown): string {
  if (!holdsSecret(plan)) return message;
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).reduce((text, [key, child]) => {
      const schema = plan.kind === 'union' ? undefined : findChild(plan, key);
      return hideSecrets(text, schema ? planOf(schema) : plan, child);
    }, message);
  }
  if (typeof value !== 'string' && typeof value !== 'number') return message;
  // Hiding every "3" would garble "3 or 4 digits", and tell which digit came.
  return String(value).length < 2 ? message : message.replaceAll(String(value), '[hidden]');
}
