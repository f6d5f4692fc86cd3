import * as z from 'zod';
import type { HandlerContext } from '../../tool/definition/tool-definition.js';
import { isBlank, isRecord } from '../../values/json.js';
import { isAlike } from '../http/write-request.js';
import type { Values } from '../operation.js';

export interface Filler {
  path: string[];
  give(context: HandlerContext): unknown;
}

export function listFillers(fill: unknown, path: string[] = []): Filler[] {
  if (typeof fill === 'function' && path.length > 0)
    return [{ path, give: fill as Filler['give'] }];
  if (!isRecord(fill)) throw new Error(`${['fill', ...path].join('.')} must hold functions.`);
  return Object.entries(fill).flatMap(([key, inner]) => listFillers(inner, [...path, key]));
}

/** A copy without the parameter at `path`, or nothing if it has none there. */
export function omitPath(schema: z.ZodType, path: string[]): z.ZodType | undefined {
  const copy = omitInside(schema, path);
  return schema.description ? copy?.describe(schema.description) : copy;
}

function omitInside(schema: z.ZodType, path: string[]): z.ZodType | undefined {
  const omit = (inner: z.core.$ZodType): z.ZodType | undefined =>
    omitPath(inner as z.ZodType, path);
  if (schema instanceof z.ZodOptional) return omit(schema.unwrap())?.optional();
  if (schema instanceof z.ZodNullable) return omit(schema.unwrap())?.nullable();
  if (schema instanceof z.ZodLazy) return omit(schema.unwrap());
  if (schema instanceof z.ZodUnion) {
    const options = schema.options.map(omit);
    if (!options.some(Boolean)) return undefined;
    return z.union(schema.options.map((option, index) => options[index] ?? option));
  }
  const [key = '', ...rest] = path;
  if (!(schema instanceof z.ZodObject) || !Object.hasOwn(schema.shape, key)) return undefined;
  if (rest.length === 0) return schema.omit({ [key]: true } as never);
  const inner = omitPath(schema.shape[key] as z.ZodType, rest);
  // Code gives this object, so the model need not unless it has more to say.
  return inner && schema.extend({ [key]: inner.safeParse({}).success ? inner.optional() : inner });
}

/** Gives nothing if a value is missing: to leave out a customer's id could reach every customer. */
export async function fillIn(
  args: Values,
  fillers: Filler[],
  context: HandlerContext,
): Promise<Values | undefined> {
  for (const filler of fillers) {
    const value = await filler.give(context);
    if (isBlank(value)) return undefined;
    args = setPath(args, filler.path, value);
  }
  return args;
}

function setPath(target: unknown, [key = '', ...rest]: string[], value: unknown): Values {
  const given = isRecord(target) ? target : {};
  return { ...given, [key]: rest.length > 0 ? setPath(given[key], rest, value) : value };
}

/** An object that takes any key must not carry another spelling of one that is filled. */
export function findRival(args: Values, fillers: Filler[]): string | undefined {
  for (const { path } of fillers.filter(({ path }) => path.length > 1)) {
    let given: unknown = args;
    for (const name of path) {
      if (!isRecord(given)) break;
      const rival = Object.keys(given).find((key) => key !== name && isAlike(key, name));
      if (rival) return rival;
      given = given[name];
    }
  }
  return undefined;
}
