import { listAccounts } from './provision/provision.js';
import { describeAccountWait } from './provision/provision-accounts.js';
import type { CloudFunction } from './services/cloud-function.js';
import { accountId, secretId, serviceName } from './target/names.js';
import type { Target } from './target/read-target.js';

/** What a dry run opens with. Each line is a comment, so the whole output is still a script. */
export function summarizePlan(
  target: Target,
  /** Those that get accounts, databases and roles, and those whose code is deployed. */
  { provisioned, deployed }: { provisioned: CloudFunction[]; deployed: CloudFunction[] },
): string {
  const list = (title: string, items: string[]): string => {
    const distinct = [...new Set(items)];
    return distinct.length > 0 ? `${title} (${distinct.length}): ${distinct.join(', ')}` : '';
  };
  const names = (functions: CloudFunction[]): string[] =>
    functions.map(({ name }) => serviceName(target, name));
  const accounts = provisioned.length > 0 ? listAccounts(provisioned) : [];
  const databases = provisioned.flatMap((one) => one.databases.map(({ id }) => id));
  const secrets = provisioned.flatMap((one) => one.secrets.map((name) => secretId(target, name)));
  const ids = accounts.map((name) => accountId(target, name));
  return [
    `The plan for ${target.project} in ${target.region}, as if it were empty. Nothing is contacted.`,
    list('Private functions', names(deployed.filter(({ isPublic }) => !isPublic))),
    list('Public functions', names(deployed.filter(({ isPublic }) => isPublic))),
    list('Service accounts', ids),
    list('Databases', databases),
    list('Secrets', secrets),
    list('Scheduled sweeps', names(provisioned.filter(({ sweepSchedule }) => sweepSchedule))),
    provisioned.some(({ queue }) => queue) ? 'A Cloud Tasks queue' : '',
    provisioned.some(({ takesFiles }) => takesFiles) ? "A private bucket for users' files" : '',
    describeAccountWait(accounts.length),
  ]
    .filter(Boolean)
    .map((line) => `# ${line.replace(/[\r\n]/g, ' ')}\n`)
    .join('');
}
