import { createHash } from 'node:crypto';
import type { Target } from './read-target.js';

/** Stands in for a function's name. No tool can have it. */
export const BUILDER = '-builder';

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
  return shorten(`${name === BUILDER ? 'sh' : 'sh-fn'}-${serviceName(target, name)}`, 30);
}

export function accountEmail(target: Target, name: string): string {
  return `${accountId(target, name)}@${target.project}.iam.gserviceaccount.com`;
}

/** Marks services, by a label, and accounts, by their description, as this deployment's. */
export function deploymentName({ prefix }: Target): string {
  return prefix ? `surehand-${prefix}` : 'surehand';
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

function shorten(name: string, length: number): string {
  return name.length <= length ? name : `${name.slice(0, length - 7)}-${digest(name).slice(0, 6)}`;
}
