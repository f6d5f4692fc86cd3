import { checkOptionNames } from './definition/check-option-names.js';
import type { CloudSettings } from './definition/cloud-settings.js';
import type { Tool, Toolset } from './definition/tool.js';
import { checkFunctionName } from './manifest/build-manifest.js';

export interface ToolsetDefinition {
  /** Its function's. The model does not see it. */
  name: string;
  tools: Tool[];
  /** They join the system prompt of a user who may call any of the tools. */
  instructions?: string;
  /** Its tools are declared only once the model has found them, by `findTools`. For a toolset of many. */
  onDemand?: boolean;
  cloud?: CloudSettings;
}

const LISTS = ['secrets', 'optionalSecrets', 'secretFlags', 'roles', 'packages', 'files'] as const;

/**
 * Deploys several tools as one function, with one identity. It goes in the agent's `tools`.
 * @example export default defineToolset({ name: 'crm', tools: operations.map(toTool) });
 */
export function defineToolset(definition: ToolsetDefinition): Toolset {
  const { name, tools, instructions, onDemand, cloud = {} } = definition;
  const owner = `Toolset ${JSON.stringify(name)}`;
  checkOptionNames(owner, definition, ['name', 'tools', 'instructions', 'onDemand', 'cloud']);
  try {
    checkFunctionName(name);
    if (!Array.isArray(tools) || tools.length === 0) throw new Error('it needs a list of tools.');
    const stranger = tools.findIndex((tool) => tool?.kind !== 'surehand.tool');
    if (stranger >= 0) throw new Error(`tools[${stranger}] was not made by defineTool.`);
    const needs = tools.reduce(addNeeds, cloud);
    return Object.freeze({
      kind: 'surehand.toolset',
      name,
      tools: [...tools],
      instructions,
      onDemand,
      cloud: needs,
    });
  } catch (cause) {
    throw new Error(`${owner}: ${(cause as Error).message}`, { cause });
  }
}

/** Every tool of a list, each knowing its toolset. Anything else is left for `checkTools` to name. */
export function listTools(entries: (Tool | Toolset)[]): Tool[] {
  if (!Array.isArray(entries)) return entries;
  return entries.flatMap((entry) =>
    entry?.kind === 'surehand.toolset'
      ? entry.tools.map((tool) => ({ ...tool, toolset: entry }))
      : entry,
  );
}

/** What a tool must be granted is granted to its toolset. How the function runs is the toolset's to say. */
function addNeeds(shared: CloudSettings, tool: Tool): CloudSettings {
  const { firestore, variables, ...others } = tool.cloud;
  const own = Object.keys(others).find((key) => !(LISTS as readonly string[]).includes(key));
  if (own)
    throw new Error(
      `${tool.manifest.name} has cloud.${own}, which only the toolset's cloud can have.`,
    );
  const [rival] =
    Object.entries(variables ?? {}).find(
      ([key, value]) => (shared.variables?.[key] ?? value) !== value,
    ) ?? [];
  if (rival) throw new Error(`${tool.manifest.name} gives the variable ${rival} a second value.`);

  const merged = { ...shared };
  if (variables) merged.variables = { ...shared.variables, ...variables };
  if (firestore && shared.firestore !== 'write') merged.firestore = firestore;
  for (const key of LISTS) {
    if (others[key]) merged[key] = [...new Set([...(shared[key] ?? []), ...others[key]])];
  }
  return merged;
}
