import type { Service } from '../cloud/read-service.js';
import type { Change, Deployment } from '../deployment.js';
import { formatList } from '../gcloud/gcloud.js';
import {
  accountEmail,
  BUILDER,
  deploymentName,
  digest,
  LABELS,
  serviceName,
} from '../target/names.js';
import type { CloudFunction } from './cloud-function.js';
import { noteCallers } from './connect-function.js';
import { bindEveryone, openService, requiresCheck } from './public-access.js';
import { flagSecrets, mountSecrets, type SecretVersions } from './secrets.js';

const CHECKED = ['--invoker-iam-check'];
const UNCHECKED = ['--no-invoker-iam-check'];

/** Deploys a function, and opens it if it is public. */
export async function deployFunction(
  deployment: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
  service: Service | undefined,
): Promise<void> {
  const name = serviceName(deployment.target, one.name);
  const deployWith = (access: string[]): Promise<void> =>
    deployCode(deployment, one, versions, service, access);
  if (!one.isPublic) return deployWith([...CHECKED, '--no-allow-unauthenticated']);
  if (service && !service.skipsIam) {
    // The revision that is serving may believe whoever calls it, so it is replaced first.
    await deployWith(CHECKED);
    return openService(deployment, name);
  }
  await deployWith(UNCHECKED).catch(async (error: unknown) => {
    if (!requiresCheck(error)) throw error;
    await deployWith(CHECKED);
    await bindEveryone(deployment, name);
  });
}

/** Does nothing if the service is healthy and has this very source and these settings. */
async function deployCode(
  deployment: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
  service: Service | undefined,
  access: string[],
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
  const clearing = clearOldRoute(one, service);
  // gcloud drops the egress setting with the old route, so a new route needs it set afterwards.
  const lateEgress = clearing.length > 0 && one.vpc?.egress === 'all-traffic';
  const labels = {
    [LABELS.deployment]: deploymentName(target),
    [LABELS.digest]: lateEgress ? 'unfinished' : current,
    [LABELS.rules]: one.rulesDigest,
  };
  const args = [
    ...['run', 'deploy', name, ...settings, ...access, ...clearing],
    `--update-labels=${formatPairs(labels)}`,
    ...(one.flags ?? []),
  ];
  await deployment.apply([{ title: `Deploying ${one.name}, which takes a minute or two`, args }]);
  if (lateEgress) await deployment.apply([routeAllTraffic(name, target.region, current)]);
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
  const flags = flagSecrets(deployment, one, versions);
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
    `--memory=${one.memory ?? '512Mi'}`,
    `--timeout=${one.timeoutSeconds}`,
    `--concurrency=${one.concurrency ?? 80}`,
    `--min-instances=${one.minInstances ?? 'default'}`,
    `--max-instances=${one.maxInstances ?? 'default'}`,
    `--set-env-vars=${formatPairs({ ...one.variables, ...flags, ...noteCallers(one) })}`,
    secrets.length > 0 ? `--set-secrets=${secrets.join(',')}` : '--clear-secrets',
    one.cloudSql ? `--set-cloudsql-instances=${one.cloudSql}` : '--clear-cloudsql-instances',
    ...listNetworkSettings(one),
  ];
}

function listNetworkSettings({ vpc }: CloudFunction): string[] {
  if (!vpc) return [];
  const route =
    'connector' in vpc
      ? [`--vpc-connector=${vpc.connector}`]
      : [`--network=${vpc.network}`, `--subnet=${vpc.subnet}`];
  return [...route, `--vpc-egress=${vpc.egress ?? 'private-ranges-only'}`];
}

function clearOldRoute({ vpc }: CloudFunction, service: Service | undefined): string[] {
  const wanted = vpc && ('connector' in vpc ? 'connector' : 'network');
  if (!service?.route || service.route === wanted) return [];
  // gcloud refuses to remove a connector that carries all traffic. Of two such flags the last wins.
  return service.route === 'connector'
    ? ['--clear-vpc-connector', '--vpc-egress=private-ranges-only']
    : ['--clear-network'];
}

function routeAllTraffic(name: string, region: string, finished: string): Change {
  return {
    title: `Sending all of ${name}'s traffic through the VPC`,
    args: [
      ...['run', 'services', 'update', name, `--region=${region}`, '--vpc-egress=all-traffic'],
      `--update-labels=${LABELS.digest}=${finished}`,
    ],
  };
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
