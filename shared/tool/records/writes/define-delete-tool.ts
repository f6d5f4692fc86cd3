import * as z from 'zod';
import { failure, success, type Failure } from '../../../result/envelope.js';
import { isEqual, shorten } from '../../../values/json.js';
import { fillIn } from '../../../values/locale.js';
import { StalePlanError } from '../../answers/run-tool.js';
import { createTool } from '../../define-tool.js';
import type { AnyDefinition, Awaitable, HandlerContext } from '../../definition/tool-definition.js';
import type { Tool } from '../../definition/tool.js';
import { keyField } from '../../fields/id-key.js';
import { spellType } from '../../keys/record-type.js';
import { notFound } from '../not-found.js';
import type { RecordOptions } from '../record-tool.js';
import { chooseRecordPhrases } from './record-phrases.js';
import {
  attemptWrite,
  checkStored,
  planWrite,
  type StoredRecord,
  type WriteAnswer,
} from './stored-record.js';
import { quoteName } from './summarize-save.js';

const MOST_DEPENDENTS = 20;

export interface DeleteToolDefinition<
  Loaded extends StoredRecord,
  Name extends string = string,
> extends RecordOptions<Name> {
  /** The List tool to which a miss sends the model. */
  listTool: string;
  /** Gives nothing for a record that is not there, and for one that this user may not delete. */
  load(id: string, context: HandlerContext): Awaitable<Loaded | null | undefined>;
  /** What still needs the record, such as `['3 open orders']`. With any, it is not deleted. */
  dependents?(
    target: { id: string; current: Loaded },
    context: HandlerContext,
  ): Awaitable<string[]>;
  /** Deletes it only at `current.version`. Otherwise it gives `false` or 0, or throws `ConflictError`. */
  delete(target: { id: string; current: Loaded }, context: HandlerContext): Awaitable<WriteAnswer>;
}

/**
 * A tool that deletes one record by its key, once the person has approved.
 *
 * @example
 * export default defineDeleteTool({
 *   name: 'deleteNote',
 *   description: 'Deletes a note.',
 *   type: 'Note',
 *   listTool: 'listNotes',
 *   load: (id, { userId }) => findNote(id, userId),
 *   delete: ({ id, current }) => removeNote(id, current.version),
 * });
 */
export function defineDeleteTool<Loaded extends StoredRecord, Name extends string = string>(
  definition: DeleteToolDefinition<Loaded, Name>,
): Tool<Record<string, string>, { Deleted: true }, Name> {
  const { type, listTool } = definition;
  const { noun, parameter } = spellType(type);

  const behaviour: Omit<AnyDefinition, 'name' | 'description'> = {
    idempotent: true,
    parameters: z.object({ [parameter]: keyField(type, { from: listTool }, () => null) }),
    async confirm(args, context) {
      const id = args[parameter] as string | null;
      if (id === null) return notFound(definition);
      const loaded = await definition.load(id, context);
      if (!loaded) return notFound(definition);
      const target = { id, current: checkStored(loaded) };
      const dependents = (await definition.dependents?.(target, context)) ?? [];
      if (dependents.length > 0) return inUse(noun, dependents);
      const { deleteRecord } = chooseRecordPhrases(context);
      return {
        summary: fillIn(deleteRecord, { noun, name: quoteName(loaded.name) }),
        version: loaded.version,
        plan: planWrite(loaded),
      };
    },
    async run(args, context) {
      const id = args[parameter] as string;
      const current = await definition.load(id, context);
      if (!current || !isEqual(planWrite(current), context.plan)) throw new StalePlanError();
      const target = { id, current };
      const { recordDeleted } = chooseRecordPhrases(context);
      const answer = await attemptWrite(() => definition.delete(target, context));
      // A write that its client sent twice conflicts with itself.
      if (answer === false && (await definition.load(target.id, context)))
        throw new StalePlanError();
      return success(
        { Deleted: true },
        { receipt: fillIn(recordDeleted, { noun, name: quoteName(target.current.name) }) },
      );
    },
    async findFirstAttempt(args, context) {
      const id = args[parameter] as string | null;
      if (id === null || (await definition.load(id, context))) return undefined;
      const { recordGone } = chooseRecordPhrases(context);
      return success({ Deleted: true }, { receipt: fillIn(recordGone, { noun }) });
    },
  };
  return createTool({ ...definition, ...behaviour }, [
    'type',
    'listTool',
    'load',
    'dependents',
    'delete',
    'findFirstAttempt',
  ]);
}

function inUse(noun: string, dependents: string[]): Failure {
  const listed = dependents.slice(0, MOST_DEPENDENTS).map((one) => shorten(one, 200));
  if (dependents.length > listed.length)
    listed.push(`and ${dependents.length - listed.length} more`);
  return failure('in_use', `That ${noun} was not deleted. It still has: ${listed.join('; ')}.`, {
    instructions: [`Tell the user that these must go before the ${noun} can be deleted.`],
  });
}
