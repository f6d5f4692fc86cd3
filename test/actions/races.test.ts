import { expect, test, vi } from 'vitest';
import { failure, success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { approve, losing, openShop, statusesOf, threeSteps, throwing } from '../steps/shop.js';
import { call, outcomesOf, say, spyTool, together } from '../support/agent.js';
import { hold, interceptStore, skipTime, withKey } from '../support/durability.js';
import { startMortal } from '../support/dying.js';
import { waitingTool } from '../support/queue.js';
import { startStaffed } from '../support/staff.js';

test('a repeat is known though its first call has ended while a confirmation waited', async () => {
  const [tool, other] = [waitingTool(), spyTool('other', { confirm: () => 'Sure?' })];
  const { session, model, pass } = await startStaffed({
    tool,
    tools: [other],
    script: [call('export')],
  });
  await session.send('Export');
  model.script.push(together(call('other'), call('export')));
  const asked = await session.send('And the other');
  tool.finish();
  await pass(10_000);
  expect([outcomesOf(await session.approve(asked)), tool.runs.length]).toEqual([
    ['Success', 'Success'],
    1,
  ]);
});

test('the receipt of a turn that a new message closes is delivered, and is in the reply too', async () => {
  const deliver = vi.fn();
  const run = () => (mortal.die(), success({}));
  const tool = spyTool('book', { confirm: () => 'Book?', run, recover: () => success({}) });
  const { agent, session, pass } = await startStaffed({ tool, deliver, script: [call('book')] });
  const mortal = await startMortal(agent, { tools: [tool] });
  await mortal.session(session.id).answer((await session.send('Book')).confirmation, true);
  skipTime(60_000);
  const { receipts } = await session.send('Hello?');
  await pass();
  expect([receipts, deliver.mock.calls[0][0].receipts]).toMatchObject([
    [{ status: 'done' }],
    [{ status: 'done' }],
  ]);
});

test('a call is a repeat if its first was done while a confirmation waited, and the model knows', async () => {
  const [tool, other] = [waitingTool(), spyTool('other', { confirm: () => 'Sure?' })];
  const script = [call('export'), say('Begun.'), call('other'), call('export')];
  const { session, pass } = await startStaffed({ tool, tools: [other], script });
  await session.send('Export');
  const asked = await session.send('And the other');
  tool.finish();
  await pass(10_000);
  const { confirmation } = await session.approve(asked);
  expect([tool.runs.length, confirmation?.summary]).toEqual([1, expect.stringContaining('again')]);
});

test('a call is a repeat if only an attempt to withdraw its first has shown that to be done', async () => {
  const tool = waitingTool('export', { cancel: () => success({}) });
  const script = [call('export'), say('Begun.'), call('withdrawRequest', { id: '1.0' })];
  const { session } = await startStaffed({ tool, script: [...script, call('export')] });
  await session.send('Export');
  const { confirmation } = await session.send('Start it anew');
  expect([tool.runs.length, confirmation?.summary]).toEqual([1, expect.stringContaining('again')]);
});

test('a call is a repeat if its first was closed as partly done while a confirmation waited', async () => {
  const [shop, other] = [openShop(), spyTool('other', { confirm: () => 'Sure?' })];
  shop.faults.b = [() => failure('declined', 'It was declined.')];
  const tool = threeSteps(shop, { a: { undo: undefined } }, { confirm: undefined });
  const { session, model, act } = await approve(tool, { tools: [other] });
  model.script.push(call('other'), call('move'));
  const asked = await session.send('And the other');
  await act('close', {});
  const { confirmation } = await session.approve(asked);
  expect([shop.names(), confirmation?.summary]).toEqual([['a'], expect.stringContaining('again')]);
});

/** A store that holds the next operation that `stall.at` picks, until `stall.release()`. */
function stallingStore() {
  const stall = { ...hold(undefined), at: undefined };
  const store = interceptStore(createEmbeddedStore(':memory:'), async (method, proceed) => {
    if (stall.at?.(method)) {
      stall.at = undefined;
      await stall.answer();
    }
    return proceed();
  });
  return { store, stall };
}

test('a turn that has stalled does not tell of a failure once a job has sent the call again', async () => {
  const { store, stall } = stallingStore();
  const tool = spyTool('book', {
    idempotent: true,
    confirm: () => 'Book?',
    run() {
      if (tool.runs.length > 1) return success({});
      stall.at = (method) => method === 'commit';
      return failure('busy', 'It is busy.');
    },
  });
  const { session, sweep, pass } = await startStaffed({ tool, store, script: [call('book')] });
  const { confirmation } = await session.send('Book');
  const stalled = session.answer(confirmation, true, withKey('a'));
  await stall.reached;
  skipTime(120_000);
  const swept = sweep().then(() => pass());
  await expect.poll(() => tool.runs.length, { timeout: 30_000 }).toBe(2);
  stall.release();
  const { body } = await stalled;
  await swept;
  await pass(120_000);

  const receipts = (await session.read()).messages.flatMap(({ receipts = [] }) => receipts);
  expect([body.code, receipts.map(({ status }) => status)]).toEqual(['session_busy', ['done']]);
});

test("a word on a stuck item that was held up does not settle the action's next item", async () => {
  const { store, stall } = stallingStore();
  const shop = openShop();
  Object.assign(shop.faults, { a: [losing], b: [throwing] });
  const blind = { find: undefined };
  const { as, sam, act, stuck } = await approve(threeSteps(shop, { a: blind, b: blind }), {
    store,
  });
  const [item] = await sam.inbox();
  // The request reads the item first, and then its action.
  let reads = 0;
  stall.at = (method) => method === 'getMany' && ++reads === 3;
  const late = as('kim').request('POST', `/inbox/${item.id}/resolve`, { happened: true });
  await stall.reached;
  await act('resolve', { happened: true });
  stall.release();
  expect([(await late).body.code, statusesOf(await stuck())]).toEqual([
    'already_answered',
    'done in_doubt',
  ]);
});
