import { createHash } from 'node:crypto';
import * as z from 'zod';
import { repairArgs } from '../../../coerce/repair-args.js';
import { takeAsText } from '../../../coerce/take-as-text.js';
import { success, type Issue, type Outcome } from '../../../result/envelope.js';
import { isBlank, isEqual, isRecord } from '../../../values/json.js';
import { fillIn } from '../../../values/locale.js';
import { StalePlanError } from '../../answers/run-tool.js';
import { createTool } from '../../define-tool.js';
import type { AnyDefinition, Awaitable, HandlerContext } from '../../definition/tool-definition.js';
import type { Tool } from '../../definition/tool.js';
import { toIdKey, type RecordId } from '../../keys/id-keys.js';
import { spellType } from '../../keys/record-type.js';
import type { ToolRequest } from '../../protocol/protocol.js';
import { invalidArguments } from '../../protocol/refusals.js';
import { notFound } from '../not-found.js';
import type { RecordOptions } from '../record-tool.js';
import { planSave, type SavePlan } from './plan-save.js';
import { chooseRecordPhrases } from './record-phrases.js';
import { listSaveFields, writeSaveParameters, type Relation } from './save-fields.js';
import { attemptWrite, planWrite, type StoredRecord, type WriteAnswer } from './stored-record.js';
import { quoteName, summarizeSave } from './summarize-save.js';

export interface StoredValues<Values> extends StoredRecord {
  /** As `fields` gives them to `save`, so a key's field holds an id. */
  values: Values;
}

/** A record as it is to be. Without `current`, it is new. */
interface Draft<Values, Loaded> {
  values: Values;
  current: Loaded | undefined;
}

export interface SaveToolDefinition<
  Fields extends z.ZodObject,
  Loaded extends StoredValues<z.output<Fields>>,
  Name extends string = string,
> extends RecordOptions<Name> {
  /** The List tool to which a miss sends the model. */
  listTool: string;
  /** A whole record. What is optional or nullable here can be cleared, and a default is for a new record. */
  fields: Fields;
  /** For each field that holds a key, so that the summary can name its record. */
  relations?: { [Key in keyof Fields['shape']]?: Relation };
  /** Gives nothing for a record that is not there, and for one that this user may not change. */
  load(id: string, context: HandlerContext): Awaitable<Loaded | null | undefined>;
  /**
   * Problems that take a lookup to find. They are answered together with all others, so a field
   * that is missing or did not parse is absent from `values`.
   */
  validate?(
    draft: Draft<Partial<z.output<Fields>>, Loaded> & { id?: string },
    context: HandlerContext,
  ): Awaitable<Issue[]>;
  /**
   * Changes the record only at `current.version`, and creates it only if its `id` is new. Otherwise
   * it gives `false` or 0, or throws `ConflictError`. A new record's `id` is a UUID that is the same on
   * every attempt. To have it known by another, give `{ id }`.
   */
  save(
    draft: Draft<z.output<Fields>, Loaded> & { id: string },
    context: HandlerContext,
  ): Awaitable<WriteAnswer>;
}

const OWN_OPTIONS = [
  'type',
  'listTool',
  'fields',
  'relations',
  'load',
  'validate',
  'save',
  'findMoreIssues',
  'findFirstAttempt',
];

/**
 * A tool that creates a record, or with a key changes one, once the person has approved each change.
 *
 * @example
 * export default defineSaveTool({
 *   name: 'saveNote',
 *   description: 'Creates a note, or changes one.',
 *   type: 'Note',
 *   listTool: 'listNotes',
 *   fields: z.object({ title: z.string(), text: z.string().optional() }),
 *   load: (id, { userId }) => findNote(id, userId),
 *   save: ({ id, values, current }) => writeNote(id, values, current?.version),
 * });
 */
export function defineSaveTool<
  Fields extends z.ZodObject,
  Loaded extends StoredValues<z.output<Fields>>,
  Name extends string = string,
