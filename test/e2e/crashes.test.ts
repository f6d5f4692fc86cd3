import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startCrashStack } from '../support/crash-stack.js';
import { responsesIn, textsOf, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

// While the model is asked, the agent stores a tool's answer after 200 ms.
const STORED_WITHIN_MS = 2000;

// The tool is not idempotent and has no `recover`, so an answer that is lost stays unknown.
describe.each(testStores)('on $name', ({ name }) => {
  let stack;
  beforeAll(async () => void (stack = await startCrashStack(name)));
  afterAll(() => stack.stop());

  describe.each([
    ['before the call', 'Success', []],
    ['during the call', 'Unknown', ['pay: Unknown']],
    ['after the call', 'Success', ['pay: Success']],
  ])('when the agent is killed %s', (point, status, known) => {
    async function crash() {
      const session = await stack.agent.open();
      stack.at(point, async () => {
        if (point === 'after the call') await sleep(STORED_WITHIN_MS);
        await stack.kill('agent');
      });
      expect((await session.post('@pay', withKey('a'))).status).toBe(502);
      await stack.endLease(session);
      return session;
    }

    test('the same request finishes the turn, with one charge', async () => {
      const session = await crash();
      const turn = await session.send('@pay', withKey('a'));
      expect(turn.calls).toMatchObject([{ name: 'pay', result: { status } }]);
      expect(stack.world.charges).toHaveLength(1);
      expect(await textsOf(session)).toEqual(['@pay', 'Done.']);
    });

    test('another message closes the turn, and the model hears of any charge', async () => {
      const session = await crash();
      await session.send('Hello');
      expect(responsesIn(stack.world.lastPrompt)).toEqual(known);
      expect(stack.world.charges).toHaveLength(known.length);
      expect(await textsOf(session)).toEqual([
        '@pay',
        expect.stringContaining('interrupted'),
        'Hello',
        'Done.',
      ]);
    });
  });

  test.each([
    ['before the call', 'Success'],
    ['during the call', 'Unknown'],
  ])('when the tool is killed %s the turn goes on, with one charge', async (point, status) => {
    stack.at(point, () => stack.kill('pay'));
    const turn = await (await stack.agent.open()).send('@pay');
    expect(turn.calls).toMatchObject([{ result: { status } }]);
    expect(stack.world.charges).toHaveLength(1);
  });
});
