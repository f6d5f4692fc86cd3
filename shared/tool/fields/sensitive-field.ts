import { AsyncLocalStorage } from 'node:async_hooks';
import type * as z from 'zod';
import { defineField, type FieldDefinition } from '../../coerce/schema/define-field.js';
import { outlineOf, type Schema } from '../../coerce/schema/outline.js';
import { holdsSecret } from '../../coerce/schema/secrets.js';
import type { SensitiveKind } from '../protocol/manifest.js';
import { findPlaceholders, writePlaceholder } from '../protocol/placeholders.js';
import type { GivenFiles } from '../protocol/protocol.js';

/** The sensitive values of one call. */
export interface Secrets {
  byPlaceholder: Record<string, string>;
  /** Those that a field has given to the handler. */
  revealed: Map<string, SensitiveKind>;
  /** For a tool that takes them. */
  files?: GivenFiles;
}

const current = new AsyncLocalStorage<Secrets>();

/** zod has no way to pass a value to a transform. */
export function withSecrets<Result>(secrets: Secrets, schema: Schema, parse: () => Result): Result {
  // Before Node 24, the first use of such a store slows every promise of the process.
  return secrets.files || holdsSecret(outlineOf(schema)) ? current.run(secrets, parse) : parse();
}

export function findGivenFile(label: string): GivenFiles[string] | undefined {
  return current.getStore()?.files?.[label];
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
      const secrets = current.getStore();
      const value = placeholder.test(text) ? secrets?.byPlaceholder[text] : text;
      if (value === undefined)
        return reject('it has expired or was used, so ask the user for it again');
      const output = field.parse(value, reject);
      secrets?.revealed.set(value.replace(/\D/g, ''), kind);
      return output;
    },
  });
}
