import { expect, test } from 'vitest';
import { openThread } from '../support/ag-ui.js';
import { call, startAgent } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';
import { refundTool } from '../support/staff.js';

const YES = { approved: true };
const CLOSED = [{ code: 'interrupt_closed' }];

async function ask(options = {}) {
  stopClock();
  const tool = refundTool();
  const limits = { confirmationSeconds: 60 };
  const script = [call('refund', { amount: 5 })];
  const { url } = await startAgent({ tools: [tool], script, limits, ...options });
  const thread = openThread(url);
  const { interrupt } = await thread.send('Refund 5', 'm1');
  return { url, thread, interrupt, runs: tool.runs };
}

test('a confirmation is an interrupt, which outlives a reload and runs once', async () => {
  const { url, thread, interrupt, runs } = await ask();
  expect(interrupt).toMatchObject({
    reason: 'confirmation',
    message: 'Refund 5?',
    metadata: { expiresAt: new Date(Date.now() + 60_000).toISOString() },
  });
  expect((await openThread(url).run()).interrupt).toEqual(interrupt);
  expect(runs).toEqual([]);

  for (let attempt = 0; attempt < 2; attempt++) {
    expect((await thread.resume(interrupt, YES)).end.outcome).toEqual({ type: 'success' });
    expect(thread.activities('receipt')).toMatchObject([{ status: 'done', text: 'Refunded 5.' }]);
  }
  expect((await openThread(url).send('Refund 5', 'm1')).end.outcome).toEqual({ type: 'success' });
  expect((await thread.resume(interrupt, { approved: false })).warnings).toMatchObject(CLOSED);
  expect(runs).toHaveLength(1);
});

test('a resume that comes with the message before it does not replay that', async () => {
  const { url, interrupt } = await ask();
  const thread = openThread(url, { messages: [{ id: 'm1', role: 'user', content: 'Refund 5' }] });
  expect((await thread.resume(interrupt, YES)).preview).toBe('OK.');
});

test.each([
  ['resolved', { approved: false }],
  ['cancelled', YES],
])('a resume that is %s with %j declines for good', async (status, payload) => {
  const { thread, interrupt, runs } = await ask();
  await thread.resume(interrupt, payload, status);
  expect(thread.activities('receipt')).toMatchObject([{ status: 'not_done' }]);
  await thread.resume(interrupt, YES);
  expect(runs).toEqual([]);
});

test.each([
  undefined,
  true,
  'yes',
  {},
  { approved: 'true' },
  { ...YES, editedArgs: { amount: 1 } },
])('the payload %j is an error, and leaves the question open', async (payload) => {
  const { url, thread, interrupt, runs } = await ask();
  const { end } = await thread.resume(interrupt, payload);
  expect(end).toMatchObject({ type: 'RUN_ERROR', code: 'invalid_request' });
  expect((await openThread(url).run()).interrupt).toEqual(interrupt);
  expect(runs).toEqual([]);
});

test("a resume that is unknown, another user's or doubled is an error", async () => {
  const { url, interrupt, runs } = await ask();
  const entry = { interruptId: interrupt.id, status: 'resolved', payload: YES };
  const answers = [
    await openThread(url).resume({ id: 'none' }, YES),
    await openThread(url, { user: 'eve' }).resume(interrupt, YES),
    await openThread(url).run({ resume: [entry, { ...entry, status: 'cancelled' }] }),
  ];
  expect(answers.map(({ end }) => `${end.type} ${end.code}`)).toEqual([
    'RUN_ERROR confirmation_not_found',
    'RUN_ERROR confirmation_not_found',
    'RUN_ERROR invalid_request',
  ]);
  expect(runs).toEqual([]);
});

const CLOSINGS = {
  expired: () => skipTime(61_000),
  'expired and been closed': (url) => (skipTime(61_000), openThread(url).send('Hello?')),
  'been overtaken': (url) => openThread(url).send('Never mind'),
  'been declined': (url, interrupt) => openThread(url).resume(interrupt, { approved: false }),
};

test.each(Object.keys(CLOSINGS))('to approve what has %s frees the client', async (how) => {
  const { url, thread, interrupt, runs } = await ask();
  await CLOSINGS[how](url, interrupt);
  const { end, warnings } = await thread.resume(interrupt, YES);
  expect([end.outcome, warnings]).toMatchObject([{ type: 'success' }, CLOSED]);
  expect(thread.activities('receipt')).toMatchObject([{ status: 'not_done' }]);
  expect((await thread.send('Hello')).preview).toBe('OK.');
  expect(runs).toEqual([]);
});

test.each(Object.keys(CLOSINGS))('what has %s can still be cancelled', async (how) => {
  const { url, thread, interrupt, runs } = await ask();
  await CLOSINGS[how](url, interrupt);
  await thread.resume(interrupt, undefined, 'cancelled');
  expect((await thread.send('Hello')).preview).toBe('OK.');
  expect(runs).toEqual([]);
});

test('a yes that another new message qualifies approves nothing', async () => {
  const { url, runs } = await ask({ confirmByText: true });
  const thread = openThread(url);
  thread.write('Only if it is free');
  await thread.send('yes');
  expect(thread.lines()).toContain('user: Only if it is free');
  expect(runs).toEqual([]);
});

test('a message beside a cancellation is taken after it, and cannot approve', async () => {
  const { thread, interrupt, runs } = await ask({ confirmByText: true });
  thread.write('yes');
  await thread.resume(interrupt, undefined, 'cancelled');
  expect(thread.lines().slice(-2)).toEqual(['user: yes', 'assistant: OK.']);
  expect(runs).toEqual([]);
});
