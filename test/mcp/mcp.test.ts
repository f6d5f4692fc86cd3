import {
  Client,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import askForPerson from '../../functions/support/ask-for-person.js';
import processAuthorization from '../../functions/payments/process-authorization.js';
import seed from '../../functions/seed.js';
import { oidcAuth } from '../../shared/agent/index.js';
import { success } from '../../shared/index.js';
import { serveMcp } from '../../shared/mcp/serve-mcp.js';
import { useTestStore } from '../../shared/testing/index.js';
import { agentFile, createProject } from '../build/fixture-project.js';
import { connect, serve, spyTool } from '../support/agent.js';
import { startOidcProvider } from '../support/oidc.js';
import { startStack } from '../support/stack.js';

const METADATA = '/.well-known/oauth-protected-resource';

let stack;
beforeAll(async () => void (stack = await startStack({ store: 'embedded' })));
afterAll(() => stack.stop());

describe.each([
  ['2025-11-25', {}],
  ['2026-07-28', { versionNegotiation: { mode: 'auto' } }],
])('the official client on revision %s', (revision, options) => {
  async function open(url, headers = { 'x-user-id': 'demo' }) {
    const client = new Client({ name: 'test', version: '1' }, options);
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    );
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    return client;
  }

  test('is offered the tools that need no conversation and no audit', async () => {
    const client = await open(`${stack.url}/mcp`);
    const tools = Object.fromEntries(
      (await client.listTools()).tools.map((tool) => [tool.name, tool]),
    );
    expect(tools.listGroups.annotations.readOnlyHint).toBe(true);
    expect(Object.keys(tools)).toHaveLength(6);
    await expect(client.callTool({ name: 'processPayment', arguments: {} })).rejects.toMatchObject({
      code: -32602,
    });
  });

  test('is told that it cannot ask for a person', async () => {
    const client = await open(await serve(serveMcp({ options: { tools: [askForPerson] } })));
    expect(await client.callTool({ name: 'askForPerson', arguments: {} })).toMatchObject({
      isError: true,
      structuredContent: { error: { code: 'no_conversation' } },
    });
  });

  test('gets the same repairs and envelope, as its own user, with nothing remembered', async () => {
    useTestStore();
    await seed();
    const client = await open(
      await serve(serveMcp({ options: { tools: [processAuthorization] } })),
    );
    expect((await client.listTools()).tools[0].inputSchema.required).toEqual(['billingId']);
    const authorize = (billingId) =>
      client.callTool({
        name: 'processAuthorization',
        arguments: { billing_id: { value: billingId } },
      });
    const { structuredContent, content, isError } = await authorize('B-1001');
    expect(structuredContent).toEqual({
      status: 'Success',
      result: { IdKey: expect.any(String), BillingId: 'B-1001' },
    });
    expect([JSON.parse(content[0].text), isError]).toEqual([structuredContent, false]);
    expect(await authorize('B-2002')).toMatchObject({
      isError: true,
      structuredContent: { error: { code: 'not_found' } },
    });
  });

  test('is refused a side effect with an unknown key', async () => {
    const refund = spyTool('refund');
    const client = await open(await serve(serveMcp({ options: { tools: [refund] } })));
    expect(await client.callTool({ name: 'refund', arguments: { amount: 5 } })).toMatchObject({
      structuredContent: { error: { code: 'invalid_arguments', issues: [{ path: 'amount' }] } },
    });
    expect(refund.runs).toEqual([]);
  });

  test('is not offered a tool with a budget, unless that only logs', async () => {
    const budget = { amount: () => 1, most: 5, hours: 24 };
    const refund = spyTool('refund', { budget });
    const tools = [refund, spyTool('credit', { budget, logOnly: ['budget'] })];
    const client = await open(await serve(serveMcp({ options: { tools } })));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['credit']);
    await expect(client.callTool({ name: 'refund' })).rejects.toMatchObject({ code: -32602 });
    expect(refund.runs).toEqual([]);
  });

  test.each([
    [undefined, ['find', 'book']],
    [{ roles: ['auditor'] }, ['find']],
  ])('is offered no side effect whose lock or audit only the agent keeps', async (audit, names) => {
    const tools = [
      spyTool('find', { readOnly: true }),
      spyTool('book'),
      spyTool('seat', { lock: () => 'A1' }),
    ];
    const client = await open(await serve(serveMcp({ options: { tools, audit } })));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(names);
  });

  test('is promised no notifications', async () => {
    const client = await open(`${stack.url}/mcp`);
    expect(client.getServerCapabilities().tools).toEqual({ listChanged: false });
  });

  test('gets no card in a result', async () => {
    const show = spyTool('show', { run: () => success({ card: '5555 5555 5555 4444' }) });
    const client = await open(await serve(serveMcp({ options: { tools: [show] } })));
    const { structuredContent } = await client.callTool({ name: 'show' });
    expect(structuredContent.result).toEqual({ card: '•••• 4444' });
  });

  test("goes through the agent's authenticate, whose roles decide what it sees", async () => {
    const refund = spyTool('refund', { roles: ['staff'] });
    const authenticate = ({ headers }) => ({
      userId: 'u',
      roles: [headers.authorization],
      claims: { plan: 'gold' },
    });
    const url = await serve(serveMcp({ options: { tools: [refund], authenticate } }));
    expect((await (await open(url, { authorization: 'member' })).listTools()).tools).toEqual([]);
    await (await open(url, { authorization: 'staff' })).callTool({ name: 'refund' });
    expect(refund.runs).toMatchObject([{ context: { userId: 'u', claims: { plan: 'gold' } } }]);
  });
});

