import { toVariableName } from '../http/variable-name.js';
import type { Tool } from '../tool/definition/tool.js';

/** The variable from which a built agent reads a tool's URL: `SUREHAND_URL_GET_GROUP`. */
export function toolUrlVariable(name: string): string {
  return `SUREHAND_URL_${toVariableName(name)}`;
}

/** The tools of a toolset share its function's. */
export function listUrlVariables(tools: Tool[]): string[] {
  return [
    ...new Set(
      tools.map(({ manifest, toolset }) => toolUrlVariable(toolset?.name ?? manifest.name)),
    ),
  ];
}
