import { previousOf, type SecretName } from '../../shared/http/settings.js';

/** The secrets that Surehand generates. */
export const OWN_SECRETS: string[] = [
  'SUREHAND_KEY_SECRET',
  'SUREHAND_VAULT_SECRET',
] satisfies SecretName[];

/** A function that gets one of those also gets its previous value, if there is one. */
export function listPreviousSecrets(secrets: string[]): string[] {
  return OWN_SECRETS.filter((name) => secrets.includes(name)).map(previousOf);
}
