import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, say, serve, spyTool, startAgent, startModel } from '../support/agent.js';
import { geminiOptions } from '../support/gemini-options.js';

vi.mock('node:timers/promises', () => ({ setTimeout: vi.fn(async () => {}) }));
beforeEach(() => void vi.mocked(sleep).mockClear());

const waits = () => vi.mocked(sleep).mock.calls.map(([delay]) => delay);
const fault = (code, message = 'No.', ...details) => ({
  status: code,
  raw: JSON.stringify({ error: { code, message, details } }),
});
const key = { 'idempotency-key': 'one' };

function watchLog() {
  const log = vi.spyOn(console, 'log');
  onTestFinished(() => log.mockRestore());
  return () => String(log.mock.calls);
}

describe.each(['API key', 'Vertex'])('by %s', (backend) => {
  async function start(script, options = {}) {
    const model = await startModel(script);
    const tools = [spyTool('look', { readOnly: true }), spyTool('act')];
    const gemini = geminiOptions(backend, model.url);
    const agent = await startAgent({ model, tools, gemini, ...options });
    return { model, look: tools[0], act: tools[1], session: await agent.open() };
  }

  test('passing faults are retried with backoff, and no tool runs again', async () => {
    const slowDown = fault(429, 'Slow down.', { retryDelay: '7.5s' });
    const { session, act, model } = await start([call('act'), fault(500), fault(503), slowDown]);
    expect((await session.send('Go')).reply).toBe('OK.');
    expect(waits().map((wait, at) => Math.floor(wait / (250 * 2 ** at)))).toEqual([1, 1, 7]);
    expect(waits()[2]).toBe(7500);
    expect(act.runs).toHaveLength(1);
    expect(model.requests[0].path.includes('/projects/demo/')).toBe(backend === 'Vertex');
  });

  test('a rate quota with no retryDelay is waited out for most of the turn', async () => {
    const { session } = await start(Array(9).fill(fault(429, 'Resource exhausted.')));
    expect((await session.send('Go')).reply).toBe('OK.');
    expect(waits().reduce((sum, wait) => sum + wait)).toBeGreaterThan(60_000);
  });

  test('a resumed turn keeps the usage of its first attempt', async () => {
    const { session } = await start([call('look'), say(' '), fault(404)]);
    expect((await session.post('Go', key)).status).toBe(502);
    expect((await session.send('Go', key)).usage.steps).toBe(3);
  });

  test('a 400 that passes, after an interrupted turn, costs no history', async () => {
    const { session, model } = await start([say('Noted.'), fault(404), fault(400, 'Odd.')]);
    await session.send('I am in Oslo');
    await session.post('Lost');
    await session.send('Hello');
    await session.send('Where am I?');
    expect(JSON.stringify(model.last().contents)).toContain('Oslo');
  });

  test("the log has Gemini's reason, and not the key", async () => {
    const logged = watchLog();
    const { session } = await start([fault(403, 'Billing is off for the key test-key-123.')], {});
    vi.stubEnv('GOOGLE_API_KEY', 'test-key-123');
    onTestFinished(() => void vi.unstubAllEnvs());
    await session.post('Go');
    expect(logged()).toContain('Billing is off for the key');
    expect(logged()).not.toContain('test-key-123');
  });

  test('faults and empty answers have their own counts', async () => {
    const { session } = await start([fault(503), fault(503), say(' '), say(' '), fault(503)]);
    expect((await session.send('Go')).reply).toBe('OK.');
  });

  test.each([
    [503, 'model_unavailable', Array(4).fill(fault(503))],
    [503, 'model_unavailable', [fault(429, 'Later.', { retryDelay: '500s' })]],
    [
      503,
      'model_quota_exhausted',
      [fault(429, 'No.', { violations: [{ quotaId: 'RequestsPerDay' }] })],
    ],
    [502, 'model_credentials', [fault(400, 'Bad.', { reason: 'API_KEY_INVALID', key: 'hush' })]],
    [502, 'model_credentials', [fault(403)]],
    [502, 'model_not_found', [fault(404)]],
    [502, 'model_refused_request', [fault(400, 'Odd.', { key: 'hush' })]],
  ])('%i %s leaves the turn for its key to resume (%#)', async (status, code, faults) => {
    const { session, look, model } = await start([call('look'), ...faults]);
    const failed = await session.post('Go', key);
    expect(failed).toMatchObject({ status, body: { code } });
    expect(JSON.stringify(failed.body)).not.toContain('hush');
    expect(model.requests).toHaveLength(1 + faults.length);
    expect(await session.send('Go', key)).toMatchObject({
      reply: 'OK.',
      calls: [{ name: 'look' }],
    });
    expect(look.runs).toHaveLength(1);
    expect((await session.read()).messages).toHaveLength(2);
  });

  test('after a side effect a failure is a turn that owns up to it', async () => {
    const { session } = await start([call('act'), fault(404)]);
    expect(await session.send('Go')).toMatchObject({
      stopped: 'model_unavailable',
      reply: 'I cannot go on right now. Some or all of what you asked for was done.',
    });
  });
});

test('an answer that stalls is given up at the deadline, streamed or not', async () => {
  const url = await serve((_, response) => response.writeHead(200).write(' '));
  const session = await (
    await startAgent({ model: { url }, limits: { secondsPerTurn: 0.2 } })
  ).open();
  expect((await session.send('Go')).stopped).toBe('time_limit');
  expect((await session.stream('Go')).at(-1).stopped).toBe('time_limit');
});

test('a request that hangs is given up, and made again within the turn', async () => {
  const agent = await startAgent({
    script: [() => new Promise(() => {})],
    limits: { secondsPerTurn: 4 },
  });
  expect((await (await agent.open()).send('Go')).reply).toBe('OK.');
});

test.each(['127.0.0.1:9', 'htp://127.0.0.1:9'])(
  'the baseUrl %s fails at once, with its cause',
  async (url) => {
    const logged = watchLog();
    const session = await (await startAgent({ model: { url } })).open();
    expect(await session.post('Go')).toMatchObject({
      status: 502,
      body: { code: 'model_misconfigured' },
    });
    expect(logged()).toMatch(/"reason":"[^\n]*(Invalid URL|not supported)/);
    expect(waits()).toEqual([]);
  },
);

test('a broken connection is retried', async () => {
  const url = await serve((request) => request.socket.destroy());
  const session = await (await startAgent({ model: { url } })).open();
  expect((await session.post('Go')).body.code).toBe('model_unavailable');
  expect(waits()).toHaveLength(3);
});
