import type * as z from 'zod';
import type { Outcome } from '../../result/envelope.js';
import { createTool } from '../define-tool.js';
import type {
  AnyDefinition,
  Awaitable,
  HandlerContext,
  ToolParameters,
} from '../definition/tool-definition.js';
import type { AsJson } from '../definition/tool-types.js';
import type { Tool } from '../definition/tool.js';
import { toIdKey, type RecordId } from '../keys/id-keys.js';
import { loadRelated } from './define-relation.js';

/** A record from any data source. */
export interface Row {
  id: RecordId;
}

/** A record as a tool's result holds it. */
export type RecordItem<Shown> = { IdKey: string } & AsJson<Omit<Shown, 'id'>>;

/** What every tool for one type of record takes. */
export interface RecordOptions<Name extends string = string> extends Pick<
  AnyDefinition,
  'description' | 'roles' | 'guests' | 'after' | 'from' | 'logOnly' | 'timeoutSeconds' | 'cloud'
> {
  name: Name;
  /** Such as `GroupType`. It is part of every key, so renaming it voids the keys given out. */
  type: string;
}

export interface RecordToolDefinition<
  Loaded extends Row,
  Shown extends object = object,
  Name extends string = string,
> extends RecordOptions<Name> {
  /** What the model sees of a record. `IdKey` is put in front, and `id` is never shown. */
  format(record: Loaded, context: HandlerContext): Shown;
}

export function defineRecordTool<Loaded extends Row, Parameters extends ToolParameters>(
  definition: RecordToolDefinition<Loaded>,
  ownOptions: string[],
  behaviour: {
    parameters: Parameters;
    run(args: z.output<Parameters>, context: HandlerContext): Awaitable<Outcome>;
  },
): Tool {
  const options = ['type', 'load', 'format', ...ownOptions];
  return createTool({ ...definition, ...behaviour, readOnly: true }, options);
}

export function formatRecords<Loaded extends Row>(
  definition: RecordToolDefinition<Loaded>,
  records: Loaded[],
  context: HandlerContext,
): Promise<object[]> {
  const items = records.map((record) => {
    const { id, ...shown }: { id?: unknown } = definition.format(record, context);
    return { IdKey: toIdKey(definition.type, record.id), ...shown };
  });
  return loadRelated(items, context);
}
