/**
 * Whether Firestore could answer a query with the given `firestore.indexes.json`. It shares no code
 * with the library's own check or with what writes that file.
 */
export function isCovered(file, { collection, query }) {
  const { where = [], orderBy, descending } = query;
  const filters = where
    .filter(([field]) => field !== orderBy)
    .map(
      ([field, operator]) => `${field} ${operator.startsWith('array') ? 'CONTAINS' : 'ASCENDING'}`,
    );
  const order = orderBy && `${orderBy} ${descending ? 'DESCENDING' : 'ASCENDING'}`;

  if (order && filters.length > 0) {
    return file.indexes.some(({ collectionGroup, queryScope, fields }) => {
      const parts = fields.map((field) => `${field.fieldPath} ${modeOf(field)}`);
      return (
        collectionGroup === collection &&
        queryScope === 'COLLECTION' &&
        parts.pop() === order &&
        parts.sort().join() === [...new Set(filters)].sort().join()
      );
    });
  }
  // Every field has its own indexes, unless an override takes them away.
  return (order ? [order] : filters).every((needed) =>
    file.fieldOverrides
      .filter((one) => one.collectionGroup === collection && needed.startsWith(`${one.fieldPath} `))
      .every((one) => one.indexes.some((index) => needed.endsWith(` ${modeOf(index)}`))),
  );
}

function modeOf({ order, arrayConfig }) {
  return order ?? arrayConfig;
}
