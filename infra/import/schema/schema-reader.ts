import { isRecord } from '../../../shared/values/json.js';
import { flatten, listOptions } from './flatten.js';
import { asList, asNode, asProse, type Node, type Resolve } from './node.js';
import { asNumber, readChoice, readNumber, readString } from './read-scalar.js';
import type { Definition, Field, Shape } from './shape.js';

const MOST = { description: 300, parts: 20_000 };
const STRUCTURE = ['properties', 'required', 'items', 'oneOf', 'anyOf', 'enum', 'const'];
const SCALARS: unknown[] = ['string', 'number', 'integer', 'boolean'];

/** Turns a document's schemas into shapes, either for requests or for results. */
export class SchemaReader {
  readonly #resolve: Resolve;
  readonly #unwanted: 'readOnly' | 'writeOnly';
  readonly #definitions = new Map<unknown, Definition>();
  readonly #names: Set<string>;
  /** The schemas being read, from the outermost in. */
  readonly #active = new Set<unknown>();
  #parts = 0;

  /** `names` are those that its definitions may not take. */
  constructor(resolve: Resolve, use: 'request' | 'result', names = new Set<string>()) {
    this.#resolve = resolve;
    this.#unwanted = use === 'request' ? 'readOnly' : 'writeOnly';
    this.#names = names;
  }

  read(schema: unknown): Shape {
    // It holds an extension of itself, which has no name to refer to.
    if (!isRecord(schema) || this.#active.has(schema)) return { kind: 'any' };
    if (this.#active.size === 0) this.#parts = 0;
    if (++this.#parts > MOST.parts) throw new Error('a schema is too large');
    this.#active.add(schema);
    try {
      const flat = flatten(schema, this.#resolve, new Set([schema]));
      const shape = this.#readNamed(schema, flat) ?? this.#readFlat(flat);
      const description = asProse(flat.description, MOST.description) || shape.description;
      const saysNull = flat.nullable === true || flat['x-nullable'] === true;
      return { ...shape, description, isNullable: shape.isNullable || saysNull };
    } finally {
      this.#active.delete(schema);
    }
  }

  #readNamed(schema: Node, flat: Node): Shape | undefined {
    const reference = findSoleReference(schema);
    if (!reference || (SCALARS.includes(flat.type) && asList(flat.enum).length < 5)) return;
    const target = this.#resolve(reference);
    let definition = this.#definitions.get(target);
    if (!definition) {
      let shape: Shape | undefined;
      definition = { name: this.#name(reference), read: () => (shape ??= this.read(target)) };
      this.#definitions.set(target, definition);
    }
    return { kind: 'named', definition };
  }

  #name(reference: string): string {
    const words = /[^/]*$/.exec(reference)?.[0].match(/[a-z\d]+/gi) ?? [];
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
    const wanted = /^[A-Z]/.test(joined) ? joined : `Schema${joined}`;
    let name = wanted;
    for (let count = 2; this.#names.has(name); count++) name = `${wanted}${count}`;
    this.#names.add(name);
    return name;
  }

  #readFlat(schema: Node): Shape {
    const { oneOf, anyOf, description, ...shared } = schema;
    const options = listOptions(schema);
    if (options.length > 0) {
      const adds = STRUCTURE.some((keyword) => keyword in shared);
      const inherit = (option: unknown): unknown =>
        adds || !asNode(option).$ref ? { allOf: [shared, option] } : option;
      return unite(options.map((option) => this.read(inherit(option))));
    }
    const values = 'const' in schema ? [schema.const] : asList(schema.enum);
    const choice = schema.type === 'array' ? undefined : readChoice(values, schema.type);
    const types = [schema.type ?? guessType(schema)].flat();
    return choice ?? unite(types.map((type) => this.#readType(type, schema)));
  }

  #readType(type: unknown, schema: Node): Shape {
    if (type === 'string') return readString(schema);
    if (type === 'number' || type === 'integer') return readNumber(schema, type === 'integer');
    if (type === 'boolean' || type === 'null' || type === 'file') return { kind: type };
    if (type === 'object') return this.#readObject(schema);
    if (type !== 'array') return { kind: 'any' };
    const item = this.read(schema.prefixItems ? {} : schema.items);
    const [min, max] = [asNumber(schema.minItems) || undefined, asNumber(schema.maxItems)];
    return { kind: 'list', item, min, max };
  }

  /** An object that lists its keys takes no others unless it says so, so a key that a model invents is refused. */
  #readObject(schema: Node): Shape {
    const { additionalProperties: more, patternProperties } = schema;
    const required = asList(schema.required).filter((name) => typeof name === 'string');
    const declared = Object.entries(asNode(schema.properties));
    const properties = new Map([...required.map((name) => [name, {}] as const), ...declared]);
    const names = new Set([...declared.map(([name]) => name), ...required]);
    const fields = [...names].flatMap((name): Field[] => {
      const property = properties.get(name);
      const flat = flatten(property, this.#resolve, new Set());
      const isRequired = required.includes(name);
      // zod would read the inherited member of an object that lacks this key.
      const isUnreadable = name in Object.prototype && (!isRequired || name === '__proto__');
      if (property === false || flat[this.#unwanted] === true || isUnreadable) return [];
      return [{ name, shape: this.read(property), isRequired }];
    });
    const isOpen = patternProperties ?? more ?? declared.length === 0;
    return { kind: 'object', fields, rest: isOpen ? this.read(more) : undefined };
  }
}

/** Of a schema that adds nothing to what it refers to but words. */
function findSoleReference(schema: Node): string | undefined {
  if (STRUCTURE.some((keyword) => keyword in schema)) return undefined;
  const parts = asList(schema.allOf).map(asNode);
  const [only, ...others] = parts.filter((part) =>
    ['$ref', 'allOf', ...STRUCTURE].some((keyword) => keyword in part),
  );
  if (typeof schema.$ref === 'string') return only ? undefined : schema.$ref;
  return only && others.length === 0 ? findSoleReference(only) : undefined;
}

function guessType(schema: Node): string | undefined {
  if (schema.properties ?? schema.additionalProperties ?? asList(schema.required)[0])
    return 'object';
  return schema.items ? 'array' : undefined;
}

function unite(all: Shape[]): Shape {
  const options = all.filter(({ kind }) => kind !== 'null');
  const isNullable = options.length < all.length || all.some((shape) => shape.isNullable);
  const [only = { kind: 'null' }] = options;
  if (options.length <= 1) return { ...only, isNullable };
  return { kind: 'union', options, isNullable };
}
