/** Whether two tokens are JWTs of one user. It only saves a redraw: the agent checks each token. */
export function isSameUser(first: unknown, second: unknown): boolean {
  const user = readUser(first);
  return user !== undefined && user === readUser(second);
}

/** Tells users apart, and keeps nothing of a token. */
export function digestUser(token: string): number {
  const user = [...(readUser(token) ?? token)];
  return user.reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % (2 ** 43 - 57), 0);
}

/** Whose JWT this is, if it is one. */
export function readUser(token: unknown): string | undefined {
  if (typeof token !== 'string') return undefined;
  try {
    const payload = (token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/');
    const { iss, sub } = JSON.parse(atob(payload)) as { iss?: string; sub?: string };
    return sub ? JSON.stringify([iss, sub]) : undefined;
  } catch {
    return undefined;
  }
}
