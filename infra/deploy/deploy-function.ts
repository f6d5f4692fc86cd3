import type { Service } from './cloud-state.js';
import type { Change, Deployment } from './deployment.js';
import type { CloudFunction } from './describe-functions.js';
import { formatList } from './gcloud.js';
import { accountEmail, BUILDER, deploymentName, digest, serviceName } from './names.js';
import { mountSecrets, type SecretVersions } from './secrets.js';

export const LABELS = {
  deployment: 'surehand-deployment',
  digest: 'surehand-digest',
  rules: 'surehand-rules',
};

/** Deploys a function, unless its service is healthy and has this very source and these settings. */
export async function deployFunction(
  deployment: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
  service: Service | undefined,
): Promise<void> {
  const { target } = deployment;
  const name = serviceName(target, one.name);
  const settings = listSettings(deployment, one, versions);
  const current = digest(one.sourceDigest, settings, one.flags);
  if (service?.ready && service.labels[LABELS.digest] === current) {
    deployment.report(
      `${one.name} is unchanged${service.pinned ? ', and stays rolled back' : ''}.`,
    );
    return;
  }
  const labels = {
    [LABELS.deployment]: deploymentName(target),
    [LABELS.digest]: current,
    [LABELS.rules]: one.rulesDigest,
  };
  const args = [
    'run',
    'deploy',
    name,
    ...settings,
    `--update-labels=${formatPairs(labels)}`,
    ...(one.flags ?? []),
  ];
  await deployment.apply([{ title: `Deploying ${one.name}, which takes a minute or two`, args }]);
  if (service?.pinned) await deployment.apply([unpin(name, target.region)]);
}

/** Every setting is given or cleared, so that removing one from a definition takes effect. */
function listSettings(
  deployment: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
): string[] {
  const { target } = deployment;
  const secrets = mountSecrets(deployment, one, versions);
  return [
    ...[
      '--source',
      one.source,
      '--function',
      'handler',
      '--base-image',
      'nodejs24',
      '--region',
      target.region,
    ],
    ...['--service-account', accountEmail(target, one.name)],
    `--build-service-account=projects/${target.project}/serviceAccounts/${accountEmail(target, BUILDER)}`,
    one.isPublic ? '--allow-unauthenticated' : '--no-allow-unauthenticated',
    `--memory=${one.memory ?? '512Mi'}`,
    `--timeout=${one.timeoutSeconds}`,
    `--concurrency=${one.concurrency ?? 80}`,
    `--min-instances=${one.minInstances ?? 'default'}`,
    `--max-instances=${one.maxInstances ?? 'default'}`,
    `--set-env-vars=${formatPairs(one.variables)}`,
    secrets.length > 0 ? `--set-secrets=${secrets.join(',')}` : '--clear-secrets',
    one.cloudSql ? `--set-cloudsql-instances=${one.cloudSql}` : '--clear-cloudsql-instances',
    ...listNetworkSettings(one),
  ];
}

function listNetworkSettings({ vpc }: CloudFunction): string[] {
  if (!vpc) return ['--clear-vpc-connector', '--clear-network'];
  const route =
    'connector' in vpc
      ? [`--vpc-connector=${vpc.connector}`, '--clear-network']
      : [`--network=${vpc.network}`, `--subnet=${vpc.subnet}`, '--clear-vpc-connector'];
  return [...route, `--vpc-egress=${vpc.egress ?? 'private-ranges-only'}`];
}

function formatPairs(pairs: Record<string, string>): string {
  return formatList(Object.entries(pairs).map((pair) => pair.join('=')));
}

function unpin(name: string, region: string): Change {
  return {
    title: `Ending the rollback of ${name}`,
    args: ['run', 'services', 'update-traffic', name, '--to-latest', `--region=${region}`],
  };
}
