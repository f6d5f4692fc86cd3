import * as z from 'zod';
import { takeAsText } from '../../../coerce/take-as-text.js';
import type { Issue } from '../../../result/envelope.js';
import { isBlank, isList } from '../../../values/json.js';
import type { HandlerContext } from '../../definition/tool-definition.js';
import { inputOf } from '../../invocation/read-arguments.js';
import { spellType } from '../../keys/record-type.js';
import { loadRelated } from '../define-relation.js';
import type { SaveToolDefinition, StoredValues } from './define-save-tool.js';
import { findResets } from './find-resets.js';
import type { SaveField } from './save-fields.js';
import { checkStored, isSame } from './stored-record.js';
import type { Change } from './summarize-save.js';

type Values = Record<string, unknown>;
type Definition = SaveToolDefinition<z.ZodObject, StoredValues<Values>>;

export interface SavePlan {
  current?: StoredValues<Values>;
  values: Values;
  changes: Change[];
  issues: Issue[];
}

/**
 * What a save would come to, with all its problems. `unread` are parameters that did not parse,
 * and of which nothing more is said. Gives nothing if the key's record is not there.
 */
export async function planSave(
  { definition, fields }: { definition: Definition; fields: SaveField[] },
  args: Values,
  context: HandlerContext,
  { unread = [], input = inputOf(args) }: { unread?: string[]; input?: Values } = {},
): Promise<SavePlan | undefined> {
  const { parameter } = spellType(definition.type);
  const id = args[parameter] as string | undefined;
  const loaded = id === undefined ? undefined : await definition.load(id, context);
  if (id !== undefined && !loaded) return undefined;
  const current = loaded ? checkStored(loaded) : undefined;
  // With a key that did not parse, it is not known what the record is to be.
  const isKnown = !unread.includes(parameter);
  const isNew = isKnown && !current;

  const clear = (args.clear ?? []) as string[];
  const values: Values = {};
  const issues: Issue[] = [];
  let isWhole = unread.length === 0;
  const read = fields.filter(({ name }) => !unread.includes(name));
  for (const field of read) {
    const { name: path } = field;
    // A default can sit too deep in a field's schema to be taken off.
    const isGiven = !isBlank(args[path]) && (isNew || input[path] !== undefined);
    if (isGiven && clear.includes(path)) {
      issues.push({ path, message: `"${path}" has a value and is in "clear" too. Choose one.` });
    }
    const stored = [current?.values[path]];
    issues.push(...(await findResets(takeAsText(field.schema), input[path], stored, path)));
    if (isGiven) values[path] = args[path];
    else if (clear.includes(path)) values[path] = field.empty;
    else if (!isNew) values[path] = current?.values[path];
    else if (!field.isNeeded) values[path] = field.initial();
    else {
      isWhole = false;
      issues.push({ path, message: `"${path}" is needed to create the record.` });
    }
  }

  const changed = read.filter(({ name }) => !isSame(current?.values[name], values[name]));
  const described = await describeChanges(changed, current?.values ?? {}, values, input, context);
  issues.push(...described.issues);
  if (isNew || (current && changed.length > 0)) {
    const refined = isWhole ? await checkRefinements(definition.fields, values) : [];
    const found = (await definition.validate?.({ id, values, current }, context)) ?? [];
    issues.push(...refined, ...found.filter(({ path }) => !unread.includes(path)));
  }
  return { current, values, changes: described.changes, issues };
}

async function describeChanges(
  fields: SaveField[],
  before: Values,
  after: Values,
  input: Values,
  context: HandlerContext,
): Promise<Pick<SavePlan, 'changes' | 'issues'>> {
  const relate = ({ relation }: SaveField, value: unknown): unknown[] =>
    relation && !isBlank(value) ? [value].flat().map((id) => relation(id as string)) : [];
  const related = (await loadRelated(
    fields.map((field) => [relate(field, before[field.name]), relate(field, after[field.name])]),
    context,
  )) as ({ Name: string } | null)[][][];

  const issues: Issue[] = [];
  const changes = fields.map(({ name, label, relation }, index): Change => {
    const [old = [], fresh = []] = related[index] ?? [];
    if (fresh.includes(null)) {
      issues.push({
        path: name,
        message: `"${name}" is the key of a record that is not there. Look it up again.`,
      });
    }
    const show = (value: unknown, records: typeof old): unknown => {
      if (!relation) return value;
      const names = records.map((record) => record?.Name);
      return isList(value) ? names : names[0];
    };
    return {
      label,
      before: show(before[name], old),
      after: show(after[name], fresh),
      given: input[name],
    };
  });
  return { changes, issues };
}

/** The values are parsed already, so only the object's own refinements are asked. */
async function checkRefinements(schema: z.ZodObject, values: Values): Promise<Issue[]> {
  const checks = (schema.def.checks ?? []) as z.core.$ZodCheck<unknown>[];
  const { error } = await z
    .unknown()
    .check(...checks)
    .safeParseAsync(values);
  return (error?.issues ?? []).map(({ path, message }) => ({ path: path.join('.'), message }));
}
