export type SecretName = 'SUREHAND_KEY_SECRET' | 'SUREHAND_VAULT_SECRET';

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
export function useSecret(name: SecretName): () => string {
  secretsInUse.add(name);
  return () => readSecret(name);
}

/** A deployed function that lacks a setting refuses to start. */
export function checkSettings(required: string[], check?: () => void): void {
  if (!isDeployed()) return;
  for (const name of secretsInUse) readSecret(name);
  for (const name of required) requireSetting(name);
  check?.();
}

/** Tests and scripts get a fixed, public value. Production never does. */
function readSecret(name: SecretName): string {
  const production = isDeployed() || process.env.NODE_ENV === 'production';
  if (!production && !process.env[name]) return `${name} for development only`;
  const secret = requireSetting(name);
  if (secret.length < SHORTEST_SECRET) {
    throw new Error(`${name} must be at least ${SHORTEST_SECRET} characters long.`);
  }
  return secret;
}
