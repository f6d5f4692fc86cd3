import { asList, asNode, type Node, type Resolve } from './node.js';

/** One schema that says what its `$ref` and `allOf` do. `within` gathers what it has taken in. */
export function flatten(schema: unknown, resolve: Resolve, within: Set<unknown>): Node {
  const { $ref, allOf, ...own } = asNode(schema);
  const parts = [...(typeof $ref === 'string' ? [resolve($ref)] : []), ...asList(allOf)];
  const flat = parts
    .filter((part) => !within.has(part) && within.add(part))
    .map((part) => flatten(part, resolve, within));
  const merged = [...flat, own].reduce(merge);
  // A parent may list its children as alternatives, and this is one of them.
  const isChosen = (option: unknown): boolean => {
    const reference = asNode(option).$ref;
    return typeof reference === 'string' && resolve(reference) === schema;
  };
  const inherits = !own.oneOf && !own.anyOf && listOptions(merged).some(isChosen);
  return inherits ? { ...merged, oneOf: undefined, anyOf: undefined } : merged;
}

/** `oneOf` is read as `anyOf`, since open objects often fit two of its options. */
export function listOptions({ oneOf, anyOf }: Node): unknown[] {
  return asList(oneOf ?? anyOf);
}

function merge(first: Node, second: Node): Node {
  const merged = { ...first, ...second };
  if (first.required && second.required)
    merged.required = [...asList(first.required), ...asList(second.required)];
  if (first.items && second.items) merged.items = { allOf: [first.items, second.items] };
  if (first.properties && second.properties) {
    const properties = new Map(Object.entries(asNode(first.properties)));
    for (const [name, later] of Object.entries(asNode(second.properties))) {
      const earlier = properties.get(name) ?? later;
      properties.set(name, earlier === later ? later : { allOf: [earlier, later] });
    }
    merged.properties = Object.fromEntries(properties);
  }
  const [left, right] = [listOptions(first), listOptions(second)];
  if (left.length > 0 && right.length > 0)
    merged.oneOf = left.flatMap((one) => right.map((other) => ({ allOf: [one, other] })));
  return merged;
}
