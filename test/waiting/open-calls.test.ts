import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { failure, fields, pending, success, unknownOutcome } from '../../shared/index.js';
import { call, outcomesOf, say, spyTool, startSession, together } from '../support/agent.js';
import { skipTime } from '../support/durability.js';
import { down, LINK, startQueued, waitingTool } from '../support/queue.js';
import { testStores } from '../support/stores.js';

const DAY = 86_400_000;

async function begin({ tool = waitingTool(), tools = [], script = [], ...options } = {}) {
  const stack = await startQueued({
    tools: [tool, ...tools],
    script: [call(tool.manifest.name, { note: 'a' }), say('Started.'), ...script],
    ...options,
  });
  const turn = await stack.session.send('Go', { 'x-user-roles': 'member' });
  const receipts = async () =>
    (await stack.session.read()).messages.flatMap((m) => m.receipts ?? []);
  async function end() {
    tool.finish();
    await stack.wake(tool.ticket());
    await stack.pass();
  }
  return { ...stack, tool, turn, receipts, end };
}

describe.each(testStores)('on $name', ({ create }) => {
  test('a call waits, and ends once however it is woken', async () => {
    const chat = await begin({ store: create(), script: [say('Your export is ready.')] });
    const { turn, tool, model, session } = chat;
    const [{ id }] = turn.receipts;
    expect(turn).toMatchObject({ receipts: [{ status: 'pending' }], displays: [LINK] });
    expect((await session.read()).waiting).toMatchObject([{ id, text: 'It has begun.' }]);

    expect((await chat.wake(tool.ticket())).status).toBe(202);
    await chat.pass();
    expect(await chat.receipts()).toHaveLength(1);

    tool.finish();
    await chat.wake(tool.ticket());
    const racing = chat.tasks.splice(0);
    await Promise.all([...racing, ...racing].map(chat.dispatch));
    await chat.pass(10_000);
    expect((await chat.wake(tool.ticket())).status).toBe(202);
    await chat.pass(120_000);

    expect(await chat.transcript()).toEqual([
      'user: Go',
      'model: Started.',
      'event: It is done.',
      'model: Your export is ready.',
    ]);
    expect((await chat.receipts()).at(-1)).toEqual({ id, status: 'done', text: 'It is done.' });
    expect(await session.read()).toMatchObject({ waiting: [], busy: false });
    expect([tool.runs.length, chat.tasks]).toEqual([1, []]);
    expect(model.last().toolConfig.functionCallingConfig.mode).toBe('NONE');
    expect(model.last().contents.at(-1).parts[0].text).toMatch(
      /^\[Event, not written.*\n.*"rows":3/,
    );
    expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('secret-link');
  });

  test('the sweep replaces a task that was lost', async () => {
    const chat = await begin({ store: create() });
    chat.tool.finish();
    chat.tasks.length = 0;
    expect((await chat.sweep()).body).toEqual({ look: 0, tend: 0, drain: 0, deliver: 0 });
    skipTime(70_000);
    expect((await chat.sweep()).body.look).toBe(1);
    await chat.pass();
    expect((await chat.receipts()).at(-1).status).toBe('done');
  });
});

test('with no wakeup it is looked at with backoff, as its owner, without claims', async () => {
  const authenticate = () => ({ userId: 'ada', roles: ['member'], claims: { plan: 'gold' } });
  const chat = await begin({ authenticate });
  await chat.pass(60_000);
  const { looks } = chat.tool.provider;
  expect(looks.length).toBeGreaterThan(5);
  expect(looks.length).toBeLessThan(20);
  const { idempotencyKey, ticket } = chat.tool.runs[0].context;
  expect(looks[0]).toMatchObject({ userId: 'ada', roles: ['member'], idempotencyKey, ticket });
  expect(looks[0].claims).toEqual({});
  const stored = await chat.agent.store.query('surehandOpenCalls', { limit: 9 });
  expect(JSON.stringify(stored)).not.toMatch(/"ada"|member|gold/);
  chat.tool.finish();
  await chat.pass(20_000);
  expect((await chat.receipts()).at(-1).status).toBe('done');
});

test('a forged ticket is a 404, and a flood of wakeups is one look', async () => {
  const chat = await begin();
  const ticket = chat.tool.ticket();
  const altered = (ticket[0] === 'a' ? 'b' : 'a') + ticket.slice(1);
  for (const forged of ['', 'x', altered]) expect((await chat.wake(forged)).status).toBe(404);
  await Promise.all([ticket, ticket, ticket].map(chat.wake));
  await chat.pass();
  expect(chat.tool.provider.looks).toHaveLength(1);
});

test('the receipt arrives though the model is down', async () => {
  const deliver = vi.fn();
  const chat = await begin({ deliver, script: [down()] });
  await chat.end();
  expect((await chat.transcript()).slice(2)).toEqual(['event: It is done.']);
  expect(deliver.mock.calls).toMatchObject([[{ text: '', receipts: [{ status: 'done' }] }]]);
});

test.each([
  [undefined, 7],
  [90 * 86_400, 30],
])('asked to wait %s s, it ends as unknown after %i days', async (expiresInSeconds, days) => {
  const tool = waitingTool('export', { run: () => pending({ expiresInSeconds }) });
  const chat = await begin({ tool, limits: { retentionDays: 1 } });
  skipTime(days * DAY - 60_000);
  await chat.pass();
  expect((await chat.session.read()).waiting).toHaveLength(1);
  await chat.pass(61_000);
  expect(await chat.receipts()).toMatchObject([{ status: 'unknown' }]);
  expect(chat.tasks).toEqual([]);
});

test.each([
  ['is unknown', () => unknownOutcome({ receipt: 'Not known.' })],
  ['threw', () => Promise.reject(new Error('lost'))],
])('a call that %s is followed to its end', async (_, run) => {
  const chat = await begin({ tool: waitingTool('pay', { run }) });
  const { provider } = chat.tool;
  provider.answer = undefined;
  await chat.pass(5000);
  expect((await chat.session.read()).waiting).toMatchObject([{ status: 'unknown' }]);

  provider.answer = pending({ display: LINK });
  await chat.pass(10_000);
  const { messages, waiting } = await chat.session.read();
  expect(messages.flatMap(({ displays = [] }) => displays)).toEqual([LINK]);
  expect(waiting).toMatchObject([{ status: 'pending' }]);

  provider.answer = failure('expired', 'The link expired.');
  await chat.pass(10_000);
  expect((await chat.receipts()).slice(-2).map(({ status }) => status)).toEqual([
    'pending',
    'not_done',
  ]);
});

test.each([false, true])('a pending call is not made again (readOnly: %s)', async (readOnly) => {
  const script = [call('export', { NOTE: 'a' }), say('Still open.'), say('Ready.')];
  const chat = await begin({ tool: waitingTool('export', { readOnly }), script });
  const again = await chat.session.send('Do it again');
  expect(outcomesOf(again)).toEqual(['Pending']);
  expect(again).toMatchObject({ receipts: chat.turn.receipts, displays: [LINK] });
  expect(chat.tool.runs).toHaveLength(1);

  await chat.end();
  chat.model.script.push(call('export', { note: 'a' }));
  const next = await chat.session.send('Another');
  expect(chat.tool.runs).toHaveLength(2);
  expect(next.receipts.map(({ status }) => status)).toEqual(['done', 'pending']);
});

test('an unknown call that turns out to be pending is stored for all of its new wait', async () => {
  const tool = waitingTool('export', { run: () => unknownOutcome() });
  tool.provider.answer = pending({ expiresInSeconds: (30 * DAY) / 1000 });
  const chat = await begin({ tool, limits: { retentionDays: 1 } });
  await chat.pass(5000);
  skipTime(29 * DAY);
  expect((await chat.session.read()).waiting).toMatchObject([{ status: 'pending' }]);
});

test.each([pending, unknownOutcome])('the last receipt promises no more news', async (outcome) => {
  const tool = waitingTool('export', { run: () => pending({ expiresInSeconds: 10 }) });
  tool.provider.answer = outcome({ receipt: 'You will be told.' });
  const chat = await begin({ tool });
  await chat.pass(12_000);
  const last = (await chat.receipts()).at(-1);
  expect(last).toMatchObject({ status: 'unknown', text: expect.not.stringContaining('told') });
});

test('a side effect is not run behind a pending one', async () => {
  const tools = [waitingTool(), spyTool('ship')];
  const { session } = await startQueued({
    tools,
    script: [together(call('export'), call('ship'))],
  });
  expect(outcomesOf(await session.send('Go'))).toEqual(['Pending', 'not_run']);
});

describe('its effects on the session', () => {
  const remember = { note: 'session' };
  const tools = () => [spyTool('next', { after: ['export'] }), spyTool('choose', { remember })];

  test('apply when it ends', async () => {
    const [next, choose] = tools();
    const chat = await begin({ tool: waitingTool('export', { remember }), tools: [next, choose] });
    expect((await chat.session.read()).state.session).toEqual({});
    await chat.end();
    chat.model.script.push(call('next'));
    await chat.session.send('Next');
    expect(next.runs[0].context.prerequisites).toEqual({ export: { rows: 3 } });
    expect((await chat.session.read()).state.session).toEqual({ note: 'a' });
  });

  test('do not overwrite newer ones', async () => {
    const [next, choose] = tools();
    const run = ({ note }) => (note === 'a' ? pending() : success({ rows: 9 }));
    const script = [call('export', { note: 'b' }), say('OK.')];
    const tool = waitingTool('export', { remember, run });
    const chat = await begin({ tool, tools: [next, choose], script });
    await chat.session.send('Now b');
    tool.finish();
    await chat.pass(3000);
    chat.model.script.push(call('next'));
    expect((await chat.session.send('Next')).receipts).toMatchObject([{ status: 'done' }]);
    expect(next.runs[0].context.prerequisites).toEqual({ export: { rows: 9 } });
    expect((await chat.session.read()).state.session).toEqual({ note: 'b' });
  });

  test('include erasing its card', async () => {
    const pay = waitingTool('pay', {
      parameters: z.object({ card: fields.cardNumber() }),
      recover: (context) => (context.erase('CARD'), success(1)),
    });
    const chat = await startQueued({ tools: [pay], script: [call('pay', { card: '<CARD_1>' })] });
    await chat.session.send('4242 4242 4242 4242');
    const vaults = () => chat.agent.store.query('surehandVaults', { limit: 9 });
    expect(await vaults()).toHaveLength(1);
    await chat.pass(3000);
    expect(await vaults()).toEqual([]);
  });
});

test('after a deletion it is followed to its end, and reaches no later session', async () => {
  const chat = await begin();
  await chat.agent.request('DELETE', chat.session.path);
  await chat.agent.open('a');
  await chat.end();
  expect(chat.tool.provider.looks).toHaveLength(1);
  expect(await chat.transcript()).toEqual([]);
  for (const collection of ['surehandOpenCalls', 'surehandQueuedInputs']) {
    expect(await chat.agent.store.query(collection, { limit: 9 })).toEqual([]);
  }
});

test('pending() without recover is a fault, and a display that cannot be kept is left out', async () => {
  const show = (display) => spyTool(`show${display.size}`, { run: () => success(1, { display }) });
  const tools = [
    show({ type: 'card', size: 1 }),
    show({ type: 'card', size: 2, text: 'x'.repeat(16_000) }),
    show({ size: 3 }),
    spyTool('careless', { run: () => pending() }),
  ];
  const script = [together(...tools.map(({ manifest }) => call(manifest.name)))];
  const turn = await (await startSession({ tools, script })).session.send('Go');
  expect(outcomesOf(turn)).toEqual(['Success', 'Success', 'Success', 'internal']);
  expect(turn.displays).toEqual([{ type: 'card', size: 1 }]);
});

test('deployed with no queue, the routes name the setting and the next message catches up', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('K_SERVICE', 'agent');
  vi.stubEnv('SUREHAND_VAULT_SECRET', 'v'.repeat(32));
  const tool = waitingTool();
  const { agent, session, model } = await startSession({ tools: [tool], script: [call('export')] });
  await session.send('Go');
  for (const { status, body } of [
    await agent.request('POST', '/wakeups', { ticket: tool.ticket() }),
    await agent.request('POST', `${session.path}/events`, { text: 'Shipped' }),
    await session.post('Hi', { prefer: 'respond-async' }),
  ]) {
    expect([status, body.detail]).toEqual([501, expect.stringContaining('queue: true')]);
  }
  tool.finish();
  expect((await session.send('Well?')).receipts).toMatchObject([{ text: 'It is done.' }]);
  expect(model.requests).toHaveLength(3);
  expect(JSON.stringify(model.last().contents)).toContain('rows');
});
