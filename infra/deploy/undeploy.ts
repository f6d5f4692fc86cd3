import { mapLimited } from '../common/map-limited.js';
import { syncBindings } from './bindings.js';
import type { Deployment } from './deployment.js';
import { retireBucket } from './provision/provision-bucket.js';
import { retireQueue } from './provision/provision-queue.js';
import { deleteJob, jobId, listJobs } from './services/connect-function.js';
import { listMountedSecrets } from './services/secrets.js';
import { deploymentName, LABELS } from './target/names.js';

/** Removes the deployment's functions, schedules and accounts. Data, secrets and the emptied queue stay. */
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

  // A deleted account's bindings linger. They go first, while the services still name their secrets.
  const secrets = await listMountedSecrets(deployment, allServices);
  await mapLimited(
    [['projects', target.project], ...secrets.map((id) => ['secrets', id])],
    (resource) =>
      syncBindings(deployment, {
        resource,
        wanted: [],
        governs: ({ member }) => accounts.includes(member.replace('serviceAccount:', '')),
      }),
  );
  await retireQueue(deployment, accounts);
  await retireBucket(deployment, accounts);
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
  await deployment.apply(
    accounts.map((email) => ({
      title: `Deleting ${email}`,
      args: ['iam', 'service-accounts', 'delete', email],
    })),
  );
  console.log('Removed. The databases and secrets are still there.');
}
