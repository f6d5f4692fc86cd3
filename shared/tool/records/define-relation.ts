import { toJsonValue } from '../../values/write-json.js';
import { RelatedRecord, type RelationDefinition } from '../definition/related-record.js';
import type { HandlerContext } from '../definition/tool-definition.js';
import { toIdKey, type RecordId } from '../keys/id-keys.js';

/**
 * Lets a record tool's `format` point at another record, which is shown as `{ IdKey, Name }`.
 *
 * @example
 * const customer = defineRelation({ type: 'Customer', load: (ids) => findCustomers(ids) });
 * const format = (order: Order) => ({ Total: order.total, Customer: customer(order.customerId) });
 */
export function defineRelation(
  relation: RelationDefinition,
): (id: RecordId | null | undefined) => RelatedRecord | null {
  return (id) => (id === null || id === undefined ? null : new RelatedRecord(relation, id));
}

/** Replaces every `RelatedRecord` in `items`, with one load for each relation. */
export async function loadRelated<Item>(items: Item[], context: HandlerContext): Promise<Item[]> {
  const wanted = new Map<RelationDefinition, Set<string>>();
  mapRelated(items, ({ relation, id }) =>
    wanted.set(relation, (wanted.get(relation) ?? new Set<string>()).add(id)),
  );

  const loads = [...wanted].map(async ([relation, ids]) => {
    const records = await relation.load([...ids], context);
    return [relation, new Map(records.map(({ id, name }) => [String(id), name]))] as const;
  });
  const names = new Map(await Promise.all(loads));

  return mapRelated(items, ({ relation, id }) => {
    const name = names.get(relation)?.get(id);
    return name === undefined ? null : { IdKey: toIdKey(relation.type, id), Name: name };
  }) as Item[];
}

function mapRelated(given: unknown, replace: (related: RelatedRecord) => unknown): unknown {
  const value = toJsonValue(given);
  if (value instanceof RelatedRecord) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapRelated(item, replace));
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, mapRelated(child, replace)]),
  );
}
