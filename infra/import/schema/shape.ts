/** What a JSON Schema comes to, whatever its dialect. Both the zod and the type are written from it. */
export type Shape = { description?: string; isNullable?: boolean } & (
  | { kind: 'any' | 'boolean' | 'null' | 'file' }
  | ({ kind: 'string'; format?: string; example?: string; pattern?: RegExp } & Bounds)
  | ({ kind: 'number'; isInteger: boolean; isLong?: boolean; gt?: number; lt?: number } & Bounds)
  | { kind: 'choice'; values: (string | number | boolean)[] }
  | ({ kind: 'list'; item: Shape } & Bounds)
  | { kind: 'object'; fields: Field[]; rest?: Shape }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'named'; definition: Definition }
);

interface Bounds {
  min?: number;
  max?: number;
}

export interface Field {
  name: string;
  shape: Shape;
  isRequired: boolean;
}

export interface Definition {
  name: string;
  /** Read when first asked for, since it may hold itself. It throws if its schema is broken. */
  read(): Shape;
}

/** The shape behind a name. */
export function open(shape: Shape): Shape {
  const seen = new Set<Definition>();
  while (shape.kind === 'named' && !seen.has(shape.definition)) {
    seen.add(shape.definition);
    shape = shape.definition.read();
  }
  return shape;
}

/** Every definition that a shape uses, also through others. */
export function listDefinitions(shape: Shape): Definition[] {
  const found = new Set(listNamed(shape));
  for (const definition of found) for (const next of listNamed(definition.read())) found.add(next);
  return [...found];
}

/** How many parts its declaration has, where only a cycle is not written out. */
export function countParts(shape: Shape, counts = new Map<Definition, number>()): number {
  if (shape.kind !== 'named')
    return listChildren(shape).reduce((sum, child) => sum + countParts(child, counts), 1);
  const { definition } = shape;
  if (!counts.has(definition)) {
    counts.set(definition, 1);
    counts.set(definition, countParts(definition.read(), counts));
  }
  return counts.get(definition) ?? 1;
}

function listNamed(shape: Shape): Definition[] {
  return shape.kind === 'named' ? [shape.definition] : listChildren(shape).flatMap(listNamed);
}

function listChildren(shape: Shape): Shape[] {
  if (shape.kind === 'list') return [shape.item];
  if (shape.kind === 'union') return shape.options;
  if (shape.kind !== 'object') return [];
  return [...shape.fields.map((field) => field.shape), ...(shape.rest ? [shape.rest] : [])];
}

/** A definition that is one of its own alternatives has no value, and checking one would never end. */
export function checkCycles(definitions: Definition[]): void {
  const listAliases = (shape: Shape): Definition[] =>
    shape.kind === 'named'
      ? [shape.definition]
      : shape.kind === 'union'
        ? shape.options.flatMap(listAliases)
        : [];
  for (const definition of definitions) {
    const found = new Set(listAliases(definition.read()));
    for (const alias of found) for (const next of listAliases(alias.read())) found.add(next);
    if (found.has(definition)) throw new Error(`the schema ${definition.name} is only itself`);
  }
}
