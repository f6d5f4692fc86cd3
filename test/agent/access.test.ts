import express from 'express';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { backendAuth, defineAgent, firebaseAuth, HttpProblem } from '../../shared/agent/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { call, connect, say, serve, spyTool, startAgent, startModel } from '../support/agent.js';

test('a backend must name its user', async () => {
  const { url } = await startAgent();
  expect(await connect(url, {}).request('POST', '/sessions')).toMatchObject({
    status: 401,
    body: { code: 'unauthenticated' },
  });
});

test('a tool with roles is hidden from other callers, and not run for them', async () => {
  const refund = spyTool('refund', { roles: ['staff'] });
  const agent = await startAgent({ tools: [spyTool('look'), refund] });
  async function tryRefund(roles) {
    agent.model.script.push(call('refund'));
    const { calls } = await (
      await connect(agent.url, { 'x-user-id': 'u', 'x-user-roles': roles }).open()
    ).send('Refund');
    return {
      result: calls[0].result,
      offered: agent.model.last().tools[0].functionDeclarations.map(({ name }) => name),
    };
  }
  expect(await tryRefund('member')).toMatchObject({
    offered: ['look'],
    result: { error: { code: 'unknown_tool' } },
  });
  expect(await tryRefund('member, staff')).toMatchObject({
    offered: ['look', 'refund'],
    result: { status: 'Success' },
  });
  expect(refund.runs).toHaveLength(1);
});

test('an authenticate hook can refuse in its own words', async () => {
  const authenticate = () => Promise.reject(new HttpProblem(403, 'suspended', 'No.'));
  const { request } = await startAgent({ authenticate });
  expect(await request('GET', '/sessions')).toMatchObject({
    status: 403,
    body: { code: 'suspended' },
  });
});

