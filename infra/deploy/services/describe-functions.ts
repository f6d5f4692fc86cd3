import { relative } from 'node:path';
import type { CloudSettings } from '../../../shared/tool/definition/cloud-settings.js';
import { mcpMayOffer } from '../../../shared/tool/protocol/manifest.js';
import { toolUrlVariable } from '../../../shared/toolbox/tool-url.js';
import type { Bundle } from '../../build/bundle/bundle.js';
import { OWN_SECRETS } from '../../project/own-secrets.js';
import {
  AGENT,
  listToolFunctions,
  MCP,
  WAKEUPS,
  type FunctionKind,
  type Project,
  type ProjectTool,
  type ToolFunction,
} from '../../project/project.js';
import type { Deployment } from '../deployment.js';
import { cloudSchema, parseSettings } from '../target/cloud-schema.js';
import { accountMember, bucketName, databaseIds, digest, serviceUrl } from '../target/names.js';
import { mergeCloud, type Target } from '../target/read-target.js';
import type { CloudFunction } from './cloud-function.js';
import { asWakeups, asWebhook, listWebhookVariables, withWaiting } from './describe-waiting.js';

export function describeFunctions(
  { target, projectNumber }: Pick<Deployment, 'target' | 'projectNumber'>,
  project: Project,
  bundles: Map<string, Bundle>,
): CloudFunction[] {
  const unknown = Object.keys(target.functions).find((name) => !bundles.has(name));
  if (unknown)
    throw new Error(`surehand.json has settings for ${unknown}, which is not a function.`);

  const place = { target, projectNumber };
  function describe(kind: FunctionKind, name: string, declared: CloudSettings): CloudFunction {
    const common = describeCommon(
      target,
      name,
      declared,
      bundles.get(name) as Bundle,
      project.root,
    );
    if (common.queue && kind !== 'agent' && kind !== 'mcp')
      throw new Error(`${name} has cloud.queue, which is a setting of the agent.`);
    const reach = common.roles.find((role) => /^roles\/storage\.(admin|object|folder)/.test(role));
    if (reach && project.agent.takesFiles && kind !== 'agent') {
      throw new Error(
        `${name} has ${reach} on the whole project, which would reach users' files. Remove it from roles, and grant it on the bucket that ${name} needs.`,
      );
    }
    const variables = { ...common.variables, ...listWebhookVariables(project, place) };
    // The MCP function's settings may be the very object that the agent's are.
    return { ...common, kind, variables, queue: kind === 'agent' && common.queue };
  }
  const { agent } = project;
  const toolFunctions = listToolFunctions(project);
  const offered = toolFunctions
    .filter((one) => agent.mcp && mcpMayOffer(one.tools, agent.isAudited))
    .flatMap((one) => one.tools);
  const tools = toolFunctions.map((one) => {
    const fronts = one.tools.some((tool) => offered.includes(tool)) ? [AGENT, MCP] : [AGENT];
    const callers = fronts.map((name) => accountMember(target, name));
    return asTool(describe('tool', one.name, one.cloud), one, callers);
  });
  const front = (
    name: typeof AGENT | typeof MCP,
    declared: CloudSettings,
    called: ProjectTool[],
  ): CloudFunction => asFront(describe(name, name, declared), project, called, place);
  return [
    ...tools,
    ...(agent.mcp ? [front(MCP, agent.mcp, offered)] : []),
    withWaiting(asAgent(front(AGENT, agent.cloud, project.tools), project, place), project, place),
    ...(project.webhooks.length > 0
      ? [asWakeups(describe('wakeups', WAKEUPS, {}), project, place)]
      : []),
    ...project.webhooks.map((webhook) =>
      asWebhook(describe('webhook', webhook.name, webhook.cloud), webhook, place),
    ),
  ];
}

