import { join, relative } from 'node:path';
import type { Plugin } from 'esbuild';
import type { CloudSettings } from '../../shared/tool/definition/cloud-settings.js';
import { libraryFile } from '../project/library.js';
import {
  AGENT,
  listResidents,
  listToolFunctions,
  MCP,
  WAKEUPS,
  type FunctionKind,
  type Home,
  type Project,
  type ProjectTool,
  type ProjectWebhook,
  type ToolFunction,
} from '../project/project.js';
import { draftBundle, specifier } from './bundle/bundle.js';
import { listDeclaredFiles } from './needs/declared-files.js';
import { meetNeeds, type FunctionDraft } from './needs/meet-needs.js';

/** All that decides a function's bundle, apart from its source files. */
export interface FunctionPlan {
  name: string;
  kind: FunctionKind;
  /** For a webhook: it may speak for users. */
  trusted?: boolean;
  cloud: CloudSettings;
  entry: string;
  /** Source that takes the place of a file, by path. */
  swaps: Record<string, string>;
}

// These bring libraries, which an agent that has no use for them should not have to read.
const SEARCH = 'shared/toolbox/search-tools';
const FILES = {
  // A session from when the agent had `files` must still open, and be deleted.
  'shared/agent/storage/bucket/buckets':
    'export const chooseBucket = () => ({ read() {}, delete() {} });',
  'shared/agent/routes/judge-file': 'export let judgeFile;',
};
const READINGS = 'shared/agent/calls/sources/readings';

export function planFunctions(project: Project): FunctionPlan[] {
  const { agent, webhooks } = project;
  const toolFunctions = listToolFunctions(project);
  const readsTyped = project.tools.some(({ manifest }) =>
    Object.values(manifest.from ?? {})
      .flat()
      .includes('user'),
  );
  const agentPlan: FunctionPlan = {
    name: AGENT,
    kind: 'agent',
    cloud: agent.cloud,
    entry: `import { serveAgent } from ${specifier(libraryFile('shared/agent/serve-agent'))};
      import agent from ${specifier(agent.file)};
      export const handler = serveAgent(agent);`,
    swaps: Object.fromEntries([
      ...toolFunctions.map((one) => [one.file, writeRemote(one)] as const),
      ...webhooks.map((webhook) => [webhook.file, writeAbsentWebhook(webhook)] as const),
      ...(project.toolsets.some(({ onDemand }) => onDemand)
        ? []
        : [[libraryFile(SEARCH), 'export const searchTools = () => [];'] as const]),
      ...Object.entries(agent.takesFiles ? {} : FILES).map(
        ([file, source]) => [libraryFile(file), source] as const,
      ),
      ...(readsTyped
        ? []
        : [[libraryFile(READINGS), 'export const listReadings = () => [];'] as const]),
    ]),
  };
  const toolPlans = toolFunctions.map((one) => planToolFunction(one, project));
  const mcpPlan: FunctionPlan = {
    name: MCP,
    kind: 'mcp',
    cloud: agent.mcp ?? agent.cloud,
    entry: `import { serveMcp } from ${specifier(libraryFile('shared/mcp/serve-mcp'))};
      import agent from ${specifier(agent.file)};
      export const handler = serveMcp(agent);`,
    swaps: {
      ...agentPlan.swaps,
      // It needs the agent's options alone, and must not hold the turn loop or its secret.
      [libraryFile('shared/agent/define-agent')]:
        'export const defineAgent = (options) => ({ options });',
    },
  };
  return [agentPlan, ...toolPlans, mcpPlan, ...planWebhooks(webhooks)];
}

function planToolFunction(
  { kind, name, cloud, file, exportNames, tools }: ToolFunction,
  project: Project,
): FunctionPlan {
  const serve = kind === 'tool' ? 'serveTool' : 'serveToolset';
  const earlier = tools.flatMap(({ manifest }) => manifest.after);
  const homes = [project.agent, ...project.toolsets, ...project.tools].map((home) => home.file);
  // A tool of a toolset may share its file, which then cannot be replaced by the tool's name.
  const hasOwnFile = (tool: ProjectTool): boolean =>
    homes.filter((home) => home === tool.file).length === 1;
  const absent = project.tools.filter(
    (tool) => earlier.includes(tool.manifest.name) && !tools.includes(tool) && hasOwnFile(tool),
  );
  return {
    name,
    kind: 'tool',
    cloud,
    entry: `import { ${serve} } from ${specifier(libraryFile(`shared/tool/server/serve-${kind}`))};
      import { ${JSON.stringify(exportNames[0])} as tool } from ${specifier(file)};
      export const handler = ${serve}(tool);`,
    swaps: Object.fromEntries(absent.map((tool) => [tool.file, writeAbsentTool(tool)])),
  };
}

