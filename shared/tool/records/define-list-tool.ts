import * as z from 'zod';
import { failure, noData, success, type Failure } from '../../result/envelope.js';
import type { Awaitable, HandlerContext } from '../definition/tool-definition.js';
import type { Tool } from '../definition/tool.js';
import { readCursor, writeCursor, type Position, type SortValue } from './cursor.js';
import {
  defineRecordTool,
  formatRecords,
  type RecordItem,
  type RecordToolDefinition,
  type Row,
} from './record-tool.js';

const PAGE_SIZE = 25;
const cursorSchema = z
  .string()
  .max(5000)
  .optional()
  .describe("The last page's nextCursor, for the next page. Keep the other arguments the same.");

/** It can be spread into a collection's `query`. */
export interface ListPage {
  /** Start after this record. Absent for the first page. */
  after?: Position;
  limit: number;
}

export interface ListToolDefinition<
  Filters extends z.ZodObject,
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
> extends RecordToolDefinition<Loaded, Shown, Name> {
  /** The filters. `cursor` is added. */
  parameters?: Filters;
  /** Up to `page.limit` records that this user may see, ordered by `sortValue` and then by id. */
  load(filters: z.output<Filters>, page: ListPage, context: HandlerContext): Awaitable<Loaded[]>;
  /** Leave it out when `load` orders by id alone. */
  sortValue?(record: Loaded): SortValue;
}

/**
 * A tool that finds records, 25 to a page.
 *
 * @example
 * export default defineListTool({
 *   name: 'listOrders',
 *   description: "Lists the user's orders.",
 *   type: 'Order',
 *   load: (_filters, page, { userId }) => orders.query({ where: [['userId', '==', userId]], ...page }),
 *   format: ({ data }) => ({ Name: data.title }),
 * });
 */
export function defineListTool<
  Filters extends z.ZodObject,
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
>(
  definition: ListToolDefinition<Filters, Loaded, Shown, Name>,
): Tool<
  z.input<Filters> & { cursor?: string },
  { items: RecordItem<Shown>[]; nextCursor?: string },
  Name
> {
  const filtersSchema: z.ZodObject = definition.parameters ?? z.object({});
  return defineRecordTool(definition, ['sortValue'], {
    parameters: filtersSchema.safeExtend({ cursor: cursorSchema }),
    async run({ cursor, ...filters }, context) {
      const binding = [definition.name, context.userId, filters];
      const after = typeof cursor === 'string' ? readCursor(binding, cursor) : undefined;
      if (cursor && !after) return invalidCursor();

      // One more than a page tells whether there is another.
      const page = { after, limit: PAGE_SIZE + 1 };
      const loaded = await definition.load(filters as z.output<Filters>, page, context);
      const records = loaded.slice(0, PAGE_SIZE);
      const last = records.at(-1);
      if (!last) return noData();

      const items = await formatRecords(definition, records, context);
      if (loaded.length <= PAGE_SIZE) return success({ items });
      const position = { id: String(last.id), value: definition.sortValue?.(last) };
      return success({ items, nextCursor: writeCursor(binding, position) });
    },
  });
}

function invalidCursor(): Failure {
  const message =
    '"cursor" must be a nextCursor from this tool, sent with the same other arguments as that call. Leave it out to start again.';
  return failure('invalid_arguments', message, { issues: [{ path: 'cursor', message }] });
}
