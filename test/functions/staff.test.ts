import { afterAll, expect, test } from 'vitest';
import { callTool } from 'surehand/testing';
import reference from '../../functions/agent.js';
import askForPerson from '../../functions/support/ask-for-person.js';
import { startStandIn } from '../../infra/stand-in/start-stand-in.js';
import { startStaffed } from '../support/staff.js';
import { setUpRefunds } from './refunds.js';

const standIn = await startStandIn();
afterAll(() => standIn.close());

/** The reference app's tools behind the stand-in, after payments of these amounts. */
async function start(...amounts) {
  const app = await setUpRefunds('sandbox');
  const [tool, ...tools] = reference.tools;
  const { audit } = reference.options;
  const stack = await startStaffed({ tool, tools, audit, model: standIn });
  for (const amount of amounts) {
    await app.pay(amount);
    await stack.pass(1000);
  }
  return { ...stack, app };
}

test('a refund of 80 USD is approved by staff, paid once, told and audited', async () => {
  const { app, session, sam, as, pass, lastReceipt } = await start(90, 100);
  const asked = await session.send('refund $80 of my last payment');
  expect(asked.confirmation.summary).toMatch(/^Refund 80\.00 USD of the 100\.00 USD paid/);
  await session.approve(asked);
  await pass(86_400_000);
  expect(await app.refunded()).toEqual([]);

  const [item] = await sam.inbox();
  expect((await sam.answer(item, { approve: true })).status).toBe(200);
  await pass();
  expect(await app.refunded()).toEqual([8000]);
  expect(await lastReceipt()).toMatchObject({
    status: 'done',
    text: expect.stringMatching(/^Refunded 80\.00 USD/),
  });
  for (const reader of [sam, as('ada', 'auditor')]) {
    const { records } = await reader.audit('?tool=refundPayment');
    expect(records).toMatchObject([{ approvals: [{ by: 'demo' }, { by: 'sam' }] }]);
  }
  expect((await as('demo', 'member').request('GET', '/audit')).status).toBe(403);
});

test('a refund that waits for staff is withdrawn in words', async () => {
  const { session, sam } = await start(100);
  await session.approve(await session.send('refund $80 of my last payment'));
  expect((await session.send('forget that request')).receipts).toMatchObject([
    { status: 'not_done' },
  ]);
  expect(await sam.inbox()).toEqual([]);
});

test('a small refund goes to staff when another session has refunded meanwhile', async () => {
  const { app, agent, session, sam } = await start(100);
  const other = await agent.open('b');
  const first = await session.send('refund $30 of my last payment');
  const second = await other.send('refund $30 of my latest payment');
  await session.approve(first);
  await other.approve(second);
  expect(await app.refunded()).toEqual([3000]);
  expect(await sam.inbox()).toMatchObject([{ summary: second.confirmation.summary }]);
});

test('refunds stop at 200 USD in 24 hours', async () => {
  const { app, session, pass } = await start();
  async function payAndAsk() {
    await pass(1000);
    await app.pay(50);
    return session.send('refund $50 of my last payment');
  }
  for (let count = 0; count < 4; count++) await session.approve(await payAndAsk());
  const refused = await payAndAsk();
  expect(refused.confirmation).toBeUndefined();
  expect(refused.reply).toContain('200.00 USD');
  await pass(86_400_000);
  await session.approve(await payAndAsk());
  expect(await app.refunded()).toHaveLength(5);
});

test('the stand-in asks which payment and how much', async () => {
  const { session } = await start(90, 100);
  expect((await session.send('I want a refund')).reply).toContain('Which one');
  expect((await session.send('the second')).reply).toContain('What is the amount?');
  expect((await session.send('$10')).confirmation.summary).toContain('10.00 USD of the 90.00 USD');
});

test.each([
  ['I want to pay my bill', 'billing id'],
  ['Show my payments', '100.00 USD'],
  ['Can I ask for a payment link?', 'billing id'],
])('"%s" is neither a refund nor a hand-over', async (message, reply) => {
  const { session, sam } = await start(100);
  expect((await session.send(message)).reply).toContain(reply);
  expect(await sam.inbox()).toEqual([]);
});

test.each(['I want to talk to a person', 'Let me speak to a human'])(
  '"%s" hands over to staff',
  async (message) => {
    const { session, sam } = await start();
    await session.send(message);
    expect(await sam.inbox()).toMatchObject([
      { kind: 'hand_over', summary: expect.stringContaining('asked for a person') },
    ]);
    expect((await session.send('Hello?')).stopped).toBe('handed_over');
  },
);

test('askForPerson passes its note on, and fails without a conversation', async () => {
  const args = { note: 'Charged twice.' };
  const { handOver } = await callTool(askForPerson, args, { sessionId: 's1' });
  expect(handOver).toEqual({ roles: ['staff'], note: 'Charged twice.' });
  expect((await callTool(askForPerson, args)).error.code).toBe('no_conversation');
});
