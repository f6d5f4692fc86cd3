import type { BuiltProject } from '../build/build-project.js';
import { mapLimited } from '../common/map-limited.js';
import { UsageError } from '../common/usage-error.js';
import { AGENT, MCP, type FunctionKind } from '../project/project.js';
import type { Service } from './cloud/read-service.js';
import type { Deployment } from './deployment.js';
import { checkHealth, withHealthKey, writeCurlLine } from './health/check-health.js';
import { provision } from './provision/provision.js';
import { checkBucket } from './provision/provision-bucket.js';
import { checkQueue } from './services/check-queue.js';
import { grantCallers, scheduleSweeps } from './services/connect-function.js';
import { deployFunction } from './services/deploy-function.js';
import type { CloudFunction } from './services/cloud-function.js';
import { describeFunctions } from './services/describe-functions.js';
import { closeLeftover, closeService } from './services/public-access.js';
import { checkSecrets, flagSecrets } from './services/secrets.js';
import { summarizePlan } from './summarize-plan.js';
import {
  accountMember,
  deploymentName,
  LABELS,
  serviceMember,
  serviceName,
  serviceUrl,
  TASKS,
} from './target/names.js';

const CALLED_FIRST: FunctionKind[][] = [['tool'], ['mcp', 'agent', 'wakeups'], ['webhook']];

export interface DeployOptions {
  /** The functions whose code to deploy. None means all. */
  names: string[];
  only?: 'provision' | 'code';
  healthCheck: boolean;
}

/** Every step compares what is there with what is declared, so running it again goes on from a failure. */
export async function deploy(
  deployment: Deployment,
  { project, bundles }: BuiltProject,
  { names, only, healthCheck }: DeployOptions,
): Promise<void> {
  const { target, state } = deployment;
  const functions = describeFunctions(deployment, project, bundles);
  const chosen = choose(functions, names);
  const agent = functions.find(({ name }) => name === AGENT);
  if (project.agent.admitsGuests && !agent?.isPublic) {
    console.error(
      `Warning: the agent has guests, but its function is private, so a visitor's browser cannot reach it. To open it, give it ${project.agent.authKind === 'backend' ? 'an authenticate for end users' : 'cloud: { public: true }'}.`,
    );
  }
  if (deployment.dryRun) {
    const provisioned = only === 'code' ? [] : functions;
    console.log(
      summarizePlan(target, { provisioned, deployed: only === 'provision' ? [] : chosen }),
    );
  }
  // Services can be listed only once their API is on, which provisioning sees to.
  if (only !== 'code' && (await state.apis()).includes('run.googleapis.com'))
    refuseStrangers(deployment, functions, await state.services());
  const versions =
    only === 'code'
      ? await checkSecrets(deployment, chosen)
      : await provision(deployment, functions, project);

  const before = await state.services();
  const serviceOf = (name: string, services = before): Service | undefined =>
    services.find((service) => service.name === serviceName(target, name));
  refuseStrangers(deployment, functions, before);
  if (only === 'code') await checkBucket(deployment, chosen);
  if (only !== 'provision') {
    const scope = {
      provisions: only !== 'code',
      deploysAgent: chosen.some((one) => one === agent),
    };
    await checkQueue(deployment, agent, serviceOf(AGENT), scope);
  }
  const present = only === 'provision' ? functions.filter(({ name }) => serviceOf(name)) : chosen;

  const managed = listManagedCallers(deployment, functions, before);
  const isFirstDeploy = !functions.some(({ name }) => serviceOf(name));
  for (const group of groupInOrder(present, isFirstDeploy)) {
    await mapLimited(group, async (one) => {
      const service = serviceOf(one.name);
      // A private function may believe whoever calls it, so it is closed before its code arrives.
      const closesFirst = service && !one.isPublic;
      if (closesFirst) {
        await closeService(deployment, service);
        await grantCallers(deployment, one, service, managed);
      }
      if (only !== 'provision')
        await deployFunction(
          deployment,
          withHealthKey(deployment, one, service),
          versions,
          service,
        );
      if (!closesFirst) await grantCallers(deployment, one, service, managed);
    });
  }
  if (only !== 'code') {
    // Also for functions whose code comes later, since `--only code` may not schedule.
    await scheduleSweeps(deployment, functions);
    await mapLimited(listLeftovers(deployment, functions, before), (service) =>
      closeLeftover(deployment, service),
    );
  }
  if (only === 'provision' || deployment.dryRun) return;

  for (const note of listNotes(deployment, functions, chosen, before)) deployment.report(note);
  for (const one of functions.filter((other) => !chosen.includes(other))) {
    const flags = Object.keys(flagSecrets(deployment, one, versions));
    const lacking = flags.find((flag) => serviceOf(one.name)?.variables.includes(flag) === false);
    if (lacking)
      deployment.report(`${one.name} lacks ${lacking}. Run: surehand deploy ${one.name}`);
  }
  const after = await state.services();
  // A service has two addresses. Signatures and the audience of ID tokens are held to this one.
  const addressOf = (name: string): string => serviceUrl(target, name, deployment.projectNumber);
  if (project.agent.mcp && serviceOf(MCP, after))
    console.log(`The MCP server is at ${addressOf(MCP)}`);
  for (const { name } of project.webhooks.filter((webhook) => serviceOf(webhook.name, after)))
    console.log(`The webhook ${name} is at ${addressOf(name)}/`);
  const { url, healthKey } = serviceOf(AGENT, after) ?? {};
  if (!url) return deployment.report('The agent is not deployed yet. Run: surehand deploy');
  const isPublic = agent?.isPublic ?? false;
  if (healthCheck)
    await checkHealth({ url, isPublic, healthKey }, (progress) => deployment.report(progress));
  console.log(`The agent is at ${addressOf(AGENT)}\nStart a session:`);
  console.log(
    writeCurlLine(addressOf(AGENT), { isPublic, forBackend: project.agent.authKind === 'backend' }),
  );
}

