import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startCrashStack } from '../support/crash-stack.js';
import { responsesIn, textsOf, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

describe.each(testStores)('on $name', ({ name }) => {
  let stack;
  beforeAll(async () => void (stack = await startCrashStack(name)));
  afterAll(() => stack.stop());

  describe.each([
    ['before the call', []],
    ['during the call', ['pay: Success']],
    ['after the call', ['pay: Success']],
  ])('when the agent is killed %s', (point, known) => {
    async function crash() {
      const session = await stack.agent.open();
      stack.at(point, () => stack.kill('agent'));
      expect((await session.post('@pay', withKey('a'))).status).toBe(502);
      await stack.endLease(session);
      return session;
    }

    test('the same request finishes the turn, with one charge', async () => {
      const session = await crash();
      const turn = await session.send('@pay', withKey('a'));
      expect(turn.calls).toMatchObject([{ name: 'pay', result: { status: 'Success' } }]);
      expect(new Set(stack.world.charges).size).toBe(1);
      expect(await textsOf(session)).toEqual(['@pay', 'Done.']);
    });

    test('another message closes the turn, and the model hears of any charge', async () => {
      const session = await crash();
      await session.send('Hello');
      expect(responsesIn(stack.world.lastPrompt)).toEqual(known);
      expect(new Set(stack.world.charges).size).toBe(known.length);
      expect(await textsOf(session)).toEqual([
        '@pay',
        expect.stringContaining('interrupted'),
        'Hello',
        'Done.',
      ]);
    });
  });

  test.each([
    ['before the call', 1],
    ['during the call', 2],
  ])('when the tool is killed %s the turn goes on, with one key', async (point, attempts) => {
    stack.at(point, () => stack.kill('pay'));
    const turn = await (await stack.agent.open()).send('@pay');
    expect(turn.calls).toMatchObject([{ result: { status: 'Success' } }]);
    expect(stack.world.charges).toEqual(Array(attempts).fill(stack.world.charges[0]));
  });
});
