import { findChild, outlineOf, type Schema } from '../../coerce/schema/outline.js';
import { holdsSecret } from '../../coerce/schema/secrets.js';
import { writePath } from '../../coerce/write-path.js';
import type { Issue } from '../../result/envelope.js';
import { isList, isRecord, maxDepth } from '../../values/json.js';

// With its brackets only, since `card_1` is as likely to be an id.
const PLACEHOLDER = /<(?:(?:CARD|CVV)_\d{1,9}|INVALID_CARD)>|(NUMBER_ENDING_\d{4})/i;

/**
 * Sensitive fields have swapped theirs by now, so any placeholder in `parsed` is in another field.
 * A transform can disguise one, so parameters with no sensitive field are also checked as they came.
 */
export function findStrayPlaceholders(
  parameters: Schema,
  { input, parsed }: Record<'input' | 'parsed', Record<string, unknown>>,
): Issue[] {
  const ordinary = Object.entries(input ?? {}).filter(([name]) => {
    const schema = findChild(outlineOf(parameters), name);
    return schema && !holdsSecret(outlineOf(schema));
  });
  const given = findPlaceholdersIn(Object.fromEntries(ordinary));
  return given.length > 0 ? given : findPlaceholdersIn(parsed);
}

function findPlaceholdersIn(root: unknown): Issue[] {
  const issues: Issue[] = [];
  // A transform may have built a value with cycles.
  const seen = new Set<unknown>();

  function visit(value: unknown, keys: string[]): void {
    if (typeof value === 'string') {
      const [placeholder, isSealed] = PLACEHOLDER.exec(value) ?? [];
      if (!placeholder) return;
      const path = writePath(keys, true);
      // The agent has opened each sealed number that it could.
      const message = isSealed
        ? `"${path}" has a placeholder that stands for no number. Copy it exactly, or get the number again.`
        : `"${path}" cannot take ${placeholder}, which stands for a hidden card number or code. Only a parameter that is meant for one can. If the user says that it is no card, ask them to send it again right after the word "ID".`;
      issues.push({ path, message });
    } else if ((isList(value) || isRecord(value)) && !seen.has(value) && keys.length <= maxDepth) {
      seen.add(value);
      for (const [key, child] of Object.entries(value)) {
        visit(key, [...keys, key]);
        visit(child, [...keys, key]);
      }
    }
  }
  visit(root, []);
  return issues;
}
