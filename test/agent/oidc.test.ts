import { generateKeyPair, UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { oidcAuth } from '../../shared/agent/index.js';
import { call, connect, spyTool, startAgent } from '../support/agent.js';
import { startOidcProvider } from '../support/oidc.js';

const ZITADEL = 'urn:zitadel:iam:org:project:roles';

async function start(providerOptions?, agentOptions?) {
  const provider = await startOidcProvider(providerOptions);
  const { issuer, audience } = provider;
  const { url } = await startAgent({
    authenticate: oidcAuth({ issuer, audience }),
    ...agentOptions,
  });
  const as = (token) => connect(url, { authorization: `Bearer ${token}`, 'x-user-id': 'admin' });
  const enter = async (token?) => as(token ?? (await provider.sign())).request('POST', '/sessions');
  return { ...provider, as, enter };
}

async function identify(claims, { rolesClaim, headers } = {}) {
  const { issuer, sign } = await startOidcProvider();
  const authenticate = oidcAuth({ issuer, audience: ['other', 'shop'], rolesClaim });
  return authenticate({ headers: { authorization: `Bearer ${await sign(claims)}`, ...headers } });
}

test('a user is who the token says, and is not trusted', async () => {
  const tool = spyTool('act');
  const { as, sign } = await start({}, { tools: [tool], script: [call('act')] });
  const session = await as(await sign({ roles: ['member'], plan: 'gold' })).open();
  expect((await session.send('Act')).calls).toEqual([]);
  expect(tool.runs[0].context).toMatchObject({
    userId: 'ana',
    roles: ['member'],
    claims: { plan: 'gold' },
  });
});

test.each([
  ['/', 'RS256'],
  ['/realms/shop', 'EdDSA'],
])('an issuer at %s that signs with %s is discovered once', async (path, alg) => {
  const { enter, requests } = await start({ path, alg });
  const answers = [...(await Promise.all([enter(), enter()])), await enter()];
  expect(answers.map(({ status }) => status)).toEqual([201, 201, 201]);
  expect(requests).toEqual(['discovery', 'keys']);
});

test.each([
  ['expired', (sign) => sign({ exp: 1 }), 'expired'],
  ['without an expiry', (sign) => sign({ exp: undefined }), '"exp"'],
  ['not valid yet', (sign) => sign({ nbf: 2 ** 33 }), '"nbf"'],
  ['for another app', (sign) => sign({ aud: 'other' }), '"aud"'],
  ['from another issuer', (sign) => sign({ iss: 'http://127.0.0.1:1' }), '"iss"'],
  ['without a user', (sign) => sign({ sub: undefined }), 'who the user is'],
  [
    'of another key',
    async (sign) => sign({}, { key: (await generateKeyPair('ES256')).privateKey }),
  ],
  ['of an unknown key', (sign) => sign({}, { header: { kid: 'two' } })],
  ['of a shared secret', (sign) => sign({}, { key: new Uint8Array(32), header: { alg: 'HS256' } })],
  ['unsigned', () => new UnsecuredJWT({ sub: 'ana' }).encode()],
  ['no JWT', () => 'abc'],
  ['absent', () => '', 'Authorization: Bearer'],
])('a token that is %s gets a 401', async (_fault, makeToken, cause = 'not valid') => {
  const { enter, sign } = await start();
  expect(await enter(await makeToken(sign))).toMatchObject({
    status: 401,
    body: { code: 'unauthenticated', detail: expect.stringContaining(cause) },
  });
});

test.each([
  ['discovery', 'openid-configuration answered 500'],
  ['keys', 'signing keys'],
])('when the provider fails to give its %s, the 503 lasts no longer', async (part, cause) => {
  const { enter, down } = await start();
  down.add(part);
  const { status, headers, body } = await enter();
  expect([status, headers.get('retry-after'), body.code]).toEqual([503, '1', 'auth_unavailable']);
  expect(body.detail).toContain(cause);
  expect((await enter('abc')).status).toBe(401);
  down.clear();
  expect((await enter()).status).toBe(201);
});

test.each([
  ['names another issuer', ({ issuer }) => ({ issuer: `${issuer}/` }), 'names the issuer'],
  ['has no key set', () => ({ jwks_uri: undefined }), 'jwks_uri'],
  ['has a key set that is not there', ({ issuer }) => ({ jwks_uri: `${issuer}/gone` }), 'keys'],
])('a discovery document that %s is a 503 until it is put right', async (_fault, change, cause) => {
  const { enter, discovery } = await start();
  const right = { ...discovery };
  Object.assign(discovery, change(right));
  expect(await enter()).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining(cause) },
  });
  Object.assign(discovery, right);
  expect((await enter()).status).toBe(201);
});

