import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '../tool/definition/tool.js';
import type { ToolManifest } from '../tool/protocol/manifest.js';
import { toolUrlVariable } from './tool-url.js';

/** Throws for a set of tools that cannot work together. */
export function checkTools(tools: Tool[]): void {
  if (!Array.isArray(tools)) throw new Error('defineAgent needs a list of tools.');
  const stranger = tools.findIndex((tool) => tool?.kind !== 'surehand.tool');
  if (stranger >= 0) throw new Error(`tools[${stranger}] was not made by defineTool.`);
  const manifests = tools.map((tool) => tool.manifest);
  checkDistinct(manifests.map(({ name }) => name));
  checkToolsetNames(tools);

  const byName = new Map(manifests.map((manifest) => [manifest.name, manifest]));
  const checked = new Set<string>();
  for (const manifest of manifests) checkOrder(manifest, [], byName, checked);
  for (const manifest of manifests) checkSources(manifest, [...byName.keys()]);
  checkBudgets(manifests);
}

/** The local stack serves both under `/tools/{name}`. */
function checkToolsetNames(tools: Tool[]): void {
  const names = tools.map(({ manifest }) => manifest.name);
  for (const { name } of new Set(tools.flatMap(({ toolset }) => toolset ?? []))) {
    if (names.includes(name))
      throw new Error(`The toolset ${name} needs a name that no other toolset or tool has.`);
    names.push(name);
  }
}

function checkSources({ name, from = {} }: ToolManifest, known: string[]): void {
  for (const [path, sources] of Object.entries(from)) {
    const unknown = sources.find(
      (one) => one !== 'user' && !['page', ...known].includes(one.split('.')[0] ?? ''),
    );
    if (unknown === undefined) continue;
    throw new Error(
      `${name} takes ${path} from ${unknown}, which is neither 'user', 'page' nor among the tools (${known.join(', ')}).`,
    );
  }
}

function checkBudgets(manifests: ToolManifest[]): void {
  for (const { name, budget } of manifests) {
    const first = budget && manifests.find((other) => other.budget?.name === budget.name);
    if (!first || isDeepStrictEqual(first.budget, budget)) continue;
    throw new Error(
      `${first.name} and ${name} share the budget ${budget?.name}, so they need the same most, hours and currency.`,
    );
  }
}

function checkDistinct(names: string[]): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(toolUrlVariable(name));
    if (twin === name) throw new Error(`Two tools are named ${name}.`);
    if (twin) throw new Error(`The tools ${twin} and ${name} would be deployed under one name.`);
    seen.set(toolUrlVariable(name), name);
  }
}

function checkOrder(
  { name, after }: ToolManifest,
  path: string[],
  byName: Map<string, ToolManifest>,
  checked: Set<string>,
): void {
  if (path.includes(name)) {
    const cycle = [...path.slice(path.indexOf(name)), name];
    throw new Error(`The order of tools is a cycle: ${cycle.join(' after ')}.`);
  }
  if (checked.has(name)) return;
  for (const earlier of after) {
    const manifest = byName.get(earlier);
    if (!manifest) {
      const known = [...byName.keys()].join(', ');
      throw new Error(`${name} comes after ${earlier}, which is not among the tools (${known}).`);
    }
    checkOrder(manifest, [...path, name], byName, checked);
  }
  checked.add(name);
}
