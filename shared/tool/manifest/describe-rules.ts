import { isRecord } from '../../values/json.js';
import { checkOptionNames } from '../definition/check-option-names.js';
import type { AnyDefinition } from '../definition/tool-definition.js';
import { findCurrency } from '../fields/find-currency.js';
import { TOOL_RULES } from '../protocol/decision.js';
import type { ToolManifest } from '../protocol/manifest.js';
import { findReferenced, type JsonSchema } from './schema-references.js';

const LONGEST_BUDGET_HOURS = 24 * 366;

type Rules = Pick<ToolManifest, 'after' | 'withinSeconds' | 'from' | 'budget' | 'logOnly'>;

/** A definition's rules, as its manifest gives them. It throws for one that could not be kept. */
export function describeRules(definition: AnyDefinition, parameters: JsonSchema): Rules {
  const { from, budget, logOnly } = definition;
  if (from !== undefined) checkFrom(from, parameters);
  if (logOnly !== undefined) checkLogOnly(logOnly, TOOL_RULES);
  return {
    ...describeOrder(definition),
    ...(from && { from }),
    ...(budget !== undefined && { budget: describeBudget(definition.name, budget) }),
    ...(logOnly && { logOnly }),
  };
}

export function checkLogOnly(given: unknown, rules: readonly string[]): void {
  if (Array.isArray(given) && given.every((rule: string) => rules.includes(rule))) return;
  throw new Error(`logOnly must be a list of these rules: ${rules.join(', ')}.`);
}

function describeOrder({ after = [] }: AnyDefinition): Pick<Rules, 'after' | 'withinSeconds'> {
  const withinSeconds: Record<string, number> = {};
  const names = after.map((entry, index) => {
    const isTimed = isRecord(entry) && 'tool' in entry;
    const tool = isTimed ? entry.tool : entry;
    const name = typeof tool === 'string' ? tool : tool?.manifest?.name;
    if (name === undefined) {
      throw new Error(
        `after[${index}] is neither a tool nor a name. Do two files import each other?`,
      );
    }
    if (!isTimed) return name;
    if (!isPositive(entry.withinSeconds)) {
      throw new Error(`after[${index}] needs a withinSeconds above 0.`);
    }
    withinSeconds[name] = entry.withinSeconds;
    return name;
  });
  return { after: names, ...(Object.keys(withinSeconds).length > 0 && { withinSeconds }) };
}

function describeBudget(
  tool: string,
  budget: NonNullable<AnyDefinition['budget']>,
): Rules['budget'] {
  if (typeof budget?.amount !== 'function') throw new Error('its budget needs an amount function.');
  checkOptionNames('its budget', budget, ['name', 'amount', 'most', 'hours', 'currency']);
  const { name = tool, most, hours, currency } = budget;
  if (typeof name !== 'string' || !name) throw new Error('budget.name must be text.');
  if (most !== 0 && !isPositive(most)) throw new Error('budget.most must be a number, 0 or more.');
  if (!isPositive(hours) || hours > LONGEST_BUDGET_HOURS) {
    throw new Error(`budget.hours must be above 0 and at most ${LONGEST_BUDGET_HOURS}.`);
  }
  return {
    name,
    most,
    hours,
    ...(currency !== undefined && { currency: findCurrency(currency).code }),
  };
}

function checkFrom(from: Record<string, string[]>, root: JsonSchema): void {
  if (!isRecord(from)) throw new Error("from must be an object, such as { email: ['user'] }.");
  for (const [path, sources] of Object.entries(from)) {
    const isSource = (source: unknown): boolean =>
      typeof source === 'string' && !source.split('.').includes('');
    if (!Array.isArray(sources) || sources.length === 0 || !sources.every(isSource)) {
      throw new Error(`from.${path} must be a list of 'user', 'page', 'tool' or 'tool.Field'.`);
    }
    let schemas = [root];
    for (const key of path.split('.')) {
      const properties = schemas.flatMap((schema) => listProperties(root, schema, new Set()));
      schemas = properties.filter(([name]) => name === key).map(([, schema]) => schema);
      if (schemas.length > 0) continue;
      const known = [...new Set(properties.map(([name]) => name))].join(', ') || 'none';
      throw new Error(`from names ${path}, but there is no ${key}. The keys there are: ${known}.`);
    }
  }
}

/** Through lists, unions and references. */
function listProperties(
  root: JsonSchema,
  schema: unknown,
  seen: Set<unknown>,
): [string, JsonSchema][] {
  if (!isRecord(schema) || seen.has(schema.$ref ?? schema)) return [];
  seen.add(schema.$ref ?? schema);
  const { properties = {}, $ref, items, prefixItems, anyOf, oneOf, allOf } = schema as JsonSchema;
  const inner = [
    $ref && findReferenced(root, $ref),
    items,
    prefixItems,
    anyOf,
    oneOf,
    allOf,
  ].flat();
  return [
    ...(Object.entries(properties) as [string, JsonSchema][]),
    ...inner.flatMap((child) => listProperties(root, child, seen)),
  ];
}

function isPositive(value: unknown): boolean {
  return typeof value === 'number' && Number.isFinite(value) && value > 0;
}
