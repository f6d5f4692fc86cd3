import { webhookUrlVariable } from '../../../shared/webhook/webhook-url.js';
import { AGENT, WAKEUPS, type Project, type ProjectWebhook } from '../../project/project.js';
import type { Deployment } from '../deployment.js';
import {
  accountEmail,
  accountMember,
  digest,
  queuePath,
  serviceUrl,
  TASKS,
} from '../target/names.js';
import type { CloudFunction } from './cloud-function.js';

type Place = Pick<Deployment, 'target' | 'projectNumber'>;

// A turn whose instance died has no task, so its user waits this long for the receipt.
const SWEEP_SCHEDULE = '* * * * *';

/** Adds what the agent needs for its queue and its trusted callers, if it has either. */
export function withWaiting(agent: CloudFunction, project: Project, place: Place): CloudFunction {
  const { target, projectNumber } = place;
  const { trustedAccounts } = project.agent;
  const stranger = trustedAccounts.find((email) => !/^[\w.+-]+@[\w.-]+$/.test(email));
  if (stranger !== undefined) {
    throw new Error(
      `The agent's trustedAccounts has ${JSON.stringify(stranger)}, which is not a service account's email.`,
    );
  }
  const webhooks = project.webhooks
    .filter(({ trusted }) => trusted)
    .map(({ name }) => accountEmail(target, name));
  if (project.agent.usesQueue && agent.queue === false) {
    throw new Error(
      'The agent needs its queue, to finish actions and tell users when no request is waiting. Remove "queue: false" from its cloud or from surehand.json.',
    );
  }
  const queue = project.agent.usesQueue || agent.queue === true;
  const invokers = [
    ...(queue ? [accountEmail(target, TASKS)] : []),
    ...webhooks,
    ...(agent.isPublic ? [] : trustedAccounts),
  ];
  const callers = [...agent.callers, ...invokers.map((email) => `serviceAccount:${email}`)];
  return {
    ...agent,
    queue,
    sweepSchedule: agent.sweepSchedule ?? (queue ? SWEEP_SCHEDULE : undefined),
    callers: [...new Set(callers)],
    variables: {
      ...agent.variables,
      ...(queue && listQueueVariables(place)),
      ...(trustedAccounts.length > 0 && {
        SUREHAND_AGENT_URL: serviceUrl(target, AGENT, projectNumber),
      }),
      ...(webhooks.length > 0 && { SUREHAND_TRUSTED_ACCOUNTS: webhooks.join(',') }),
    },
  };
}

export function asWakeups(common: CloudFunction, project: Project, place: Place): CloudFunction {
  const webhooks = project.webhooks.map(({ name }) => accountMember(place.target, name));
  return {
    timeoutSeconds: 60,
    ...common,
    queue: true,
    callers: [...webhooks, ...common.callers],
    variables: { ...common.variables, ...listQueueVariables(place) },
  };
}

export function asWebhook(
  common: CloudFunction,
  { name, trusted }: ProjectWebhook,
  { target, projectNumber }: Place,
): CloudFunction {
  if (common.sweepSchedule)
    throw new Error(`${name} is a webhook, so it cannot have a sweepSchedule.`);
  return {
    timeoutSeconds: 300,
    ...common,
    isPublic: common.public ?? true,
    rulesDigest: digest(trusted),
    variables: {
      ...common.variables,
      SUREHAND_WAKEUPS_URL: serviceUrl(target, WAKEUPS, projectNumber),
      ...(trusted && { SUREHAND_AGENT_URL: serviceUrl(target, AGENT, projectNumber) }),
    },
  };
}

/** For `webhookUrl`, which any function may call. */
export function listWebhookVariables(
  { webhooks }: Project,
  { target, projectNumber }: Place,
): Record<string, string> {
  return Object.fromEntries(
    webhooks.map(({ name }) => [webhookUrlVariable(name), serviceUrl(target, name, projectNumber)]),
  );
}

function listQueueVariables({ target, projectNumber }: Place): Record<string, string> {
  return {
    SUREHAND_QUEUE: queuePath(target),
    SUREHAND_TASKS_ACCOUNT: accountEmail(target, TASKS),
    SUREHAND_AGENT_URL: serviceUrl(target, AGENT, projectNumber),
  };
}
