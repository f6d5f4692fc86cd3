import { isRecord } from '../values/json.js';

/** Follows a dotted path, whose names may hold dots too, as `https://example.com/roles` does. */
export function readClaim(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null) return undefined;
  const entries: [string, unknown][] = Object.entries(claims);
  const exact = entries.find(([name]) => name === path);
  if (exact) return exact[1];
  return entries
    .filter(([name]) => path.startsWith(`${name}.`))
    .map(([name, value]) => readClaim(value, path.slice(name.length + 1)))
    .find((value) => value !== undefined);
}

export function readRoles(claims: unknown, path = 'roles'): string[] {
  // OAuth puts spaces between scopes. In any other claim, a space is part of a role's name.
  const isScope = /(^|\.)(scope|scp)$/.test(path);
  return [readClaim(claims, path)].flat().flatMap((entry) => {
    if (typeof entry === 'string') return isScope ? entry.split(' ').filter(Boolean) : entry;
    return isRecord(entry) ? Object.keys(entry).filter((role) => isGranted(entry[role])) : [];
  });
}

/** `true`, or the organizations that grant a role, as in Zitadel's `{ "1001": "example.com" }`. */
function isGranted(value: unknown): boolean {
  const domains = isRecord(value) ? Object.values(value) : [];
  return value === true || (domains.length > 0 && domains.every((one) => typeof one === 'string'));
}