test.each([
  ['https://shop.example/roles', { 'https://shop.example/roles': ['staff'] }, ['staff']],
  ['realm_access.roles', { realm_access: { roles: ['staff', 7] } }, ['staff']],
  ['access.shop.web.roles', { access: { shop: {}, 'shop.web': { roles: 'staff' } } }, ['staff']],
  ['realm_access.roles', { realm_access: null, roles: ['staff'] }, []],
  ['constructor.name', {}, []],
  [ZITADEL, { [ZITADEL]: { billing: { 1001: 'example.com' } } }, ['billing']],
  [ZITADEL, { [ZITADEL]: [{ billing: { 1001: 'example.com' } }, { staff: {} }] }, ['billing']],
  [
    'roles',
    { roles: { staff: true, a: false, b: 'false', c: { on: false }, d: ['x'] } },
    ['staff'],
  ],
  ['scope', { scope: 'openid  billing' }, ['openid', 'billing']],
  ['scp', { scp: 'openid billing' }, ['openid', 'billing']],
  ['scp', { scp: ['openid', 'billing'] }, ['openid', 'billing']],
  ['roles', { roles: 'former staff' }, ['former staff']],
  ['cognito:groups', { 'cognito:groups': ['staff'] }, ['staff']],
])('rolesClaim %s reads %j as %j', async (rolesClaim, claims, roles) => {
  expect((await identify(claims, { rolesClaim })).roles).toEqual(roles);
});

const asking = (authenticate, token) =>
  authenticate({ headers: { authorization: `Bearer ${token}` } });
const refusedFor = (claim) => ({ status: 401, message: expect.stringContaining(`"${claim}"`) });

test("a discovery document may be away from its issuer, as Azure AD B2C's is", async () => {
  const provider = await startOidcProvider({ path: '/shop/signin/v2.0' });
  const { audience, discovery, sign } = provider;
  const issuer = (discovery.issuer = new URL('/tenant-1/v2.0/', provider.issuer).href);
  const discoveryUrl = `${provider.issuer}/.well-known/openid-configuration`;
  const authenticate = oidcAuth({ issuer, audience, discoveryUrl });
  expect((await asking(authenticate, await sign({ iss: issuer }))).userId).toBe('ana');
  await expect(asking(authenticate, await sign())).rejects.toMatchObject(refusedFor('iss'));
});

test("another claim may count for a missing aud, as in Cognito's access tokens", async () => {
  const { issuer, audience, sign } = await startOidcProvider();
  const cognito = oidcAuth({ issuer, audience, audienceClaim: 'client_id' });
  const access = { aud: undefined, client_id: 'shop', token_use: 'access' };
  for (const claims of [access, {}, { aud: ['other', 'shop'] }])
    expect((await asking(cognito, await sign(claims))).userId).toBe('ana');
  for (const [authenticate, change, claim] of [
    [cognito, { client_id: 'other' }, 'client_id'],
    [cognito, { client_id: undefined }, 'client_id'],
    [cognito, { aud: 'other' }, 'aud'],
    [oidcAuth({ issuer, audience }), {}, 'aud'],
  ]) {
    const token = await sign({ ...access, ...change });
    await expect(asking(authenticate, token)).rejects.toMatchObject(refusedFor(claim));
  }
});

test("the token's locale and zone count unless the request has its own", async () => {
  const claims = { locale: 'es_MX', zoneinfo: 'America/Mexico_City' };
  expect(await identify(claims)).toMatchObject({ locale: 'es-MX', timeZone: claims.zoneinfo });
  expect(await identify(claims, { headers: { 'x-user-locale': 'de' } })).toMatchObject({
    locale: undefined,
    timeZone: claims.zoneinfo,
  });
  expect(await identify(claims, { headers: { 'x-user-time-zone': 'UTC' } })).toMatchObject({
    locale: 'es-MX',
    timeZone: undefined,
  });
  expect((await identify({ locale: 7 })).locale).toBeUndefined();
});

// These only construct the hook, which fetches nothing.
test.each([
  [{ issuer: 'ftp://127.0.0.1' }, 'Only a loopback address may use http'],
  [{ issuer: 'http://127.0.0.1.invalid' }, 'Only a loopback address may use http'],
  [{ issuer: undefined }, 'issuer must be an https URL'],
  [{ issuer: 'https://127.0.0.1/?tenant=1' }, 'no query'],
  [{ audience: undefined }, 'needs an audience'],
  [{ audience: [] }, 'needs an audience'],
  [{ roleClaim: 'groups' }, 'roleClaim'],
  [{ rolesClaim: '' }, 'rolesClaim'],
  [{ audienceClaim: 7 }, 'audienceClaim'],
  [{ discoveryUrl: 'ftp://127.0.0.1' }, 'discoveryUrl must be an https URL'],
])('the options %j are refused at once', (options, cause) => {
  expect(() => oidcAuth({ issuer: 'https://127.0.0.1', audience: 'shop', ...options })).toThrow(
    cause,
  );
});
