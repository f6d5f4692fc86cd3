import { beforeEach, describe, expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded-store.js';
import { call, spyTool, startAgent, startSession, together } from '../support/agent.js';
import {
  hold,
  interceptStore,
  responsesIn,
  skipTime,
  stopClock,
  withKey,
} from '../support/durability.js';

beforeEach(stopClock);

describe('an approval that failed before its tool ran', () => {
  async function failApproval(definition = {}) {
    let broken = false;
    // The claim is stored, and then the instance cannot learn that it was.
    const store = interceptStore(createEmbeddedStore(':memory:'), async (method, proceed) => {
      const answer = await proceed();
      broken ||= store.breaksOnCommit && method === 'commit';
      if (broken) throw new Error('The connection was lost.');
      return answer;
    });
    const pay = spyTool('pay', { confirm: () => 'Pay?', ...definition });
    const mail = spyTool('mail');
    const script = [together(call('pay'), call('mail'))];
    const { session, model } = await startSession({ store, tools: [pay, mail], script });
    const asked = await session.send('Pay');
    store.breaksOnCommit = true;
    expect((await session.answer(asked.confirmation, true)).status).toBe(500);
    store.breaksOnCommit = broken = false;
    skipTime(12_000);
    return { session, model, pay, mail, asked };
  }

  test.each([
    ['no recover', {}, 'unknown', 'Unknown'],
    ['a recover that finds nothing', { recover: () => undefined }, 'unknown', 'Unknown'],
    ['a recover that finds it', { recover: () => success(1) }, 'done', 'Success'],
  ])('is not started by another message, with %s', async (_, definition, status, heard) => {
    const { session, model, pay, mail } = await failApproval(definition);
    expect((await session.send('Cancel that')).receipts).toMatchObject([{ status }]);
    expect([pay.runs, mail.runs]).toEqual([[], []]);
    expect(responsesIn(model.last())).toEqual([`pay: ${heard}`, 'mail: Error']);
    const { messages } = await session.read();
    expect(messages.flatMap(({ receipts = [] }) => receipts)).toMatchObject([{ status }]);
  });

  test('is not started by a decline', async () => {
    const { session, pay, asked } = await failApproval();
    const { body } = await session.answer(asked.confirmation, false);
    expect([body.receipts[0].status, pay.runs]).toEqual(['unknown', []]);
  });

  test('is left alone by an answer to no confirmation, and finished by its own retry', async () => {
    const { session, pay, asked } = await failApproval();
    expect((await session.answer({ id: 'other' }, true)).status).toBe(404);
    expect((await session.approve(asked)).receipts).toMatchObject([{ status: 'done' }]);
    expect(pay.runs).toHaveLength(1);
  });
});

describe('a deletion in the middle of a turn', () => {
  async function startSlowTurn() {
    const slow = hold(call('order'));
    const order = spyTool('order');
    const agent = await startAgent({ tools: [order], script: [slow.answer] });
    const other = await startAgent({ tools: [order], store: agent.store, model: agent.model });
    const session = await agent.open('phone');
    const turn = session.post('Order', withKey('a'));
    await slow.reached;
    return { agent, other, session, order, slow, turn };
  }

  test('on the same instance stops it at once', async () => {
    const { agent, turn } = await startSlowTurn();
    await agent.request('DELETE', '/user');
    expect((await turn).status).toBe(404);
  });

  test('on another stops it when the lease is renewed', async () => {
    const { other, turn } = await startSlowTurn();
    await other.request('DELETE', '/user');
    vi.advanceTimersByTime(4000);
    expect((await turn).status).toBe(404);
  });

  test('is a 404 though the key has begun a new session, and so is a retry', async () => {
    const { agent, other, session, order, slow, turn } = await startSlowTurn();
    skipTime(1000);
    await other.request('DELETE', '/user');
    await other.open('phone');
    slow.release();
    expect((await turn).status).toBe(404);
    expect((await session.post('Order', { ...withKey('a'), 'x-request-age': '1000' })).status).toBe(
      404,
    );
    expect([order.runs.length, agent.model.requests.length]).toEqual([0, 1]);
  });
});

test('past its deadline a turn starts no more calls', async () => {
  const slow = spyTool('slow', { run: () => success(skipTime(3000)) });
  const next = spyTool('next');
  const script = [together(call('slow'), call('next'))];
  const { session } = await startSession({
    tools: [slow, next],
    script,
    limits: { secondsPerTurn: 2 },
  });
  expect((await session.send('Go')).stopped).toBe('time_limit');
  expect(next.runs).toEqual([]);
});
