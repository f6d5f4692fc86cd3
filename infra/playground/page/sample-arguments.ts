import type * as z from 'zod';
import type { ToolManifest } from '../../../shared/tool/protocol/manifest.js';

type Schema = z.core.JSONSchema.JSONSchema;
type Values = Record<string, unknown>;

// These placeholders stand for what the user typed, and here the arguments are what is typed.
const TEST_VALUES = new Map([
  ['<CARD_1>', '4242 4242 4242 4242'],
  ['<CVV_1>', '123'],
]);
const BY_FORMAT: Record<string, () => string> = {
  email: () => 'ada@example.com',
  uri: () => 'https://example.com/',
  uuid: () => crypto.randomUUID(),
  date: () => new Date().toISOString().slice(0, 10),
  time: () => '12:00:00',
  'date-time': () => new Date().toISOString(),
};
// A schema may refer to itself.
const DEEPEST = 6;

/** Arguments that can be sent as they are. `keys` are those of earlier results, newest first. */
export function sampleArguments(tool: ToolManifest, keys: string[]): unknown {
  const root = tool.parameters as Schema;

  function resolve(given: unknown): Schema {
    const schema = (typeof given === 'object' ? given : {}) as Schema;
    const target = schema.$ref === '#' ? root : root.$defs?.[schema.$ref?.split('/').pop() ?? ''];
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    return { ...(target ?? choices?.find(({ type }) => type !== 'null')), ...schema };
  }

  function sampleObject({ properties = {}, required = [] }: Schema, depth: number): Values {
    const entries = Object.entries(properties).flatMap(([name, given]): [string, unknown][] => {
      const property = resolve(given);
      const isRemembered = depth === 0 && Object.hasOwn(tool.remember, name);
      // An optional field with an example is often one that a refinement needs, as a card is.
      const isOffered = property.examples !== undefined && !isKey(property);
      const isWanted = required.includes(name) || isRemembered || isOffered;
      return isWanted ? [[name, sample(property, depth + 1)]] : [];
    });
    return Object.fromEntries(entries);
  }

  function sample(schema: Schema, depth: number): unknown {
    const key = isKey(schema) && keys.find((one) => new RegExp(schema.pattern ?? '').test(one));
    if (key) return key;
    const given = schema.examples?.[0] ?? schema.const ?? schema.default ?? schema.enum?.[0];
    if (given !== undefined) return TEST_VALUES.get(given as string) ?? given;
    if (depth > DEEPEST) return null;
    switch ([schema.type].flat()[0]) {
      case 'object':
        return sampleObject(schema, depth);
      case 'array': {
        const items = schema.prefixItems ?? Array<unknown>(schema.minItems || 1).fill(schema.items);
        return items.map((item) => sample(resolve(item ?? {}), depth + 1));
      }
      case 'integer':
      case 'number':
        return sampleNumber(schema);
      case 'boolean':
        return false;
      default:
        return sampleText(schema);
    }
  }

  return sample(resolve(root), 0);
}

/** The texts in a result that look like keys of records. */
export function findKeys(result: unknown): string[] {
  return JSON.stringify(result ?? null).match(/(?<=")[a-z][a-z\d_]*_[a-z2-7]+(?=")/g) ?? [];
}

function isKey({ examples }: Schema): boolean {
  return typeof examples?.[0] === 'string' && examples[0].endsWith('_…');
}

function sampleNumber({ minimum, exclusiveMinimum, maximum, exclusiveMaximum }: Schema): number {
  const least = typeof exclusiveMinimum === 'number' ? exclusiveMinimum + 1 : minimum;
  const most = typeof exclusiveMaximum === 'number' ? exclusiveMaximum - 1 : maximum;
  return Math.min(Math.max(1, least ?? 1), most ?? Infinity);
}

function sampleText({ format = '', minLength = 0, maxLength }: Schema): string {
  return BY_FORMAT[format]?.() ?? 'Sample'.padEnd(minLength, 'x').slice(0, maxLength);
}
