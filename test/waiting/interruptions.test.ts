import { expect, onTestFinished, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { call, say, spyTool, startSession } from '../support/agent.js';
import { hold, interceptStore, skipTime } from '../support/durability.js';
import { down, startQueued, waitingTool } from '../support/queue.js';

const refund = () => spyTool('refund', { confirm: () => 'Refund?' });
function breakable() {
  const state = { commitsLeft: Infinity };
  const store = interceptStore(createEmbeddedStore(':memory:'), (method, proceed) =>
    method === 'commit' && state.commitsLeft-- <= 0 ? Promise.reject(new Error('lost')) : proceed(),
  );
  return { state, store };
}

test("an approval runs its call, though a crash left an event's turn open", async () => {
  const { state, store } = breakable();
  const tool = refund();
  const chat = await startQueued({ store, tools: [tool], script: [call('refund')] });
  const asked = await chat.session.send('Refund me');
  await chat.event('Parcel shipped');
  state.commitsLeft = 1;
  await chat.dispatch(chat.tasks.shift());
  state.commitsLeft = Infinity;
  skipTime(13_000);
  const { status, body } = await chat.session.answer(asked.confirmation, true);
  await chat.pass(5000);
  expect({ status, reply: body.reply, runs: tool.runs.length }).toEqual({
    status: 200,
    reply: 'OK.',
    runs: 1,
  });
});

test.each([[undefined], [['member']]])(
  'an event closes a crashed payment with the roles that it began with: %j',
  async (roles) => {
    const { state, store } = breakable();
    const pay = waitingTool('pay', {
      roles,
      confirm: () => 'Pay?',
      run: () => ((state.commitsLeft = 0), success({}, { receipt: 'Paid.' })),
    });
    pay.finish();
    const chat = await startQueued({ store, tools: [pay], script: [call('pay')] });
    const member = { 'x-user-roles': 'member' };
    const asked = await chat.session.send('Pay', member);
    await chat.session.answer(asked.confirmation, true, member);
    state.commitsLeft = Infinity;
    await chat.event('Parcel shipped');
    await chat.pass(60_000);
    const retried = await chat.session.answer(asked.confirmation, true, member);
    const { waiting } = await chat.session.read();
    expect({
      runs: pay.runs.length,
      looks: pay.provider.looks.length,
      waiting,
      receipts: retried.body.receipts.map((r) => r.status),
    }).toEqual({ runs: 1, looks: 1, waiting: [], receipts: ['done'] });
  },
);

test('an event does not lend its roles to a crashed call', async () => {
  const { state, store } = breakable();
  const ship = spyTool('ship', {
    idempotent: true,
    run: () => (ship.runs.length === 1 && (state.commitsLeft = 0), success({})),
  });
  const chat = await startQueued({ store, tools: [ship], script: [call('ship')] });
  await chat.session.post('Ship', { 'x-user-roles': 'member' });
  state.commitsLeft = Infinity;
  await chat.agent.request(
    'POST',
    `${chat.session.path}/events`,
    { text: 'x' },
    { 'x-user-roles': 'staff' },
  );
  await chat.pass(60_000);
  expect(ship.runs.map(({ context }) => context.roles)).toEqual([['member'], ['member']]);
});

test('deliver hears of a queued turn that an ordinary message closed', async () => {
  const deliver = vi.fn();
  const chat = await startQueued({ deliver, script: [down()] });
  await chat.queue('Queued');
  await chat.pass(0);
  await chat.session.send('Ordinary');
  await chat.pass(200_000);
  expect(deliver.mock.calls.length).toBe(1);
});

test('an event is still answered after an outage, though another waits behind it', async () => {
  const deliver = vi.fn();
  const chat = await startQueued({ deliver, script: [down()] });
  await chat.event('Shipped', true);
  await chat.event('Silent');
  await chat.pass(200_000);
  expect(deliver.mock.calls.length).toBe(1);
});

test('with deliver but no queue, the next reply carries a late receipt', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('K_SERVICE', 'agent');
  vi.stubEnv('SUREHAND_VAULT_SECRET', 'v'.repeat(32));
  const [tool, deliver] = [waitingTool(), vi.fn()];
  const { session } = await startSession({ tools: [tool], deliver, script: [call('export')] });
  await session.send('Go');
  tool.finish();
  const turn = await session.send('Well?');
  expect(turn.receipts).toMatchObject([{ status: 'done' }]);
});

test('a new replyTo is refused during a turn, and kept after it', async () => {
  const [slow, deliver] = [hold(say('One.')), vi.fn()];
  const chat = await startQueued({ deliver, script: [slow.answer] });
  const first = chat.session.send('1');
  await slow.reached;
  expect((await chat.agent.request('POST', '/sessions', { key: 'a', replyTo: 'new' })).status).toBe(
    409,
  );
  slow.release();
  await first;
  await chat.agent.request('POST', '/sessions', { key: 'a', replyTo: 'new' });
  await chat.queue('2');
  await chat.pass();
  expect(deliver.mock.lastCall[0].replyTo).toBe('new');
});

test('a recover that throws leaves the call open', async () => {
  const tool = waitingTool('export', {
    recover: () => {
      throw new Error('provider down');
    },
  });
  const chat = await startQueued({ tools: [tool], script: [call('export')] });
  await chat.session.send('1');
  await chat.pass(5000);
  expect((await chat.session.read()).waiting.length).toBe(1);
});