function describeCommon(
  target: Target,
  name: string,
  declared: CloudSettings,
  bundle: Bundle,
  root: string,
): Omit<CloudFunction, 'kind'> {
  const cloud = mergeCloud(
    parseSettings(cloudSchema, declared, () => `${name}'s cloud`),
    target.functions[name],
  );
  const { app } = databaseIds(target);
  const code = bundle.files['index.js'] ?? '';
  // The agent's bundle always holds the store, for its conversations.
  if (name !== AGENT && !cloud.firestore && code.includes('function createFirestoreStore(')) {
    throw new Error(
      `${name} uses the store, and would be refused by Firestore. Give it cloud: { firestore: 'read' } or 'write'.`,
    );
  }
  // The bundler has dropped what the function does not use, the names of these secrets with it.
  const generated = OWN_SECRETS.filter((secret) => code.includes(secret));
  return {
    ...cloud,
    name,
    source: relative(root, bundle.directory),
    sourceDigest: digest(
      bundle.files,
      ...Object.entries(bundle.shipped).map(([path, bytes]) => [path, bytes.toString('base64')]),
    ),
    rulesDigest: '',
    isPublic: cloud.public ?? false,
    variables: {
      GOOGLE_CLOUD_PROJECT: target.project,
      ...(cloud.firestore && { SUREHAND_DATABASE: app }),
      ...target.variables,
      ...cloud.variables,
    },
    secrets: [...new Set([...generated, ...(cloud.secrets ?? [])])],
    roles: [...(cloud.roles ?? []), ...(cloud.cloudSql ? ['roles/cloudsql.client'] : [])],
    callers: cloud.callers ?? [],
    databases: cloud.firestore ? [{ id: app, access: cloud.firestore }] : [],
  };
}

function asTool(
  common: CloudFunction,
  { tools, instructions }: ToolFunction,
  callers: string[],
): CloudFunction {
  const { name } = common;
  const manifests = tools.map(({ manifest }) => manifest);
  if (common.isPublic)
    throw new Error(`${name} cannot be public: a tool believes whoever calls it.`);
  const guarded = manifests.find((manifest) => !mcpMayOffer([{ manifest }], false));
  if (common.callers.length > 0 && guarded) {
    throw new Error(
      `${guarded.name} has confirm, after, a budget, a lock or a sensitive field, so only the agent may call it. Remove its callers.`,
    );
  }
  if (common.sweepSchedule && !tools.some(({ hasSweep }) => hasSweep))
    throw new Error(`${name} has a sweepSchedule but no sweep.`);
  const slowest = Math.max(...manifests.map(({ timeoutSeconds }) => timeoutSeconds));
  const rules = manifests.flatMap(({ remember, after, sensitive }) => [remember, after, sensitive]);
  // The agent's bundle also holds a toolset's instructions, and the names of its tools.
  const held = tools[0]?.toolset ? [instructions ?? '', manifests.map((one) => one.name)] : [];
  return {
    timeoutSeconds: Math.min(3600, Math.ceil(slowest) + 60),
    ...common,
    rulesDigest: digest(...rules, ...held),
    callers: [...callers, ...common.callers],
  };
}

/** A function that takes users' requests, and calls tools for them. */
function asFront(
  common: CloudFunction,
  { agent }: Project,
  tools: ProjectTool[],
  { target, projectNumber }: Pick<Deployment, 'target' | 'projectNumber'>,
): CloudFunction {
  if (common.isPublic && agent.authKind === 'backend') {
    throw new Error(
      'The agent believes X-User-Id, so it cannot be public. Give it an authenticate for end users.',
    );
  }
  const slowestTool = Math.max(0, ...tools.map(({ manifest }) => manifest.timeoutSeconds));
  const urls = tools
    .map(({ manifest, toolset }) => toolset ?? manifest.name)
    .map((name) => [toolUrlVariable(name), serviceUrl(target, name, projectNumber)] as const);
  return {
    timeoutSeconds: Math.min(3600, Math.ceil(agent.secondsPerTurn + slowestTool) + 60),
    ...common,
    isPublic: common.public ?? agent.authKind === 'end-users',
    variables: { ...common.variables, ...Object.fromEntries(urls) },
  };
}

function asAgent(
  front: CloudFunction,
  { agent: { takesFiles } }: Project,
  { target, projectNumber }: Pick<Deployment, 'target' | 'projectNumber'>,
): CloudFunction {
  const { conversations } = databaseIds(target);
  const usesVertex = !front.secrets.some((secret) => /^(GEMINI|GOOGLE)_API_KEY$/.test(secret));
  return {
    ...front,
    takesFiles,
    variables: {
      ...(usesVertex && { GOOGLE_GENAI_USE_ENTERPRISE: 'true', GOOGLE_CLOUD_LOCATION: 'global' }),
      ...front.variables,
      SUREHAND_CONVERSATIONS_DATABASE: conversations,
      ...(takesFiles && { SUREHAND_BUCKET: bucketName(target, projectNumber) }),
    },
    roles: [...front.roles, ...(usesVertex ? ['roles/aiplatform.user'] : [])],
    databases: [...front.databases, { id: conversations, access: 'write' }],
  };
}
