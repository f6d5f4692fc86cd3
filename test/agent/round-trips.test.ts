import { describe, expect, test } from 'vitest';
import { spyTool, startAgent, startModel } from '../support/agent.js';
import { followMessage, interceptStore, stopClock, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

describe.each(testStores)('on $name', ({ create }) => {
  test.each([
    ['only text', 'Hello', ['getMany', 'commit', 'commit']],
    ['two lookups', '@find and @find', ['getMany', 'commit', 'commit']],
    ['a side effect', '@find and @pay', ['getMany', 'commit', 'commit', 'commit']],
  ])('the round trips of a warm turn with %s', async (_, text, expected) => {
    stopClock();
    const trips = [];
    const store = interceptStore(create(), (method, proceed) => (trips.push(method), proceed()));
    const tools = [spyTool('find', { readOnly: true }), spyTool('pay')];
    const model = await startModel([], { otherwise: followMessage });
    const session = await (await startAgent({ store, tools, model })).open();
    await session.send('Warm up');
    trips.length = 0;
    await session.send(text, withKey('a'));
    expect(trips).toEqual(expected);
  });
});
