// A record's schema says what a whole record is. A save's parameters follow from it.
import * as z from 'zod';
import { listFields } from '../../../coerce/schema/list-fields.js';
import type { RelatedRecord } from '../../definition/related-record.js';
import { idKey } from '../../fields/id-key.js';
import { spellType } from '../../keys/record-type.js';

export type Relation = (id: string) => RelatedRecord | null;

export interface SaveField {
  name: string;
  label: string;
  /** Without its default, which an update must not apply. */
  schema: z.ZodType;
  /** A new record must be given it. */
  isNeeded: boolean;
  isClearable: boolean;
  /** What it holds once it is cleared. */
  empty: null | undefined;
  /** What a new record has when the field is left out. */
  initial(): unknown;
  relation?: Relation;
}

interface Source {
  name: string;
  type: string;
  listTool: string;
  fields: z.ZodObject;
  relations?: Partial<Record<string, Relation>>;
}

export function listSaveFields({ name: tool, type, fields, relations = {} }: Source): SaveField[] {
  const refuse = (why: string): Error => new Error(`Tool ${JSON.stringify(tool)}: ${why}`);
  if (!(fields instanceof z.ZodObject)) throw refuse('fields must be a z.object.');
  const shape = fields.shape as Record<string, z.ZodType>;
  const stray = Object.keys(relations).find((name) => !Object.hasOwn(shape, name));
  if (stray) throw refuse(`relations names ${stray}, which is not one of its fields.`);

  for (const { parameter, definition } of listFields(fields)) {
    if (definition.sensitive) throw refuse(`${parameter} is sensitive, so no summary may show it.`);
    if (definition.format !== 'id-key' || relations[parameter]) continue;
    throw refuse(
      `${parameter} holds a key. Give it a relation, so that a summary can name its record.`,
    );
  }
  return Object.entries(shape).map(([name, declared]) => {
    if (name === 'clear' || name === spellType(type).parameter) {
      throw refuse(`the parameter ${name} is added for you, so no field can have that name.`);
    }
    const field = { ...readField(name, declared), relation: relations[name] };
    const item = field.schema instanceof z.ZodArray ? field.schema.element : field.schema;
    if (field.relation && item instanceof z.ZodObject) {
      throw refuse(`${name} has a relation, so it must be a key or a list of keys.`);
    }
    return field;
  });
}

export function writeSaveParameters({ type, listTool }: Source, fields: SaveField[]): z.ZodObject {
  const { noun, parameter } = spellType(type);
  const clearable = fields.filter(({ isClearable }) => isClearable).map(({ name }) => name);
  const needed = fields.filter(({ isNeeded }) => isNeeded).map(({ name }) => name);
  const clear = z.array(z.enum(clearable)).optional().describe('Fields to empty.');
  const guide = [
    `Give ${parameter} to change a ${noun}, with only the fields that change. Leave it out to create one.`,
    needed.length > 0 && `A new ${noun} needs ${needed.join(', ')}.`,
  ];
  return z
    .object({
      [parameter]: idKey(type, { from: listTool }).optional(),
      ...Object.fromEntries(fields.map(({ name, schema }) => [name, schema.optional()])),
      ...(clearable.length > 0 && { clear }),
    })
    .describe(guide.filter(Boolean).join(' '));
}

function readField(name: string, declared: z.ZodType): SaveField {
  const { schema, wrappers } = unwrap(declared);
  const has = (...types: string[]): boolean => wrappers.some(({ def }) => types.includes(def.type));
  const hasDefault = has('default', 'prefault');
  const isOptional = has('optional') && !hasDefault;
  const empty = isOptional ? undefined : null;
  const metas = [...wrappers, schema].map((one) => one.meta());
  const description = metas.find((meta) => meta?.description)?.description;
  // A refinement that was written after `.optional()` or `.default()` sits on that wrapper.
  const checks = wrappers.flatMap(({ def }) => def.checks ?? []) as z.core.$ZodCheck<unknown>[];
  const checked = checks.length > 0 ? schema.check(...checks) : schema;
  return {
    name,
    label: metas.find((meta) => meta?.title)?.title ?? writeLabel(name),
    schema: description ? checked.describe(description) : checked,
    isNeeded: wrappers.length === 0,
    isClearable: isOptional || has('nullable'),
    empty,
    initial: () => (hasDefault ? declared.parse(undefined) : empty),
  };
}

function unwrap(declared: z.ZodType): { schema: z.ZodType; wrappers: z.ZodType[] } {
  const wrappers: z.ZodType[] = [];
  let schema = declared;
  while (
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodNullable ||
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault
  ) {
    wrappers.push(schema);
    schema = schema.unwrap() as z.ZodType;
  }
  return { schema, wrappers };
}

/** "Group type", for `groupTypeIdKey`. */
function writeLabel(name: string): string {
  const words = name
    .replace(/(?<=.)IdKey(?=s?$)/, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
