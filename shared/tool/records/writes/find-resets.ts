import * as z from 'zod';
import { findChild, outlineOf, type Schema } from '../../../coerce/schema/outline.js';
import type { Issue } from '../../../result/envelope.js';
import { isBlank, isList, isRecord, shorten } from '../../../values/json.js';
import { writeJson } from '../../../values/write-json.js';
import { isSame } from './stored-record.js';

const LONGEST_QUOTE = 200;

/**
 * The keys left out of `input`, at any depth, whose defaults would replace something stored.
 * `stored` has all that `input` may stand for, since nothing says which item of a list is which.
 */
export async function findResets(
  schema: Schema,
  input: unknown,
  stored: unknown[],
  path: string,
): Promise<Issue[]> {
  const held = stored.filter((value) => !isBlank(value));
  if (held.length === 0 || !(isRecord(input) || isList(input))) return [];
  const outline = outlineOf(schema);
  if (outline.kind === 'union') {
    for (const option of outline.options) {
      const { success } = await z.safeParseAsync(option, input);
      if (success) return findResets(option, input, held, path);
    }
    return [];
  }

  const issues: Issue[] = [];
  const declared = outline.kind === 'object' ? [...outline.shape.keys()] : [];
  for (const key of new Set([...declared, ...Object.keys(input)])) {
    const child = findChild(outline, key);
    if (!child) continue;
    const at = `${path}.${key}`;
    const given = (input as Record<string, unknown>)[key];
    const before = isList(input)
      ? held.flat()
      : held.map((value) => (isRecord(value) ? value[key] : undefined));
    if (given !== undefined) {
      // A transform may have moved what was stored, and then any of it may be lost.
      const isMoved = held.some((value) => isList(value) !== isList(input));
      issues.push(...(await findResets(child, given, isMoved ? held : before, at)));
      continue;
    }
    const { data: filled } = await z.safeParseAsync(child, undefined);
    if (filled === undefined || before.every((value) => isSame(value, filled))) continue;
    const now = shorten(writeJson(held.length === 1 ? held[0] : held), LONGEST_QUOTE);
    const message = `"${at}" is needed, since a default is only for a new record. Stored now: ${now}`;
    issues.push({ path: at, message });
  }
  return issues;
}
