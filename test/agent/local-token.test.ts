import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_TOKEN_PREFIX, readLocalUser } from '../../shared/auth/local-token.js';

const payload = Buffer.from(JSON.stringify({ sub: 'ann', roles: [] })).toString('base64url');
const read = (token) => readLocalUser({ headers: { authorization: `Bearer ${token}` } });

test("a local token counts only with its stack's prefix, and never once deployed", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  expect(['', 'undefined', 'local-a'].flatMap((one) => read(`${one}.${payload}`) ?? [])).toEqual(
    [],
  );
  vi.stubEnv(LOCAL_TOKEN_PREFIX, 'local-a');
  expect(read(`local-a.${payload}`)).toEqual({ userId: 'ann', roles: [] });
  expect([read(`local-b.${payload}`), read('local-a.broken')]).toEqual([undefined, undefined]);
  vi.stubEnv('K_SERVICE', 'agent');
  expect(read(`local-a.${payload}`)).toBeUndefined();
});
