// Runs in a child process, bundled with the project and ahead of its modules.
import { format } from 'node:util';
import { readLimits, usesQueue } from '../../../shared/agent/agent-options.js';
import type { Agent } from '../../../shared/agent/define-agent.js';
import { authKindOf } from '../../../shared/auth/identity.js';
import { declaredCollections } from '../../../shared/store/collection-definition.js';
import type { Home, Project } from '../../project/project.js';

type Exports = Record<string, unknown>;

export type Findings = Omit<Project, 'root'>;

export type ProbeReport = Findings | { error: string; stack?: string };

/** The project's modules, in the order in which they finished loading. */
const modules: { file: string; exports: Exports }[] = [];

const warnings: string[] = [];

console.warn = (...parts: unknown[]) => void warnings.push(format(...parts));
process.on('uncaughtException', (error: unknown) =>
  report(
    error instanceof Error
      ? { error: error.message, stack: error.stack }
      : { error: String(error) },
  ),
);

export function noteModule(file: string, exports: Exports): void {
  modules.push({ file, exports });
}

/** Reports on the agent, once it has loaded. */
export function probe(agentFile: string, exports: Exports): void {
  report(describeAgent(agentFile, exports));
}

function report(findings: ProbeReport): void {
  process.send?.(findings);
}

function describeAgent(file: string, exports: Exports): Findings {
  const agent = exports.default as Agent | undefined;
  if (agent?.kind !== 'surehand.agent') {
    throw new Error('The agent file needs `export default defineAgent({ … })`.');
  }
  const { authenticate, limits, mcp, trustedAccounts = [], webhooks = [] } = agent.options;
  if (!Array.isArray(webhooks) || webhooks.some((one) => one?.kind !== 'surehand.webhook'))
    throw new Error("The agent's webhooks must be a list of what defineWebhook gives.");
  return {
    agent: {
      file,
      cloud: agent.cloud,
      authKind: authKindOf(authenticate),
      secondsPerTurn: readLimits(limits).secondsPerTurn,
      usesQueue: usesQueue(agent.options),
      takesFiles: Boolean(agent.options.files),
      admitsGuests: Boolean(agent.options.guests),
      retentionDays: readLimits(limits).retentionDays,
      isAudited: agent.options.audit !== undefined,
      trustedAccounts,
      allowedOrigins: agent.options.allowedOrigins,
      mcp,
    },
    tools: agent.tools.map((tool) => ({
      manifest: tool.manifest,
      cloud: tool.cloud,
      hasSweep: tool.sweep !== undefined,
      toolset: tool.toolset?.name,
      ...findHome(
        tool.toolset?.tools.find(({ manifest }) => manifest === tool.manifest) ?? tool,
        file,
      ),
    })),
    toolsets: [...new Set(agent.tools.flatMap(({ toolset }) => toolset ?? []))].map((toolset) => ({
      name: toolset.name,
      instructions: toolset.instructions,
      onDemand: toolset.onDemand,
      cloud: toolset.cloud,
      ...findHome(toolset, file),
    })),
    webhooks: webhooks.map((webhook) => ({
      name: webhook.name,
      trusted: webhook.trusted,
      cloud: webhook.cloud,
      ...findHome(webhook, file),
    })),
    collections: declaredCollections(),
    warnings,
  };
}

function findHome(definition: object, agentFile: string): Home {
  // A barrel finishes loading after the module that it re-exports.
  const home = modules.find((module) => Object.values(module.exports).includes(definition));
  const names = Object.keys(home?.exports ?? {});
  return {
    file: home?.file ?? agentFile,
    exportNames: names.filter((name) => home?.exports[name] === definition),
    otherExports: names.filter((name) => home?.exports[name] !== definition),
  };
}
