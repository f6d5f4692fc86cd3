import { describe, expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { call, gate, readEvents, say, spyTool, startAgent } from '../support/agent.js';
import { testStores } from '../support/stores.js';

const types = (events) => [...new Set(events.map(({ type }) => type))];
const preview = (events) =>
  events.map((event) => (event.type === 'text' ? event.text : '')).join('');
const REPLY = 'That is now done, as you asked me to.';

describe.each(testStores)('streaming on the $name store', ({ create }) => {
  test('sends calls, results and text, and ends with the turn that a plain request gets', async () => {
    const agent = await startAgent({
      store: create(),
      tools: [spyTool('act')],
      script: [call('act'), say(REPLY)],
    });
    const session = await agent.open();
    const key = { 'idempotency-key': 'k' };
    const events = await session.stream('Act', key);
    expect(types(events)).toEqual(['step', 'call', 'result', 'text', 'done']);
    expect(events.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
    expect(preview(events)).toBe(REPLY);
    expect(events.at(-1)).toEqual({ type: 'done', ...(await session.send('Act', key)) });
    expect(preview(await session.stream('Act', key))).toBe(REPLY);
  });

  test('finishes the turn of a client that left, and gives it to the same key', async () => {
    const finish = gate();
    const tool = spyTool('act', { run: () => finish.opened.then(() => success(1)) });
    const agent = await startAgent({
      store: create(),
      tools: [tool],
      script: [call('act'), say(REPLY)],
    });
    const session = await agent.open();
    const leave = new AbortController();
    await fetch(`${agent.url}${session.path}/messages`, {
      method: 'POST',
      headers: { 'x-user-id': 'demo', accept: 'text/event-stream', 'idempotency-key': 'k' },
      body: '{"text":"Act"}',
      signal: leave.signal,
    });
    leave.abort();
    finish.open();
    const turn = await vi.waitFor(() => session.send('Act', { 'idempotency-key': 'k' }), 20_000);
    expect([turn.reply, tool.runs.length, agent.model.requests.length]).toEqual([REPLY, 1, 2]);
  });
});

test('a confirmation is an event', async () => {
  const agent = await startAgent({
    tools: [spyTool('act', { confirm: () => 'Act?' })],
    script: [call('act')],
  });
  expect((await (await agent.open()).stream('Act')).slice(-3)).toMatchObject([
    { type: 'text', text: 'Act?' },
    { type: 'confirmation', summary: 'Act?' },
    { type: 'done', reply: 'Act?' },
  ]);
});

test('a failure is a problem document before the first event, and an event after it', async () => {
  const refusal = { status: 404, raw: '{"error":{"code":404}}' };
  const script = [refusal, call('look'), refusal];
  const session = await (
    await startAgent({ tools: [spyTool('look', { readOnly: true })], script })
  ).open();
  const stream = { accept: 'text/event-stream' };
  expect(await session.post('One', stream)).toMatchObject({
    status: 502,
    body: { code: 'model_not_found' },
  });
  const { body } = await session.post('Two', stream);
  expect(readEvents(body).at(-1)).toMatchObject({
    type: 'error',
    status: 502,
    code: 'model_not_found',
  });
  expect((await session.send('Again')).reply).toBe('OK.');
});
