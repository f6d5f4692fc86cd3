export type SecretName = 'SUREHAND_KEY_SECRET' | 'SUREHAND_VAULT_SECRET';

/** New things are made under the first. Any of them may open what was made before. */
export type Secrets = [current: string, ...previous: string[]];

const SHORTEST_SECRET = 32;

/** Cloud Run sets `K_SERVICE`. So does Firebase's emulator, which also says that it is one. */
export function isDeployed(): boolean {
  return Boolean(process.env.K_SERVICE) && !process.env.FUNCTIONS_EMULATOR;
}

export function requireSetting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

const secretsInUse = new Set<SecretName>();

/** A module that reads a secret calls this as it loads, so that only bundles that hold it do. */
export function useSecret(name: SecretName): () => Secrets {
  secretsInUse.add(name);
  return () => readSecrets(name);
}

/** A deployed function that lacks a setting refuses to start. */
export function checkSettings(required: string[], check?: () => void): void {
  if (!isDeployed()) return;
  for (const name of secretsInUse) readSecrets(name);
  for (const name of required) requireSetting(name);
  check?.();
}

/** The variable that keeps a secret's last value through a rotation. */
export function previousOf(name: string): string {
  return `${name}_PREVIOUS`;
}

function readSecrets(name: SecretName): Secrets {
  const previous = previousOf(name);
  return [readCurrent(name), ...(process.env[previous] ? [requireSecret(previous)] : [])];
}

/** Tests and scripts get a fixed, public value. Production never does. */
function readCurrent(name: SecretName): string {
  const production = isDeployed() || process.env.NODE_ENV === 'production';
  return production || process.env[name] ? requireSecret(name) : `${name} for development only`;
}

function requireSecret(name: string): string {
  const secret = requireSetting(name);
  if (secret.length < SHORTEST_SECRET) {
    throw new Error(`${name} must be at least ${SHORTEST_SECRET} characters long.`);
  }
  return secret;
}
