import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, say, spyTool, startAgent } from '../support/agent.js';
import { testStores } from '../support/stores.js';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(testStores)('limits on the $name store', ({ create }) => {
  test("a user's rate holds across sessions and instances, and frees after a minute", async () => {
    const limits = { messagesPerMinute: 5 };
    const first = await startAgent({ store: create(), limits });
    const second = await startAgent({ store: first.store, model: first.model, limits });
    const sessions = await Promise.all(
      Array.from({ length: 9 }, (_, index) => (index % 2 ? first : second).open()),
    );
    const answers = await Promise.all(sessions.map((session) => session.post('Hi')));
    expect(answers.map(({ status }) => status).sort()).toEqual([
      ...Array(5).fill(200),
      ...Array(4).fill(429),
    ]);

    const refused = answers.findIndex(({ status }) => status === 429);
    expect(Number(answers[refused].headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await sessions[refused].read()).messages).toEqual([]);
    expect((await (await first.as('other').open()).post('Hi')).status).toBe(200);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_001 });
    expect((await sessions[refused].post('Hi')).status).toBe(200);
  });

  test.each(['a/b/c', '..', '__x__', 'é'.repeat(2000)])(
    'id %# is safe as a user and as a session',
    async (id) => {
      const user = (await startAgent({ store: create() })).as(id);
      expect((await (await user.open(id)).send('Hi')).reply).toBe('OK.');
      expect((await user.session(encodeURIComponent(id)).post('Hi')).status).toBe(404);
    },
  );
});

test('the default rate is 120 messages a minute', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const session = await (await startAgent()).open();
  for (let count = 0; count < 120; count++) await session.send('Hi');
  expect((await session.post('Hi')).body.code).toBe('rate_limited');
});

test('a message may have 100,000 characters, however they are encoded', async () => {
  const session = await (await startAgent()).open();
  expect((await session.post('x'.repeat(100_000))).status).toBe(200);
  expect((await session.post('😀'.repeat(100_000))).status).toBe(200);
  expect(await session.post('x'.repeat(100_001))).toMatchObject({
    status: 413,
    body: { code: 'message_too_long' },
  });
});

test.each([
  ['POST', '/messages', '{"text":', 400, 'invalid_json'],
  ['POST', '/messages', '{"text":" "}', 400, 'invalid_request'],
  ['POST', '/messages', '[]', 400, 'invalid_request'],
  ['POST', '/confirmations/x', '{"approve":"true"}', 400, 'invalid_request'],
  ['POST', '/confirmations/x', '{"approve":true}', 404, 'confirmation_not_found'],
  ['GET', '?cursor=x', undefined, 400, 'invalid_cursor'],
  ['GET', '/messages', undefined, 405, 'method_not_allowed'],
  ['GET', '/nothing', undefined, 404, 'route_not_found'],
])('%s %s with %s is a %d', async (method, path, body, status, code) => {
  const agent = await startAgent();
  const url = agent.url + (await agent.open()).path + path;
  const response = await fetch(url, { method, body, headers: { 'x-user-id': 'demo' } });
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect(await response.json()).toMatchObject({ status, code });
});

test("logs have the session, turn, tool, repairs, latency and tokens, and no user's text", async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const script = [call('act', { note: ['zebra'], zebra: 1 }), say('A zebra.')];
  const session = await (
    await startAgent({ tools: [spyTool('act', { readOnly: true })], script })
  ).open();
  await session.send('My zebra', { traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01` });
  const shared = {
    severity: 'INFO',
    session: session.id,
    turn: 0,
    latencyMs: expect.any(Number),
    'logging.googleapis.com/trace': `projects/demo-surehand/traces/${'a'.repeat(32)}`,
  };
  expect(log.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    { ...shared, tool: 'act', repairs: expect.arrayContaining(['one-element-list']) },
    { ...shared, usage: { steps: 2, inputTokens: expect.any(Number) } },
  ]);
  expect(log.mock.calls.join()).not.toContain('zebra');
});

test('a body may have 50,000 objects and lists, and brackets in text do not count', async () => {
  const agent = await startAgent();
  const session = await agent.open();
  const post = (lists) =>
    agent.request('POST', `${session.path}/messages`, { text: 'Hi', lists: Array(lists).fill([]) });
  expect([(await post(49_998)).status, (await post(49_999)).status]).toEqual([400, 413]);
  expect((await session.post(`"${'['.repeat(60_000)}`)).status).toBe(200);
});
