import { isConversational } from '../../../shared/store/collection-definition.js';
import type { Project } from '../../project/project.js';
import { syncBindings } from '../bindings.js';
import type { Binding } from '../cloud/cloud-state.js';
import type { Deployment } from '../deployment.js';
import type { CloudFunction } from '../services/cloud-function.js';
import {
  checkSecrets,
  generateSecrets,
  grantSecrets,
  type SecretVersions,
} from '../services/secrets.js';
import { accountEmail, accountMember, BUILDER, databaseIds, TASKS } from '../target/names.js';
import type { Target } from '../target/read-target.js';
import { createAccounts, describeAccountWait } from './provision-accounts.js';
import { provisionBucket } from './provision-bucket.js';
import { checkDatabases, provisionDatabase } from './provision-firestore.js';
import { provisionQueue } from './provision-queue.js';

const APIS = [
  'run',
  'cloudbuild',
  'artifactregistry',
  'firestore',
  'secretmanager',
  'iam',
  'cloudresourcemanager',
  'logging',
];

/** All that needs wide rights and no code: APIs, accounts, databases, secrets, the queue, the bucket and roles. */
export async function provision(
  deployment: Deployment,
  functions: CloudFunction[],
  { root, collections }: Project,
): Promise<SecretVersions> {
  const { target, state } = deployment;
  const enabled = await state.apis();
  const versions = await checkSecrets(deployment, functions, enabled);
  const apis = listApis(functions).filter((api) => !enabled.includes(api));
  if (apis.length > 0)
    await deployment.apply([{ title: 'Enabling APIs', args: ['services', 'enable', ...apis] }]);

  const ids = [...new Set(functions.flatMap(({ databases }) => databases.map(({ id }) => id)))];
  const databases = await checkDatabases(deployment, ids);
  // Roles take minutes to apply, so they come before all else that takes time.
  const accounts = await provisionRoles(deployment, functions);
  await generateSecrets(deployment, functions, versions);
  await grantSecrets(deployment, functions, versions);
  await provisionQueue(deployment, functions, accounts);
  await provisionBucket(deployment, functions, accounts, root);

  const { app, conversations } = databaseIds(target);
  for (const id of [conversations, app].filter((one) => ids.includes(one))) {
    const held = collections.filter((one) => isConversational(one) === (id === conversations));
    await provisionDatabase(deployment, id, held, databases.includes(id));
  }
  return versions;
}

export function listAccounts(functions: CloudFunction[]): string[] {
  const usesQueue = functions.some(({ queue }) => queue);
  return [BUILDER, ...(usesQueue ? [TASKS] : []), ...functions.map(({ name }) => name)];
}

/** Creates the accounts and grants their roles on the project. Gives the emails of all of them. */
async function provisionRoles(
  deployment: Deployment,
  functions: CloudFunction[],
): Promise<string[]> {
  const { target, state } = deployment;
  const existing = await state.accounts();
  const names = listAccounts(functions);
  const missing = names.filter((name) => !existing.includes(accountEmail(target, name)));
  const wait = describeAccountWait(missing.length);
  if (wait) deployment.report(wait);

  const resource = ['projects', target.project];
  const builds = { role: 'roles/run.builder', member: accountMember(target, BUILDER) };
  const isFirst = missing.includes(BUILDER);
  if (isFirst) {
    // The first build needs this role, which can spread while the other accounts wait for the quota.
    await createAccounts(deployment, [BUILDER]);
    await syncBindings(deployment, { resource, wanted: [builds], governs: () => false });
  }
  await createAccounts(
    deployment,
    missing.filter((name) => name !== BUILDER),
  );

  const accounts = [...existing, ...missing.map((name) => accountEmail(target, name))];
  const ours = accounts.map((email) => `serviceAccount:${email}`);
  await syncBindings(deployment, {
    resource,
    wanted: [...(isFirst ? [] : [builds]), ...functions.flatMap((one) => listRoles(target, one))],
    governs: ({ member }) => ours.includes(member) && !(isFirst && member === builds.member),
  });
  return accounts;
}

function listApis(functions: CloudFunction[]): string[] {
  const needed = functions.flatMap(({ roles, cloudSql, vpc, sweepSchedule, queue, takesFiles }) => [
    roles.includes('roles/aiplatform.user') && 'aiplatform',
    cloudSql && 'sqladmin',
    cloudSql && 'sql-component',
    vpc && ('connector' in vpc ? 'vpcaccess' : 'compute'),
    sweepSchedule && 'cloudscheduler',
    queue && 'cloudtasks',
    takesFiles && 'storage',
  ]);
  return [...new Set([...APIS, ...needed])].flatMap((api) => (api ? `${api}.googleapis.com` : []));
}

function listRoles(target: Target, { name, roles, databases }: CloudFunction): Binding[] {
  const member = `serviceAccount:${accountEmail(target, name)}`;
  const onDatabases = databases.map(({ id, access }) => ({
    role: access === 'write' ? 'roles/datastore.user' : 'roles/datastore.viewer',
    member,
    condition: {
      expression: `resource.name=="projects/${target.project}/databases/${id}"`,
      title: `Only ${id}`,
    },
  }));
  return [...onDatabases, ...[...new Set(roles)].map((role) => ({ role, member }))];
}
