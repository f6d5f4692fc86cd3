import { beforeEach, describe, expect, test, vi } from 'vitest';
import { failure, success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { call, say, spyTool, startAgent, startSession, together } from '../support/agent.js';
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
  async function failApproval() {
    let broken = false;
    // The claim is stored, and then the instance cannot learn that it was.
    const store = interceptStore(createEmbeddedStore(':memory:'), async (method, proceed) => {
      const answer = await proceed();
      broken ||= store.breaksOnCommit && method === 'commit';
      if (broken) throw new Error('The connection was lost.');
      return answer;
    });
    const pay = spyTool('pay', { confirm: () => 'Pay?' });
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

  test('is not started by another message, and is known not to have run', async () => {
    const status = 'not_done';
    const { session, model, pay, mail } = await failApproval();
    expect((await session.send('Cancel that')).receipts).toMatchObject([{ status }]);
    expect([pay.runs, mail.runs]).toEqual([[], []]);
    expect(responsesIn(model.last())).toEqual(['pay: Error', 'mail: Error']);
    const { messages } = await session.read();
    expect(messages.flatMap(({ receipts = [] }) => receipts)).toMatchObject([{ status }]);
  });

  test('is not started by a decline', async () => {
    const { session, pay, asked } = await failApproval();
    const { body } = await session.answer(asked.confirmation, false);
    expect([body.receipts[0].status, pay.runs]).toEqual(['not_done', []]);
  });

  test('is left alone by an answer to no confirmation, and finished by its own retry', async () => {
    const { session, pay, asked } = await failApproval();
    expect((await session.answer({ id: 'other' }, true)).status).toBe(404);
    expect((await session.approve(asked)).receipts).toMatchObject([{ status: 'done' }]);
    expect(pay.runs).toHaveLength(1);
  });
});

describe('a call that is still running on an instance that lost its lease', () => {
  async function stall(definition, begin) {
    const slow = hold(success(1));
    const pay = spyTool('pay', {
      run: () => (pay.runs.length === 1 ? slow.answer() : success(1)),
      ...definition(() => pay.runs.length > 0),
    });
    const { session } = await startSession({ tools: [pay], script: [call('pay')] });
    const again = await begin(session);
    again().catch(() => {});
    await slow.reached;
    skipTime(12_000);
    return { session, again };
  }

  test('is unknown, and not "not done", when its repeat is refused', async () => {
    const definition = (hasBegun) => ({
      confirm: () => (hasBegun() ? failure('under_way', 'It is under way.') : 'Pay?'),
      recover: () => undefined,
      idempotent: true,
    });
    const { again } = await stall(definition, async (session) => {
      const asked = await session.send('Pay');
      return () => session.approve(asked);
    });
    expect((await again()).receipts).toMatchObject([{ status: 'unknown' }]);
  });

  test('is told to the next message, though it has no receipt of its own', async () => {
    const { session } = await stall(
      () => ({}),
      (opened) => () => opened.send('Pay'),
    );
    expect((await session.send('Cancel that')).receipts).toMatchObject([
      { status: 'unknown', text: expect.stringContaining('may or may not') },
    ]);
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

test('a session that is opened while its user is being deleted is not left with holes', async () => {
  const slow = hold();
  const inner = createEmbeddedStore(':memory:');
  const query = async (collection, options) => {
    if (collection === 'surehandRequests' && options.where[0][0] === 'owner') await slow.answer();
    return inner.query(collection, options);
  };
  const store = { ...interceptStore(inner, (_, proceed) => proceed()), query };
  const order = spyTool('order');
  const agent = await startAgent({
    store,
    tools: [order],
    script: [call('order'), say('Ordered.'), call('order')],
  });
  const deletion = agent.request('DELETE', '/user');
  await slow.reached;
  const session = await agent.open('phone');
  await session.send('Order', withKey('a'));
  slow.release();
  expect((await deletion).status).toBe(204);
  expect((await session.post('Order', withKey('a'))).status).toBe(404);
  expect(order.runs).toHaveLength(1);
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
