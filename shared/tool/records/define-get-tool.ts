import * as z from 'zod';
import { success } from '../../result/envelope.js';
import type { Awaitable, HandlerContext } from '../definition/tool-definition.js';
import type { Tool } from '../definition/tool.js';
import { keyField } from '../fields/id-key.js';
import { spellType } from '../keys/record-type.js';
import { notFound } from './not-found.js';
import {
  defineRecordTool,
  formatRecords,
  type RecordItem,
  type RecordToolDefinition,
  type Row,
} from './record-tool.js';

export interface GetToolDefinition<
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
> extends RecordToolDefinition<Loaded, Shown, Name> {
  /** The List tool to which a miss sends the model. */
  listTool: string;
  /** Gives nothing for a record that is not there, and for one that this user may not see. */
  load(id: string, context: HandlerContext): Awaitable<Loaded | null | undefined>;
}

/**
 * A tool that reads one record by its key. Its parameter is named for the type: `orderIdKey`.
 *
 * @example
 * export default defineGetTool({
 *   name: 'getOrder',
 *   description: 'Shows one order.',
 *   type: 'Order',
 *   listTool: 'listOrders',
 *   load: (id, { userId }) => findOrder(id, userId),
 *   format: (order) => ({ Status: order.status }),
 * });
 */
export function defineGetTool<
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
>(
  definition: GetToolDefinition<Loaded, Shown, Name>,
): Tool<Record<string, string>, RecordItem<Shown>, Name> {
  const { type, listTool } = definition;
  const { parameter } = spellType(type);
  return defineRecordTool(definition, ['listTool'], {
    // A made-up key is a miss like any other, so that it tells nothing.
    parameters: z.object({ [parameter]: keyField(type, { from: listTool }, () => null) }),
    async run({ [parameter]: id }, context) {
      const record = id && (await definition.load(id, context));
      if (!record) return notFound(definition);
      const [item] = await formatRecords(definition, [record], context);
      return success(item);
    },
  });
}
