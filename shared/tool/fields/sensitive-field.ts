import type * as z from 'zod';
import { defineField, type FieldDefinition } from '../../coerce/define-field.js';
import type { SensitiveKind } from '../manifest.js';
import { findPlaceholders, writePlaceholder } from '../placeholders.js';

/** The sensitive values of one call. */
export interface Secrets {
  byPlaceholder: Record<string, string>;
  /** Those that a field has given to the handler. */
  revealed: Map<string, SensitiveKind>;
}

let current: Secrets | undefined;

/** zod has no way to pass a value to a transform. Parsing is synchronous, so this is safe. */
export function withSecrets<Result>(secrets: Secrets, parse: () => Result): Result {
  current = secrets;
  try {
    return parse();
  } finally {
    current = undefined;
  }
}

/**
 * A field that takes a placeholder in place of its value. The swap happens inside the field's own
 * check, so repairs, approvals and every other field only ever see the placeholder.
 */
export function sensitiveField<Output>(
  kind: SensitiveKind,
  field: Pick<FieldDefinition<Output>, 'description' | 'wants' | 'parse'> & {
    pattern: RegExp;
    /** The value's canonical text, or undefined when it has none. */
    readDigits(value: unknown): string | undefined;
  },
): z.ZodType<Output, string> {
  const placeholder = new RegExp(`^<${kind}_\\d+>$`);
  return defineField({
    description: field.description,
    wants: field.wants,
    example: writePlaceholder(kind, 1),
    pattern: `${placeholder.source}|${field.pattern.source}`,
    sensitive: kind,
    normalize(value) {
      const mentioned = typeof value === 'string' ? findPlaceholders(kind, value) : [];
      return mentioned.length === 1 ? mentioned[0] : field.readDigits(value);
    },
    parse(text, reject) {
      const value = placeholder.test(text) ? current?.byPlaceholder[text] : text;
      if (value === undefined)
        return reject('it has expired or was used, so ask the user for it again');
      const output = field.parse(value, reject);
      current?.revealed.set(value.replace(/\D/g, ''), kind);
      return output;
    },
  });
}
