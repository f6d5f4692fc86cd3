import { randomBytes } from 'node:crypto';
import { mapLimited } from '../../common/map-limited.js';
import { listPreviousSecrets, OWN_SECRETS } from '../../project/own-secrets.js';
import { listSecretFlags } from '../../project/secret-flags.js';
import { syncBindings } from '../bindings.js';
import type { Service } from '../cloud/read-service.js';
import type { Deployment } from '../deployment.js';
import { formatCommand } from '../gcloud/gcloud.js';
import { accountEmail, deploymentName, LABELS, secretId } from '../target/names.js';
import type { CloudFunction } from './cloud-function.js';

const API = 'secretmanager.googleapis.com';

/** By secret id: its newest version, or `null` for a secret that has none. */
export type SecretVersions = Map<string, string | null>;

/** Reads the secrets that the functions name, and throws if one that the user must give is missing. */
export async function checkSecrets(
  { target, state, dryRun }: Deployment,
  functions: CloudFunction[],
  apis?: string[],
): Promise<SecretVersions> {
  const toId = (variable: string): string => secretId(target, variable);
  const given = [...new Set(functions.flatMap(({ secrets }) => secrets))]
    .filter((name) => !OWN_SECRETS.includes(name))
    .map(toId);
  if (dryRun) return new Map(given.map((id) => [id, 'latest']));

  const enabled = apis?.includes(API) ?? true;
  const named = functions.flatMap((one) => [...namedBy(one), ...(one.secretFlags ?? [])]);
  const versions = enabled ? await state.secrets(named.map(toId)) : new Map<string, null>();
  const missing = given.filter((id) => !versions.get(id));
  if (missing.length === 0) return versions;
  const commands = [
    ...(enabled ? [] : [['services', 'enable', API]]),
    ...missing.map((id) => [...writeCommand(id, versions), '--data-file=FILE']),
  ].map((args) => formatCommand([...args, `--project=${target.project}`]));
  throw new Error(
    `Secret Manager lacks ${missing.join(', ')}. With the value in FILE, run: ${commands.join(' && ')}`,
  );
}

/** Generates Surehand's own secrets, once: a new value would void every key and held card. */
export async function generateSecrets(
  deployment: Deployment,
  functions: CloudFunction[],
  versions: SecretVersions,
): Promise<void> {
  const ids = OWN_SECRETS.filter((name) => functions.some(({ secrets }) => secrets.includes(name)))
    .map((name) => secretId(deployment.target, name))
    .filter((id) => !versions.get(id));
  await deployment.apply(
    ids.map((id) => ({
      title: `Generating the secret ${id}`,
      args: [...writeCommand(id, versions), '--data-file=-'],
      input: () => randomBytes(32).toString('base64url'),
    })),
  );
  if (ids.length === 0) return;
  const created = await deployment.state.secrets(ids);
  for (const id of ids) versions.set(id, created.get(id) ?? 'latest');
}

export async function grantSecrets(
  deployment: Deployment,
  functions: CloudFunction[],
  versions: SecretVersions,
): Promise<void> {
  const { target } = deployment;
  const memberOf = ({ name }: CloudFunction): string =>
    `serviceAccount:${accountEmail(target, name)}`;
  // A secret that no function names any more still has its old readers.
  const mounted = await listMountedSecrets(deployment, await deployment.state.services());
  await mapLimited([...new Set([...versions.keys(), ...mounted])], (id) =>
    syncBindings(deployment, {
      resource: ['secrets', id],
      wanted: functions
        .filter((one) => namedBy(one).some((name) => secretId(target, name) === id))
        .map((one) => ({ role: 'roles/secretmanager.secretAccessor', member: memberOf(one) })),
      governs: ({ member }) => functions.map(memberOf).includes(member),
    }),
  );
}

/** The secrets that this deployment's services mount, and that still exist. */
export async function listMountedSecrets(
  { target, state }: Deployment,
  services: Service[],
): Promise<string[]> {
  const mounted = services
    .filter(({ labels }) => labels[LABELS.deployment] === deploymentName(target))
    .flatMap(({ secrets }) => secrets);
  if (mounted.length === 0) return [];
  return (await state.secretIds()).filter((id) => mounted.includes(id));
}

/** Versions are pinned, so that a new one is a change to deploy, and a rollback restores the old. */
export function mountSecrets(
  { target, dryRun }: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
): string[] {
  return namedBy(one).flatMap((name) => {
    const id = secretId(target, name);
    const version =
      versions.get(id) ?? (dryRun && one.secrets.includes(name) ? 'latest' : undefined);
    if (version) return [`${name}=${id}:${version}`];
    if (one.secrets.includes(name))
      throw new Error(`The secret ${id} is missing. Run: surehand deploy --only provision`);
    return [];
  });
}

export function flagSecrets(
  { target }: Deployment,
  one: CloudFunction,
  versions: SecretVersions,
): Record<string, string> {
  return listSecretFlags(one, (name) => versions.get(secretId(target, name)));
}

function namedBy({ secrets, optionalSecrets = [] }: CloudFunction): string[] {
  const named = [...secrets, ...optionalSecrets];
  return [...new Set([...named, ...listPreviousSecrets(named)])];
}

function writeCommand(id: string, versions: SecretVersions): string[] {
  return versions.has(id)
    ? ['secrets', 'versions', 'add', id]
    : ['secrets', 'create', id, '--replication-policy=automatic'];
}
