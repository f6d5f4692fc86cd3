import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AuthKind } from '../../shared/auth/identity.js';
import type { CollectionDefinition } from '../../shared/store/collection-definition.js';
import type { CloudSettings } from '../../shared/tool/definition/cloud-settings.js';
import type { ToolManifest } from '../../shared/tool/protocol/manifest.js';

/** The name of the agent's function. */
export const AGENT = 'agent';
export const MCP = 'mcp';
/** The function that has only `POST /wakeups`. A project has it if it has webhooks. */
export const WAKEUPS = 'wakeups';

/** A toolset's function is of the kind `tool` too. */
export type FunctionKind = 'agent' | 'mcp' | 'wakeups' | 'tool' | 'webhook';

/** Where a tool or a webhook is defined. */
export interface Home {
  /** The agent's file, if no other exports it. */
  file: string;
  /** Every name under which `file` exports it. */
  exportNames: string[];
  /** What else `file` exports. */
  otherExports: string[];
}

export interface ProjectTool extends Home {
  /** The toolset whose function serves it. Its `file` is then the agent's if no other exports it. */
  toolset?: string;
  manifest: ToolManifest;
  cloud: CloudSettings;
  hasSweep: boolean;
}

/** The function of one tool, or of a toolset. */
export interface ToolFunction extends Home {
  kind: 'tool' | 'toolset';
  name: string;
  cloud: CloudSettings;
  instructions?: string;
  onDemand?: boolean;
  tools: ProjectTool[];
}

export interface ProjectWebhook extends Home {
  name: string;
  trusted: boolean;
  cloud: CloudSettings;
}

/** A function that is made from a file of the user's, other than the agent's. */
export interface Resident extends Home {
  kind: 'tool' | 'toolset' | 'webhook';
  name: string;
}

export interface ProjectAgent {
  file: string;
  cloud: CloudSettings;
  /** Whom its `authenticate` is for. That of a user's own making is `unknown`. */
  authKind: AuthKind | 'unknown';
  secondsPerTurn: number;
  usesQueue: boolean;
  takesFiles: boolean;
  admitsGuests: boolean;
  retentionDays: number;
  isAudited: boolean;
  trustedAccounts: string[];
  allowedOrigins?: string[];
  /** Present if the MCP function is to be deployed. */
  mcp?: CloudSettings;
}

export interface Project {
  root: string;
  agent: ProjectAgent;
  tools: ProjectTool[];
  toolsets: Omit<ToolFunction, 'kind' | 'tools'>[];
  webhooks: ProjectWebhook[];
  collections: CollectionDefinition[];
  /** What it passed to `console.warn` as it loaded, such as an option that does not exist. */
  warnings: string[];
}

export function listToolFunctions({ tools, toolsets }: Project): ToolFunction[] {
  const alone = tools.filter(({ toolset }) => toolset === undefined);
  return [
    ...alone.map((tool): ToolFunction => ({
      ...tool,
      kind: 'tool',
      name: tool.manifest.name,
      tools: [tool],
    })),
    ...toolsets.map((toolset): ToolFunction => ({
      ...toolset,
      kind: 'toolset',
      tools: tools.filter((tool) => tool.toolset === toolset.name),
    })),
  ];
}

export function listResidents(project: Project): Resident[] {
  return [
    ...listToolFunctions(project),
    ...project.webhooks.map((webhook): Resident => ({ ...webhook, kind: 'webhook' })),
  ];
}

/** Finds `functions/{name}.ts` or `.js`. */
export function findProjectModule(root: string, name: string): string | undefined {
  return ['.ts', '.js'].map((end) => join(root, 'functions', name + end)).find(existsSync);
}

export function findAgentFile(root: string): string {
  const file = findProjectModule(root, AGENT);
  if (file) return file;
  throw new Error(`There is no functions/agent.ts in ${root}. Run this in a project's folder.`);
}
