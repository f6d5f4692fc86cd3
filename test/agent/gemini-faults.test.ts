import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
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
      reply: expect.stringContaining('act was done.'),
    });
  });

  test('a stream fails with a status before its first event, and with an event after', async () => {
    const { session } = await start([fault(404), call('look'), fault(404)]);
    expect((await session.post('Go', { accept: 'text/event-stream' })).status).toBe(502);
    expect((await session.stream('Go')).at(-1)).toMatchObject({
      type: 'error',
      code: 'model_not_found',
    });
    expect((await session.send('Again')).reply).toBe('OK.');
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

test('a broken connection is retried', async () => {
  const url = await serve((request) => request.socket.destroy());
  const session = await (await startAgent({ model: { url } })).open();
  expect((await session.post('Go')).body.code).toBe('model_unavailable');
  expect(waits()).toHaveLength(3);
});
