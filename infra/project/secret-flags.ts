import type { CloudSettings } from '../../shared/tool/definition/cloud-settings.js';

/** The variables that tell a function which of its `secretFlags` exist. */
export function listSecretFlags(
  { secretFlags = [] }: CloudSettings,
  exists: (secret: string) => unknown,
): Record<string, string> {
  return Object.fromEntries(secretFlags.filter(exists).map((name) => [`HAS_${name}`, 'true']));
}