function planWebhooks(webhooks: ProjectWebhook[]): FunctionPlan[] {
  if (webhooks.length === 0) return [];
  const wakeupsPlan: FunctionPlan = {
    name: WAKEUPS,
    kind: 'wakeups',
    cloud: {},
    entry: `import { serveWakeups } from ${specifier(libraryFile('shared/agent/serve-wakeups'))};
      export const handler = serveWakeups();`,
    swaps: {},
  };
  const plans = webhooks.map(({ name, trusted, cloud, file, exportNames }): FunctionPlan => ({
    name,
    kind: 'webhook',
    trusted,
    cloud,
    entry: `import { serveWebhook } from ${specifier(libraryFile('shared/webhook/serve-webhook'))};
      import { ${JSON.stringify(exportNames[0])} as webhook } from ${specifier(file)};
      export const handler = serveWebhook(webhook);`,
    swaps: {},
  }));
  return [wakeupsPlan, ...plans];
}

/** Bundles one function for `{parent}/{name}/`. */
export async function draftFunction(
  project: Project,
  plan: FunctionPlan,
  parent: string,
  plugins: Plugin[] = [],
): Promise<FunctionDraft> {
  const { root, agent } = project;
  // The MCP function loads the agent's file, and so all that this reads.
  const clouds = plan.name === MCP ? [agent.cloud, plan.cloud] : [plan.cloud];
  const built = await meetNeeds({
    root,
    declaredFiles: clouds.flatMap(({ files }) => listDeclaredFiles(root, plan.name, files)),
    draft: (unbundled) =>
      draftBundle({
        root,
        entry: plan.entry,
        directory: join(parent, plan.name),
        plugins: [swapPlugin(plan.swaps), ...plugins],
        packages: plan.cloud.packages ?? [],
        unbundled,
      }),
  }).catch((error: Error) => {
    throw explainMissingExport(error, project, plan);
  });
  const members = project.tools
    .filter(({ toolset, file }) => toolset && toolset !== plan.name && file !== agent.file)
    .map((tool) => ({ ...tool, kind: 'tool', name: tool.manifest.name }));
  const stowaway = [...listResidents(project), ...members].find(
    ({ name, file }) => name !== plan.name && !plan.swaps[file] && built.sources.includes(file),
  );
  if (stowaway) {
    throw new Error(
      `The ${plan.kind} ${plan.name} imports ${relative(project.root, stowaway.file)}, which defines the ${stowaway.kind} ${stowaway.name}. Move what they share to a file of its own.`,
    );
  }
  return built;
}

function writeRemote(one: ToolFunction): string {
  const { kind, name, instructions, onDemand } = one;
  const manifests = one.tools.map(({ manifest }) => manifest);
  const [make, data] =
    kind === 'tool'
      ? ['remoteTool', manifests[0]]
      : ['remoteToolset', { name, instructions, onDemand, manifests }];
  return `import { ${make} } from ${specifier(libraryFile('shared/toolbox/remote-tool'))};
    const tool = ${make}(JSON.parse(${JSON.stringify(JSON.stringify(data))}));
    ${writeExports('tool', one)}`;
}

/** A tool that imports another for its `after` needs only that one's name. */
function writeAbsentTool(tool: ProjectTool): string {
  return `const tool = ${JSON.stringify({ kind: 'surehand.tool', manifest: { name: tool.manifest.name } })};
    ${writeExports('tool', tool)}`;
}

/** The agent needs to know only that the webhook exists. */
function writeAbsentWebhook(webhook: ProjectWebhook): string {
  const { name, trusted } = webhook;
  return `const webhook = ${JSON.stringify({ kind: 'surehand.webhook', name, trusted, cloud: {} })};
    ${writeExports('webhook', webhook)}`;
}

function writeExports(local: string, { exportNames }: Home): string {
  return `export { ${exportNames.map((name) => `${local} as ${JSON.stringify(name)}`).join(', ')} };`;
}

function swapPlugin(swaps: Record<string, string>): Plugin {
  return {
    name: 'surehand-swap',
    setup(build) {
      build.onLoad({ filter: /\.m?[jt]s$/ }, ({ path }) =>
        swaps[path] === undefined ? undefined : { contents: swaps[path] },
      );
    },
  };
}

function explainMissingExport(cause: Error, project: Project, plan: FunctionPlan): Error {
  const name = /No matching export .* for import "(.+?)"/.exec(cause.message)?.[1] ?? '';
  const owner = listResidents(project).find(
    ({ file, otherExports }) => plan.swaps[file] && otherExports.includes(name),
  );
  if (!owner) return cause;
  const holder = plan.kind === 'tool' ? 'A tool holds no other' : 'The agent holds no';
  const advice = `${holder} ${owner.kind}'s code, so move ${name} out of the ${owner.kind}'s file.`;
  return new Error(`${cause.message}. ${advice}`, { cause });
}
