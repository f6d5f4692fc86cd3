import { createHash } from 'node:crypto';
import type { Target } from './read-target.js';

/** Stands in for a function's name. No tool can have it. */
export const BUILDER = '-builder';

/** Likewise, for the account that the queue's tasks and the agent's sweep are signed as. */
export const TASKS = '-tasks';

export const LABELS = {
  deployment: 'surehand-deployment',
  digest: 'surehand-digest',
  rules: 'surehand-rules',
};

export function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

export function serviceName({ prefix }: Target, name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1-$2').split(/[-_]+/);
  return shorten([prefix, ...words].filter(Boolean).join('-').toLowerCase(), 49);
}

export function serviceUrl(target: Target, name: string, projectNumber: string): string {
  return `https://${serviceName(target, name)}-${projectNumber}.${target.region}.run.app`;
}

export function accountId(target: Target, name: string): string {
  const service = serviceName(target, name);
  return name === BUILDER || name === TASKS ? shorten(`sh-${service}`, 30) : accountIdOf(service);
}

/** The account of a service, whose function the project may no longer have. */
export function serviceMember({ project }: Target, service: string): string {
  return `serviceAccount:${accountIdOf(service)}@${project}.iam.gserviceaccount.com`;
}

export function accountEmail(target: Target, name: string): string {
  return `${accountId(target, name)}@${target.project}.iam.gserviceaccount.com`;
}

export function accountMember(target: Target, name: string): string {
  return `serviceAccount:${accountEmail(target, name)}`;
}

/** Marks services, by a label, and accounts, by their description, as this deployment's. */
export function deploymentName({ prefix }: Target): string {
  return prefix ? `surehand-${prefix}` : 'surehand';
}

export function queueId(target: Target): string {
  return deploymentName(target);
}

export function queuePath(target: Target): string {
  return `projects/${target.project}/locations/${target.region}/queues/${queueId(target)}`;
}

/** All of Google Cloud shares these names. The longest prefix leaves 14 characters for the number. */
export function bucketName(target: Target, projectNumber: string): string {
  return `${deploymentName(target)}-files-${projectNumber}`;
}

export function secretId({ prefix }: Target, variable: string): string {
  return prefix ? `${prefix}-${variable}` : variable;
}

export function databaseIds(target: Target): { app: string; conversations: string } {
  const name = deploymentName(target);
  return {
    app: target.prefix ? `${name}-app` : '(default)',
    conversations: `${name}-conversations`,
  };
}

function accountIdOf(service: string): string {
  return shorten(`sh-fn-${service}`, 30);
}

function shorten(name: string, length: number): string {
  return name.length <= length ? name : `${name.slice(0, length - 7)}-${digest(name).slice(0, 6)}`;
}