function choose(functions: CloudFunction[], names: string[]): CloudFunction[] {
  const known = functions.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown)
    throw new UsageError(`There is no function ${unknown}. Choose from ${known.join(', ')}.`);
  return functions.filter(({ name }) => names.length === 0 || names.includes(name));
}

/** gcloud creates the region's image repository if it is missing, and fails if it loses a race to. */
function groupInOrder(functions: CloudFunction[], isFirstDeploy: boolean): CloudFunction[][] {
  const alone = functions.slice(0, isFirstDeploy ? 1 : 0);
  const rest = functions.slice(alone.length);
  const groups = CALLED_FIRST.map((kinds) => rest.filter(({ kind }) => kinds.includes(kind)));
  return [alone, ...groups];
}

/** A webhook that is no longer trusted, or no longer in the project, must lose its way to the agent. */
function listManagedCallers(
  deployment: Deployment,
  functions: CloudFunction[],
  services: Service[],
): string[] {
  const { target } = deployment;
  const webhooks = functions.filter(({ kind }) => kind === 'webhook').map(({ name }) => name);
  return [
    ...[TASKS, ...webhooks].map((name) => accountMember(target, name)),
    ...listLeftovers(deployment, functions, services).map(({ name }) =>
      serviceMember(target, name),
    ),
  ];
}

function listLeftovers(
  { target }: Deployment,
  functions: CloudFunction[],
  services: Service[],
): Service[] {
  return services
    .filter(({ labels }) => labels[LABELS.deployment] === deploymentName(target))
    .filter((service) => !functions.some(({ name }) => serviceName(target, name) === service.name));
}

function refuseStrangers(
  { target }: Deployment,
  functions: CloudFunction[],
  services: Service[],
): void {
  const names = functions.map(({ name }) => serviceName(target, name));
  const stranger = services.find(
    ({ name, labels }) =>
      names.includes(name) && labels[LABELS.deployment] !== deploymentName(target),
  );
  if (!stranger) return;
  throw new Error(
    `The service ${stranger.name} exists, and is not this deployment's. Set a "prefix" in surehand.json.`,
  );
}

function listNotes(
  deployment: Deployment,
  functions: CloudFunction[],
  chosen: CloudFunction[],
  before: Service[],
): string[] {
  const { target } = deployment;
  const ours = before.filter(({ labels }) => labels[LABELS.deployment] === deploymentName(target));
  const left = listLeftovers(deployment, functions, before);
  const outgrown = chosen.some(({ name }) => name === AGENT)
    ? []
    : chosen.filter(
        ({ name, rulesDigest }) =>
          ours.find((service) => service.name === serviceName(target, name))?.labels[
            LABELS.rules
          ] !== rulesDigest,
      );
  return [
    ...left.map(
      ({ name }) =>
        `${name} is no longer in the project. To remove it, run: gcloud run services delete ${name} --region=${target.region} --project=${target.project}`,
    ),
    ...outgrown.map(({ name, kind }) =>
      kind === 'webhook' || kind === 'wakeups'
        ? `${name} is new, or whether it is trusted changed. Run: surehand deploy`
        : `${name} is new, or its remember, after or sensitive fields changed. Run: surehand deploy agent`,
    ),
  ];
}
