import { afterEach, describe, expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { call, gate, spyTool, startAgent } from '../support/agent.js';
import { testStores } from '../support/stores.js';

afterEach(() => void vi.useRealTimers());

function passDays(days) {
  const now = Date.now() + days * 86_400_000;
  vi.useRealTimers().useFakeTimers({ toFake: ['Date'], now });
}

async function dump(store, collections = ['Sessions', 'Entries', 'Requests', 'Users']) {
  const found = collections.map((name) => store.query(`surehand${name}`, { limit: 500 }));
  return (await Promise.all(found)).flat();
}

describe.each(testStores)('on the $name store', ({ create }) => {
  test('messages last 30 days from writing, and sessions 30 from their last use', async () => {
    const agent = await startAgent({ store: create() });
    const session = await agent.open('ticket');
    await session.send('Oldest');
    passDays(29);
    await session.send('Newer');
    expect((await session.read()).messages).toHaveLength(4);
    passDays(2);
    expect((await session.read()).messages.map(({ text }) => text)).toEqual(['Newer', 'OK.']);
    await session.send('Newest');
    expect(agent.model.last().contents[0].parts[0].text).toBe('Newer');

    passDays(30);
    expect((await session.post('Late')).status).toBe(404);
    expect((await agent.request('GET', '/sessions')).body.sessions).toEqual([]);
    expect((await (await agent.open('ticket')).read()).messages).toEqual([]);
    expect(await dump(agent.store, ['Entries'])).toEqual([]);
  });

  test("deleting a user leaves nothing of theirs, and all of another's", async () => {
    const agent = await startAgent({
      store: create(),
      tools: [spyTool('save', { remember: { note: 'user' } })],
    });
    await (await agent.as('other').open()).send('Mine');
    const before = await dump(agent.store);
    agent.model.script.push({ parts: Array(100).fill(call('save', { note: 'blue' }).parts[0]) });
    for (const key of ['a', 'b'])
      await (await agent.open(key)).send('Hi', { 'idempotency-key': key });
    expect((await agent.request('DELETE', '/user')).status).toBe(204);
    expect(await dump(agent.store)).toEqual(before);
  });

  test.each(['session', 'user'])('deleting a %s mid-turn leaves nothing', async (what) => {
    const [entered, finish] = [gate(), gate()];
    async function run() {
      entered.open();
      await finish.opened;
      return success({});
    }
    const tools = [spyTool('save', { remember: { note: 'user' }, run })];
    const agent = await startAgent({
      store: create(),
      tools,
      script: [call('save', { note: 'blue' })],
    });
    const session = await agent.open();
    const turn = session.post('Go', { 'idempotency-key': 'one' });
    await entered.opened;
    expect((await agent.request('DELETE', what === 'user' ? '/user' : session.path)).status).toBe(
      204,
    );
    finish.open();
    expect((await turn).status).toBe(404);
    expect(await dump(agent.store)).toEqual([]);
    expect(JSON.stringify(await dump(agent.store))).not.toContain('blue');
  });

  test('a slow deletion spares the new session that has the same key', async () => {
    const store = create();
    const [entered, finish] = [gate(), gate()];
    const slow = await startAgent({
      store: {
        getMany: (refs) => store.getMany(refs),
        commit: (writes) => store.commit(writes),
        async query(collection, query) {
          entered.open();
          await finish.opened;
          return store.query(collection, query);
        },
      },
    });
    const agent = await startAgent({ store });
    const session = await agent.open('ticket');
    await session.send('Old');
    const deletion = slow.request('DELETE', session.path);
    await entered.opened;
    await (await agent.open('ticket')).send('New');
    finish.open();
    expect((await deletion).status).toBe(204);
    expect((await slow.session(session.id).read()).messages.map(({ text }) => text)).toEqual([
      'New',
      'OK.',
    ]);
  });
});