test('a caller with no user, or from a website, is refused', async () => {
  const url = await serve(serveMcp({ options: { tools: [] } }));
  expect((await connect(url, {}).request('POST', '/', {})).status).toBe(401);
  expect(
    (await connect(url).request('POST', '/', {}, { origin: 'https://example.com' })).status,
  ).toBe(403);
});

test('a request to listen for changes ends at once', async () => {
  const method = 'subscriptions/listen';
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const params = { _meta, notifications: { toolsListChanged: true } };
  const response = await fetch(`${stack.url}/mcp`, {
    method: 'POST',
    headers: {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      'x-user-id': 'demo',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  expect(await response.text()).toMatch(/"notifications":\{\}.*"resultType":"complete"/s);
});

describe('sign-in', () => {
  async function start(authenticate?) {
    const { issuer, audience, sign } = await startOidcProvider();
    const options = { tools: [], authenticate: authenticate ?? oidcAuth({ issuer, audience }) };
    return { issuer, sign, url: await serve(serveMcp({ options })) };
  }

  test("a 401 leads the official client to oidcAuth's issuer, whose token gets it in", async () => {
    const { url, issuer, sign } = await start();
    for (const headers of [{}, { authorization: `Bearer ${await sign({ exp: 1 })}` }]) {
      const refusal = await fetch(url, { method: 'POST', headers });
      const { resourceMetadataUrl } = extractWWWAuthenticateParams(refusal);
      expect([refusal.status, resourceMetadataUrl.href]).toEqual([401, url + METADATA]);
    }
    expect(await discoverOAuthProtectedResourceMetadata(url)).toMatchObject({
      resource: url,
      authorization_servers: [issuer],
    });
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${await sign()}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    await client.close();
  });

  test('without an issuer, there is nowhere to point to', async () => {
    const { url } = await start(() => undefined);
    expect((await fetch(url + METADATA)).status).toBe(404);
    expect((await fetch(url, { method: 'POST' })).headers.get('www-authenticate')).toBe('Bearer');
  });

  test('the local stack names its own path', async () => {
    const { issuer } = await startOidcProvider();
    const agent = agentFile([])
      .replace('{ defineAgent }', '{ defineAgent, oidcAuth }')
      .replace('tools: [', `authenticate: oidcAuth({ issuer: '${issuer}', audience: 'shop' }), $&`);
    const project = createProject({ 'functions/agent.ts': agent });
    const own = await startStack({ store: 'embedded', project });
    onTestFinished(() => own.stop());
    const url = `${own.url}/mcp`;
    const challenge = extractWWWAuthenticateParams(await fetch(url, { method: 'POST' }));
    expect((await discoverOAuthProtectedResourceMetadata(url, challenge)).resource).toBe(url);
  });
});
