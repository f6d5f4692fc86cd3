import { createClient } from 'surehand/client';
import { expect, test, vi } from 'vitest';
import { defineWebhook } from '../../shared/index.js';
import { call, connect, say, serve, spyTool, startAgent } from '../support/agent.js';

const TEXTS = [
  ...['ada', 'ada ', ' ada', 'ada\t', 'ada\n', 'a\r\nb', '\0', ' ', 'a, b', 'a%20b', '100%'],
  ...['José', 'ada\u00a0', '美咲', '🙂', "UTF-8''ada", "UTF-8''", "(l'été)*"],
];

test.each(TEXTS)('%j reaches a tool whole, as an id and as a role', async (text) => {
  const tool = spyTool('act');
  const { url } = await startAgent({ tools: [tool], script: [call('act')] });
  const user = { userId: text, roles: [text, 'staff'] };
  await (await createClient({ url, ...user }).createSession()).send('Act');
  expect(tool.runs).toMatchObject([{ context: user }]);
});

test('each text is an idempotency key of its own', async () => {
  const { url } = await startAgent({ script: TEXTS.map((_, index) => say(`Reply ${index}.`)) });
  const session = await createClient({ url, userId: 'ada' }).createSession();
  for (const [index, idempotencyKey] of [...TEXTS.entries(), ...TEXTS.entries()])
    expect((await session.send('Hi', { idempotencyKey })).reply).toBe(`Reply ${index}.`);
});

test.each(['a%20b', '100%', 'José', 'a, b'])(
  '%j is one user in a raw header, through the client and through a webhook',
  async (userId) => {
    const { url } = await startAgent();
    const raw = connect(url, { 'x-user-id': userId });
    const { sessionId } = (await raw.request('POST', '/sessions', { key: 'one' })).body;
    const open = async (client) => (await client.createSession({ key: 'one' })).id;
    const { handler } = defineWebhook({
      name: 'sms',
      trusted: true,
      handle: async (_request, { clientFor }) => new Response(await open(clientFor({ userId }))),
    });
    vi.stubEnv('SUREHAND_AGENT_URL', url);

    expect(await open(createClient({ url, userId }))).toBe(sessionId);
    expect(await (await fetch(await serve(handler))).text()).toBe(sessionId);
  },
);

test.each([
  ['X-User-Id', "UTF-8''100%"],
  ['X-User-Id', "UTF-8''%E7%BE"],
  ['X-User-Id', "UTF-8''a b"],
  ['X-User-Roles', "staff, UTF-8''%ZZ"],
])('%s: %s is refused by name', async (header, value) => {
  const { url } = await startAgent();
  const caller = connect(url, { 'x-user-id': 'ada', [header.toLowerCase()]: value });
  expect(await caller.request('POST', '/sessions')).toMatchObject({
    status: 400,
    body: { code: 'invalid_request', detail: expect.stringContaining(header) },
  });
});
