import { syncBindings } from './bindings.js';
import { deleteJob, jobId, listJobs } from './connect-function.js';
import { LABELS } from './deploy-function.js';
import type { Deployment } from './deployment.js';
import { deploymentName } from './names.js';

/** Removes the deployment's functions, schedules and accounts. Data and secrets stay. */
export async function undeploy(
  deployment: Deployment,
  confirm: (question: string) => Promise<boolean>,
): Promise<void> {
  const { target, state } = deployment;
  const [allServices, accounts, jobs] = await Promise.all([
    state.services(),
    state.accounts(),
    listJobs(deployment),
  ]);
  const services = allServices
    .filter(({ labels }) => labels[LABELS.deployment] === deploymentName(target))
    .map(({ name }) => name);
  if (services.length + accounts.length === 0)
    return console.log(`Nothing is deployed in ${target.project}.`);
  const listed = [...services, ...accounts].map((name) => `  ${name}\n`).join('');
  if (
    !(await confirm(`${listed}Remove these from ${target.project}? Data and secrets are kept.`))
  ) {
    throw new Error('Nothing was removed.');
  }

  await deployment.apply(
    jobs
      .filter(({ id }) => services.map(jobId).includes(id))
      .map(({ id }) => deleteJob(target, id)),
  );
  await deployment.apply(
    services.map((name) => ({
      title: `Deleting ${name}`,
      args: ['run', 'services', 'delete', name, `--region=${target.region}`],
    })),
  );
  // A deleted account's bindings linger, and get in the way of a new account of the same name.
  await syncBindings(deployment, {
    resource: ['projects', target.project],
    wanted: [],
    governs: ({ member }) => accounts.includes(member.replace('serviceAccount:', '')),
  });
  await deployment.apply(
    accounts.map((email) => ({
      title: `Deleting ${email}`,
      args: ['iam', 'service-accounts', 'delete', email],
    })),
  );
  console.log('Removed. The databases and secrets are still there.');
}