>(
  typed: SaveToolDefinition<Fields, Loaded, Name>,
): Tool<Partial<z.input<Fields>>, { IdKey: string; Saved: string[] }, Name> {
  const definition = typed as Parameters<typeof planSave>[0]['definition'];
  const { noun, parameter } = spellType(definition.type);
  const fields = listSaveFields(definition);
  const parameters = writeSaveParameters(definition, fields);
  const newId = (context: HandlerContext): string => deriveUuid(definition.name, context);
  const wasCreated = async (context: HandlerContext): Promise<boolean> =>
    Boolean(await definition.load(newId(context), context));

  function report(id: RecordId, { current, changes }: SavePlan, context: HandlerContext): Outcome {
    const result = {
      IdKey: toIdKey(definition.type, id),
      Saved: changes.map(({ label }) => label),
    };
    if (current && changes.length === 0) {
      return success(result, { instructions: [`The ${noun} has these values already.`] });
    }
    const { recordChanged, recordCreated } = chooseRecordPhrases(context);
    const receipt = current
      ? fillIn(recordChanged, { noun, name: quoteName(current.name) })
      : fillIn(recordCreated, { noun });
    return success(result, { receipt });
  }

  const behaviour: Omit<AnyDefinition, 'name' | 'description'> = {
    parameters,
    // A write is conditional on the version, or on an id that every attempt shares.
    idempotent: true,
    async findMoreIssues(args, issues, context) {
      const paths = issues.map(({ path }) => path.split(/[.[]/)[0]);
      const unread = Object.keys(parameters.shape).filter((name) => paths.includes(name));
      const others = Object.entries(parameters.shape).filter(([name]) => !unread.includes(name));
      const rest = z.object(Object.fromEntries(others));
      const read = await repairArgs(takeAsText(rest), args);
      if (!read.ok || !isRecord(read.value)) return [];
      const partial = { unread, input: read.input as typeof read.value };
      return (await planSave({ definition, fields }, read.value, context, partial))?.issues ?? [];
    },
    async confirm(args, context) {
      const plan = await planSave({ definition, fields }, args, context);
      if (!plan) return notFound(definition);
      const { current, changes, issues } = plan;
      if (issues.length > 0) return invalidArguments(issues);
      if (current && changes.length === 0) return false;
      return {
        summary: summarizeSave(noun, current?.name, changes, context),
        version: current?.version,
        plan: planWrite(current),
      };
    },
    async run(args, context) {
      const plan = await planSave({ definition, fields }, args, context);
      if (!plan) throw new StalePlanError();
      const { current, values, changes } = plan;
      const id = (args[parameter] as string | undefined) ?? newId(context);
      if (current && changes.length === 0) return report(id, plan, context);
      if (!isEqual(planWrite(current), context.plan) || plan.issues.length > 0)
        throw new StalePlanError();
      const answer = await attemptWrite(() => definition.save({ id, values, current }, context));
      // A creation can also fail on another condition than its id, such as a unique name.
      if (answer === false && (current || !(await wasCreated(context)))) throw new StalePlanError();
      return report((!current && isRecord(answer) && answer.id) || id, plan, context);
    },
    async findFirstAttempt(args, context) {
      const plan = await planSave({ definition, fields }, args, context);
      const isSaved = plan?.current ? plan.changes.length === 0 : await wasCreated(context);
      const id = (args[parameter] as string | undefined) ?? newId(context);
      return plan && isSaved ? report(id, plan, context) : undefined;
    },
  };
  const tool = createTool({ ...definition, ...behaviour }, OWN_OPTIONS);
  return Object.freeze<Tool>({
    ...tool,
    answer: (route, request, scope) => tool.answer(route, dropBlanks(request), scope),
  });
}

/**
 * Models fill fields that they do not mean to change with null or with empty text. A field's schema
 * must not see those, since it could refuse them or turn them into a value.
 */
function dropBlanks(request: ToolRequest): ToolRequest {
  if (!isRecord(request.args)) return request;
  const filled = Object.entries(request.args).filter(([, value]) => !isBlank(value));
  return { ...request, args: Object.fromEntries(filled) };
}

/** Of version 8, which is for ids that are made from a hash of one's own. */
function deriveUuid(tool: string, { userId, idempotencyKey }: HandlerContext): string {
  const hex = createHash('sha256')
    .update(JSON.stringify([tool, userId, idempotencyKey]))
    .digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
