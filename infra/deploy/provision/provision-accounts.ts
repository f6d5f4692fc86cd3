import type { Deployment } from '../deployment.js';
import { accountId, deploymentName } from '../target/names.js';

const ACCOUNTS_PER_MINUTE = 5;

/** Empty if IAM's quota lets them all be created at once. */
export function describeAccountWait(count: number): string {
  const minutes = Math.ceil(count / ACCOUNTS_PER_MINUTE) - 1;
  if (minutes < 1) return '';
  return `IAM allows about ${ACCOUNTS_PER_MINUTE} new service accounts a minute, so creating ${count} means waiting about ${minutes} min.`;
}

/** One at a time, so that only one of them waits for the quota. */
export async function createAccounts(deployment: Deployment, names: string[]): Promise<void> {
  const { target } = deployment;
  const description = `--description=${deploymentName(target)}`;
  for (const id of names.map((name) => accountId(target, name))) {
    const args = ['iam', 'service-accounts', 'create', id, description];
    await deployment.apply([{ title: `Creating the account ${id}`, args }]);
  }
}
