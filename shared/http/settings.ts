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

/** Tests and scripts get a fixed, public value. Production never does. */
export function readSecret(name: SecretName): string {
  const production = isDeployed() || process.env.NODE_ENV === 'production';
  if (!production && !process.env[name]) return `${name} for development only`;
  const secret = requireSetting(name);
  if (secret.length < SHORTEST_SECRET) {
    throw new Error(`${name} must be at least ${SHORTEST_SECRET} characters long.`);
  }
  return secret;
}
