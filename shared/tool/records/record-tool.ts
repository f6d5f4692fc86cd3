import { toIdKey, type RecordId } from '../keys/to-id-key.js';
import type { ToolContext, ToolDefinition } from '../tool-definition.js';
import { loadRelated } from './define-relation.js';

/** A record from any data source. */
export interface Row {
  id: RecordId;
}

export interface RecordToolDefinition<Loaded extends Row> extends Pick<
  ToolDefinition,
  'name' | 'description' | 'roles' | 'after' | 'timeoutSeconds' | 'cloud'
> {
  /** Such as `GroupType`. It is part of every key, so renaming it voids the keys given out. */
  type: string;
  /** What the model sees of a record. `IdKey` is put in front, and `id` is never shown. */
  format(record: Loaded, context: ToolContext): object;
}

export function formatRecords<Loaded extends Row>(
  definition: RecordToolDefinition<Loaded>,
  records: Loaded[],
  context: ToolContext,
): Promise<object[]> {
  const items = records.map((record) => {
    const { id, ...shown }: { id?: unknown } = definition.format(record, context);
    return { IdKey: toIdKey(definition.type, record.id), ...shown };
  });
  return loadRelated(items, context);
}
