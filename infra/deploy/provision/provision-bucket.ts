import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { syncBindings } from '../bindings.js';
import type { Bucket } from '../cloud/cloud-state.js';
import type { Deployment } from '../deployment.js';
import type { CloudFunction } from '../services/cloud-function.js';
import { accountMember, bucketName } from '../target/names.js';

// A file's custom time is its expiry, so a change of `retentionDays` takes none that is in use.
const EXPIRY = { action: { type: 'Delete' }, condition: { daysSinceCustomTime: 1 } };
// gcloud takes rules only from a file.
const RULES_FILE = 'dist/bucket-lifecycle.json';
const SETTINGS = [
  '--uniform-bucket-level-access',
  '--public-access-prevention',
  '--soft-delete-duration=0',
];

/** Makes the bucket if the agent has `files`, and lets in no other account of the deployment. */
export async function provisionBucket(
  deployment: Deployment,
  functions: CloudFunction[],
  /** The emails of the deployment's accounts. */
  accounts: string[],
  root: string,
): Promise<void> {
  const agent = functions.find(({ takesFiles }) => takesFiles);
  if (!agent) return retireBucket(deployment, accounts);
  await setUp(deployment, root);
  await admitOnly(deployment, accounts, [accountMember(deployment.target, agent.name)]);
}

/** Takes away the accounts' access. The files are data, and so they stay. */
export async function retireBucket(deployment: Deployment, accounts: string[]): Promise<void> {
  if (!(await findBucket(deployment))) return;
  await admitOnly(deployment, accounts, []);
  const url = urlOf(deployment);
  deployment.report(
    `${url} is no longer used. Its files stay until they expire, even if their user is deleted. To remove it now, run: gcloud storage rm --recursive ${url}`,
  );
}

/** Anyone may take a bucket's name, so code must not be given one that this project does not hold. */
export async function checkBucket(
  deployment: Deployment,
  functions: CloudFunction[],
): Promise<void> {
  if (deployment.dryRun || !functions.some(({ takesFiles }) => takesFiles)) return;
  if (await findBucket(deployment)) return;
  throw new Error(
    'The agent has files, and the project has no bucket for them. Have a project owner run: surehand deploy',
  );
}

async function findBucket(deployment: Deployment): Promise<Bucket | undefined> {
  const { target, state, projectNumber } = deployment;
  if (!(await state.apis()).includes('storage.googleapis.com')) return undefined;
  return (await state.buckets()).find(({ name }) => name === bucketName(target, projectNumber));
}

function urlOf({ target, projectNumber }: Deployment): string {
  return `gs://${bucketName(target, projectNumber)}`;
}

function admitOnly(deployment: Deployment, accounts: string[], members: string[]): Promise<void> {
  return syncBindings(deployment, {
    resource: ['storage', 'buckets', urlOf(deployment)],
    wanted: members.map((member) => ({ role: 'roles/storage.objectUser', member })),
    governs: ({ member }) => accounts.includes(member.replace('serviceAccount:', '')),
  });
}

async function setUp(deployment: Deployment, root: string): Promise<void> {
  const url = urlOf(deployment);
  const bucket = await findBucket(deployment);
  const { region } = deployment.target;
  const location = bucket?.location.toLowerCase() ?? region;
  if (location !== region)
    deployment.report(`Warning: ${url} is in ${location}, not ${region}. Its files stay there.`);
  const rules = bucket?.lifecycle?.rule ?? [];
  const others = rules.filter((rule) => !isDeepStrictEqual(rule, EXPIRY));
  if (bucket && others.length < rules.length && isGuarded(bucket)) return;

  await writeFile(join(root, RULES_FILE), JSON.stringify({ rule: [...others, EXPIRY] }));
  const settings = [...SETTINGS, `--lifecycle-file=${RULES_FILE}`];
  if (bucket) {
    const args = ['storage', 'buckets', 'update', url, ...settings, '--no-versioning'];
    return deployment.apply([{ title: `Restoring the settings of ${url}`, args }]);
  }
  const args = ['storage', 'buckets', 'create', url, `--location=${region}`, ...settings];
  await deployment.apply([{ title: `Creating the bucket ${url}`, args }]).catch((cause: Error) => {
    if (!/HTTPError 409.*not available/.test(cause.message)) throw cause;
    throw new Error(
      `The name ${url} belongs to another project. Delete that bucket if it is yours. Or set a "prefix" in surehand.json, which also gives the deployment new services and databases.`,
      { cause },
    );
  });
}

/** Whether it is private, and keeps no copy of what is deleted. */
function isGuarded({ iamConfiguration: access, softDeletePolicy, versioning }: Bucket): boolean {
  return (
    access?.uniformBucketLevelAccess?.enabled === true &&
    access.publicAccessPrevention === 'enforced' &&
    !Number(softDeletePolicy?.retentionDurationSeconds) &&
    !versioning?.enabled
  );
}
