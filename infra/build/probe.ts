import type { CloudSettings } from '../../shared/tool/cloud-settings.js';
import type { ToolManifest } from '../../shared/tool/manifest.js';
import type { ProjectTool } from './project.js';

type Exports = Record<string, unknown>;

interface AgentShape {
  kind?: string;
  cloud?: CloudSettings;
  tools: { manifest: ToolManifest; cloud?: CloudSettings }[];
}

export interface Findings {
  cloud: CloudSettings;
  tools: (Omit<ProjectTool, 'file'> & { file?: string })[];
}

export type ProbeReport = Findings | { error: string };

/** The project's modules, in the order in which they finished loading. */
const modules: { file: string; exports: Exports }[] = [];

export function noteModule(file: string, exports: Exports): void {
  modules.push({ file, exports });
}

/** Runs in a child process, bundled with the project: loads the agent and reports on it. */
export async function probe(loadAgent: () => Promise<Exports>): Promise<void> {
  const report: ProbeReport = await loadAgent()
    .then(describeAgent)
    .catch((error: unknown) => ({ error: error instanceof Error ? error.message : String(error) }));
  process.send?.(report);
}

function describeAgent(exports: Exports): Findings {
  const agent = exports.default as AgentShape | undefined;
  if (agent?.kind !== 'surehand.agent') {
    throw new Error('The agent file needs `export default defineAgent({ … })`.');
  }
  const tools = agent.tools.map((tool) => {
    // A barrel finishes loading after the module that it re-exports.
    const home = modules.find((module) => Object.values(module.exports).includes(tool));
    const names = Object.keys(home?.exports ?? {});
    return {
      manifest: tool.manifest,
      cloud: tool.cloud ?? {},
      file: home?.file,
      exportNames: names.filter((name) => home?.exports[name] === tool),
      otherExports: names.filter((name) => home?.exports[name] !== tool),
    };
  });
  return { cloud: agent.cloud ?? {}, tools };
}
