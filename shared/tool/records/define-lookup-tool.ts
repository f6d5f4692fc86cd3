import * as z from 'zod';
import { noData, success } from '../../result/envelope.js';
import type { Awaitable, HandlerContext } from '../definition/tool-definition.js';
import type { Tool } from '../definition/tool.js';
import {
  defineRecordTool,
  formatRecords,
  type RecordItem,
  type RecordToolDefinition,
  type Row,
} from './record-tool.js';

const MOST_ITEMS = 100;

export interface LookupToolDefinition<
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
> extends RecordToolDefinition<Loaded, Shown, Name> {
  /** The whole set, of which `limit` records are enough. */
  load(page: { limit: number }, context: HandlerContext): Awaitable<Loaded[]>;
}

/**
 * A tool that gives a small reference set whole, so that the model has keys to filter by.
 *
 * @example
 * export default defineLookupTool({
 *   name: 'lookupStores',
 *   description: 'Gives all stores.',
 *   type: 'Store',
 *   load: (page) => stores.query(page),
 *   format: ({ data }) => ({ Name: data.name }),
 * });
 */
export function defineLookupTool<
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
>(
  definition: LookupToolDefinition<Loaded, Shown, Name>,
): Tool<Record<string, never>, { items: RecordItem<Shown>[] }, Name> {
  return defineRecordTool(definition, [], {
    parameters: z.object({}),
    async run(_args, context) {
      const records = await definition.load({ limit: MOST_ITEMS + 1 }, context);
      if (records.length === 0) return noData();
      const items = await formatRecords(definition, records.slice(0, MOST_ITEMS), context);
      if (records.length <= MOST_ITEMS) return success({ items });
      context.log.warn(`A Lookup tool gives ${MOST_ITEMS} records at most. Make this a List tool.`);
      return success(
        { items },
        { instructions: ['There are more than these, which are not shown.'] },
      );
    },
  });
}
