import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { failure, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { outcomesOf, spyTool, startAgent, startModel } from '../support/agent.js';
import { followMessage, hold } from '../support/durability.js';
import { startQueued, waitingTool } from '../support/queue.js';
import { testStores } from '../support/stores.js';

describe.each(testStores)('on two instances, on $name', ({ create }) => {
  async function race(rules, users) {
    const tool = spyTool('claim', {
      check: () => (tool.claimed ? failure('claimed', 'It is claimed.') : undefined),
      run: async () => (await sleep(100), success((tool.claimed = true))),
      ...rules,
    });
    const shared = {
      tools: [tool],
      store: create(),
      model: await startModel([], { otherwise: followMessage }),
    };
    const sessions = await Promise.all(
      users.map(async (user) => (await startAgent(shared)).as(user).open()),
    );
    const turns = await Promise.all(sessions.map((session) => session.send('@claim')));
    return turns.flatMap(outcomesOf).sort();
  }

  test("one user's sessions do not pass a check together", async () => {
    expect(await race({}, ['ana', 'ana', 'ana'])).toEqual(['Success', 'claimed', 'claimed']);
  });

  test('nor do two users, if the tool has a lock', async () => {
    expect(await race({ lock: () => 'the bonus' }, ['ana', 'bo'])).toEqual(['Success', 'claimed']);
  });
});

test('other users and other subjects do not wait', async () => {
  const slow = hold(success(1));
  const tool = spyTool('move', {
    check() {},
    lock: (_, { userId }) => `order of ${userId}`,
    run: (_, { userId }) => (userId === 'ana' ? slow.answer() : success(1)),
  });
  const agent = await startAgent({
    tools: [tool],
    model: await startModel([], { otherwise: followMessage }),
  });
  const first = (await agent.as('ana').open()).send('@move');
  await slow.reached;
  expect(outcomesOf(await (await agent.as('bo').open()).send('@move'))).toEqual(['Success']);
  slow.release();
  await first;
});

test('a lock lasts until its action has ended, and a later call is refused meanwhile', async () => {
  const tool = waitingTool('move', { lock: () => 'order 7' });
  const model = await startModel([], { otherwise: followMessage });
  const { agent, session, pass } = await startQueued({ tools: [tool], model });
  const other = await agent.as('bo').open();
  await session.send('@move');
  expect(outcomesOf(await other.send('@move'))).toEqual(['locked']);
  tool.finish();
  await pass(3000);
  expect(outcomesOf(await other.send('@move'))).toEqual(['Pending']);
});

test('a lock that names nothing stops the call', async () => {
  const tool = spyTool('move', { lock: () => undefined });
  expect([(await callTool(tool)).error.code, tool.runs]).toEqual(['internal', []]);
});
