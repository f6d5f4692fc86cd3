import { expect, test } from 'vitest';
import { defineAgent } from '../../shared/agent/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { serveTool } from '../../shared/tool/server/serve-tool.js';
import { connect, serve, spyTool, startAgent, startSession } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

test('an agent in your own server believes no header until it has authenticate', async () => {
  const { handler } = defineAgent({ tools: [], store: createEmbeddedStore(':memory:') });
  const { status, body } = await connect(await serve(handler)).request('POST', '/sessions', {});
  expect([status, body.detail]).toEqual([401, expect.stringContaining('needs authenticate')]);
});

test.each([
  ['/sessions', {}],
  ['{session}/messages', { text: 'Look' }],
  ['{session}/confirmations/a', { approve: true }],
  ['{session}/events', { text: 'Shipped' }],
  ['/inbox/a/answer', { approve: true }],
  ['/inbox/a/resolve', { happened: true }],
  ['/inbox/a/close', {}],
  ['/wakeups', { ticket: 'a' }],
])('%s names a field that it does not know', async (path, fields) => {
  const { agent, session } = await startSession();
  const { status, body } = await agent.request('POST', path.replace('{session}', session.path), {
    ...fields,
    images: [],
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining('images')]);
});

test.each([
  [{ arguments: {} }, 'invalid_request'],
  [{ context: { user: 'demo' } }, 'invalid_request'],
  [{ context: { planned: true, fromModel: true } }, 'invalid_request'],
])('a tool refuses %j', async (request, code) => {
  const tool = spyTool('pay');
  const { body } = await connect(await serve(serveTool(tool))).request('POST', '/', request);
  expect([body.code, tool.runs]).toEqual([code, []]);
});

test('deleting the user does not reset their messages a minute', async () => {
  const agent = await startAgent({ limits: { messagesPerMinute: 1 } });
  await (await agent.open()).send('One');
  await agent.request('DELETE', '/user');
  expect((await (await agent.open()).post('Two')).status).toBe(429);
});

test.each([undefined, 'phone'])(
  'a retry reaches a new session (key: %s) on an instance whose clock is behind',
  async (key) => {
    stopClock();
    const session = await (await startAgent()).open(key);
    skipTime(-400);
    expect((await session.post('Hello', { 'x-request-age': '50' })).status).toBe(200);
  },
);
