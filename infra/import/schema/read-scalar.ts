import { asList, asText, type Node } from './node.js';
import type { Shape } from './shape.js';

export const asNumber = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

export function readString(schema: Node): Shape {
  if (schema.format === 'binary') return { kind: 'file' };
  return {
    kind: 'string',
    format: /^[\w-]{1,30}$/.exec(asText(schema.format))?.[0],
    example: readExample(schema),
    pattern: readPattern(asText(schema.pattern)),
    min: asNumber(schema.minLength) || undefined,
    max: asNumber(schema.maxLength),
  };
}

/** One word shows the form of an id. Anything longer is prose, which a model might send as it is. */
export function readExample({ example, examples }: Node): string | undefined {
  return /^[!-~]{1,60}$/.exec(asText(example ?? asList(examples)[0]))?.[0];
}

export function readNumber(schema: Node, isInteger: boolean): Shape {
  const { exclusiveMinimum, exclusiveMaximum } = schema;
  const [min, max] = [asNumber(schema.minimum), asNumber(schema.maximum)];
  return {
    kind: 'number',
    isInteger,
    isLong: schema.format === 'int64' && (max ?? Infinity) > Number.MAX_SAFE_INTEGER,
    ...(exclusiveMinimum === true ? { gt: min } : { min, gt: asNumber(exclusiveMinimum) }),
    ...(exclusiveMaximum === true ? { lt: max } : { max, lt: asNumber(exclusiveMaximum) }),
  };
}

/** Nothing, if the choices are not plain values. YAML reads the `1` of a text's choices as a number. */
export function readChoice(given: unknown[], type: unknown): Shape | undefined {
  const values = given.filter((value) => value !== null);
  if (values.length === 0) return given.length > 0 ? { kind: 'null' } : undefined;
  if (values.some((value) => typeof value === 'object')) return undefined;
  const typed = (type === 'string' ? values.map(String) : values) as string[];
  return { kind: 'choice', values: [...new Set(typed)], isNullable: given.includes(null) };
}

/** A pattern of another dialect is left to the service, since JavaScript would misread it. */
function readPattern(source: string): RegExp | undefined {
  if (!source || /\[:\w+:\]|&&/.test(source)) return undefined;
  const hasForeignEscape = /\\[^\WbBdDsSwWfnrtvux\d_]/.test(source);
  try {
    return new RegExp(source, hasForeignEscape ? 'u' : '');
  } catch {
    return undefined;
  }
}