describe('end users with Firebase ID tokens', async () => {
  const [ours, theirs] = await Promise.all([generateKeyPair('RS256'), generateKeyPair('RS256')]);
  const keys = [{ ...(await exportJWK(ours.publicKey)), kid: 'one' }];
  const now = Math.floor(Date.now() / 1000);
  const valid = {
    iss: 'https://securetoken.google.com/shop',
    aud: 'shop',
    sub: 'u1',
    iat: now,
    exp: now + 3600,
  };
  const sign = (claims = {}, key = ours.privateKey, header = {}) =>
    new SignJWT({ ...valid, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid: 'one', ...header })
      .sign(key);

  async function start(
    { auth, ...options } = {},
    serveKeys = (_request, response) => response.end(JSON.stringify({ keys })),
  ) {
    const authenticate = firebaseAuth({
      projectId: 'shop',
      keysUrl: await serve(serveKeys),
      ...auth,
    });
    const agent = await startAgent({ authenticate, ...options });
    return {
      ...agent,
      with: (token) =>
        connect(agent.url, {
          authorization: `Bearer ${token}`,
          'x-user-id': 'admin',
          'x-user-roles': 'admin',
        }),
    };
  }

  test('are who the token says, see no calls, and their claims reach only tools', async () => {
    const tool = spyTool('act');
    const agent = await start({ tools: [tool], script: [call('act'), say('One.'), call('act')] });
    const session = await agent.with(await sign({ roles: ['member'], plan: 'gold-plan' })).open();
    expect((await session.send('Act')).calls).toEqual([]);
    const events = await session.stream('Again');
    expect(events).toMatchObject([{ type: 'text' }, { type: 'done', calls: [] }]);
    expect(JSON.stringify(await session.read())).not.toContain('calls');

    expect(tool.runs[0].context).toMatchObject({
      userId: 'u1',
      roles: ['member'],
      claims: { plan: 'gold-plan' },
    });
    const collections = ['surehandSessions', 'surehandEntries', 'surehandSpending'];
    const stored = await Promise.all(
      collections.map((name) => agent.store.query(name, { limit: 99 })),
    );
    expect(stored.map((documents) => documents.length)).not.toContain(0);
    expect(JSON.stringify([stored, agent.model.requests])).not.toContain('gold-plan');
  });

  test.each([
    ['expired', () => sign({ exp: now - 60 })],
    ['without an expiry', () => sign({ exp: undefined })],
    ['from the future', () => sign({ iat: now + 3000 })],
    ['for another project', () => sign({ aud: 'other' })],
    ['from another issuer', () => sign({ iss: 'https://example.com' })],
    ['without a user', () => sign({ sub: '' })],
    ['signed with another key', () => sign({}, theirs.privateKey)],
    ['with an unknown key id', () => sign({}, ours.privateKey, { kid: 'two' })],
    ['signed with a shared secret', () => sign({}, new Uint8Array(32), { alg: 'HS256' })],
    ['unsigned', () => new UnsecuredJWT(valid).encode()],
    ['malformed', () => 'abc'],
    ['absent', () => ''],
  ])('are refused with a token that is %s', async (_fault, makeToken) => {
    expect(
      (await (await start()).with(await makeToken()).request('POST', '/sessions')).status,
    ).toBe(401);
  });

  test('are guests while they are anonymous, where the agent has guests', async () => {
    const tool = spyTool('look', { guests: true });
    const agent = await start({ guests: true, tools: [tool], script: [call('look'), say('OK.')] });
    const firebase = { sign_in_provider: 'anonymous' };
    const visitor = agent.with(await sign({ firebase, roles: ['staff'] }));
    await (await visitor.open()).send('Look');
    expect(tool.runs[0].context).toMatchObject({ userId: 'u1', guest: true, roles: [] });
    expect((await visitor.request('GET', '/user/export')).body.code).toBe('not_for_guests');
  });

  test.each([
    [{}, { sign_in_provider: 'anonymous' }, 401],
    [{}, { sign_in_provider: 'password' }, 201],
    [{ allowAnonymous: true }, { sign_in_provider: 'anonymous' }, 201],
    [{ allowAnonymous: 'false' }, { sign_in_provider: 'anonymous' }, 401],
    [{ tenantId: 'north' }, { tenant: 'north' }, 201],
    [{ tenantId: 'north' }, { tenant: 'south' }, 401],
    [{ tenantId: 'north' }, undefined, 401],
    [{ tenantId: null }, { tenant: 'north' }, 401],
    [{ tenantId: null }, {}, 201],
  ])('under %j, and signed in as %j, get %i', async (auth, firebase, status) => {
    const user = (await start({ auth })).with(await sign({ firebase }));
    expect((await user.request('POST', '/sessions')).status).toBe(status);
  });

  test('are told to retry, not to sign in, when the keys cannot be fetched', async () => {
    const agent = await start({}, (_request, response) => response.writeHead(500).end());
    expect((await agent.with(await sign()).request('POST', '/sessions')).body.code).toBe(
      'auth_unavailable',
    );
  });

  test('can call from listed websites only', async () => {
    const { request } = await start({ allowedOrigins: ['https://example.com'] });
    const from = async (origin, method) => {
      const { status, headers } = await request(method, '/sessions', undefined, { origin });
      return [status, headers.get('access-control-allow-origin')];
    };
    expect(await from('https://example.com', 'OPTIONS')).toEqual([204, 'https://example.com']);
    expect(await from('https://example.com', 'GET')).toEqual([401, 'https://example.com']);
    expect(await from('https://example.org', 'OPTIONS')).toEqual([403, null]);
    expect(await from('https://example.org', 'GET')).toEqual([401, null]);
    expect(() => defineAgent({ tools: [], allowedOrigins: ['https://example.com/'] })).toThrow(
      'takes origins',
    );
  });
});

test.each([
  ['no body parser', (_request, _response, next) => next()],
  ['express.json', express.json()],
  ['express.raw', express.raw({ type: '*/*' })],
  ['express.text', express.text({ type: '*/*' })],
])('the agent can be mounted in Express with %s', async (_name, parser) => {
  const model = await startModel([call('act'), say('Done.')]);
  const gemini = { apiKey: 'test', httpOptions: { baseUrl: model.url } };
  const agent = defineAgent({
    tools: [spyTool('act')],
    store: createEmbeddedStore(':memory:'),
    gemini,
    authenticate: backendAuth(),
  });
  const url = await serve(express().use(parser).use('/chat', agent.handler));
  const turn = await (await connect(`${url}/chat`).open()).send('Act');
  expect(turn).toMatchObject({ reply: 'Done.', calls: [{ result: { status: 'Success' } }] });
});
