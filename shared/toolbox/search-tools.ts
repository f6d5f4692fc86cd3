import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import type { Tool } from '../tool/definition/tool.js';
import type { ToolManifest } from '../tool/protocol/manifest.js';

// The build leaves this file out of an agent that has no toolset on demand.

const LONGEST_QUERY = 500;
const FILLERS = new Set(
  'a an and are at be by can do for from how i in is it me my of on or our please that the this to us we what with you your'.split(
    ' ',
  ),
);

const indexes = new WeakMap<readonly Tool[], MiniSearch>();

/** The best first. `tools` should be the same list from call to call, since it is indexed once. */
export function searchTools(tools: readonly Tool[], query: string): ToolManifest[] {
  const index = indexes.get(tools) ?? indexTools(tools);
  indexes.set(tools, index);
  const found = index.search(query.slice(0, LONGEST_QUERY), {
    boost: { name: 3, description: 1, parameters: 0.3 },
    prefix: (term) => term.length > 3,
    fuzzy: (term) => term.length > 5 && 1,
  });
  const exact = tools.filter(({ manifest }) => manifest.name === query.trim());
  return [...new Set([...exact, ...found.flatMap(({ id }) => tools[id as number] ?? [])])].map(
    ({ manifest }) => manifest,
  );
}

function indexTools(tools: readonly Tool[]): MiniSearch {
  const index = new MiniSearch({
    fields: ['name', 'description', 'parameters'],
    tokenize: (text) => text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lo}\p{M}*/gu) ?? [],
    processTerm: (term) => (FILLERS.has(term.toLowerCase()) ? null : stemmer(term.toLowerCase())),
  });
  index.addAll(
    tools.map(({ manifest: { name, description, parameters } }, id) => ({
      id,
      name,
      description,
      parameters: listKeys(parameters, 2).join(' '),
    })),
  );
  return index;
}

function listKeys(schema: unknown, depth: number): string[] {
  const { properties = {} } = (schema ?? {}) as { properties?: object };
  return Object.entries(properties).flatMap(([key, child]) => [
    key,
    ...(depth > 1 ? listKeys(child, depth - 1) : []),
  ]);
}
