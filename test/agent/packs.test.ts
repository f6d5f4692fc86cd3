import { afterEach, describe, expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import {
  call,
  isForSummary,
  lastResponses,
  say,
  spyTool,
  startAgent,
  startModel,
} from '../support/agent.js';
import { skipTime, stopClock, textsOf, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

const DAY = 86_400_000;
const limits = { messagesPerMinute: 10_000 };

afterEach(() => void vi.useRealTimers());

/** Each turn makes `calls` lookups. `anew` gives the session on an instance that has not seen it. */
async function startChat(store, { calls = 1, result = 'Sunny' } = {}) {
  const lookups = { parts: Array(calls).fill(call('look').parts[0]) };
  const [reads, readsAt] = [[], []];
  function otherwise(request) {
    if (isForSummary(request) || lastResponses(request.body)[0]) return say('OK.');
    readsAt.push(reads.length);
    return lookups;
  }
  const model = await startModel([], { otherwise });
  const tools = [spyTool('look', { readOnly: true, run: () => success(result) })];
  let newest;
  function start() {
    // An older instance may still be writing a summary.
    const counting = (newest = {
      getMany: (refs) => (counting === newest && reads.push(...refs), store.getMany(refs)),
      query: (collection, query) => store.query(collection, query),
      commit: (writes) => store.commit(writes),
    });
    return startAgent({ store: counting, model, tools, limits });
  }
  const session = await (await start()).open();
  return {
    session,
    model,
    reads,
    readsAt,
    anew: async () => ((reads.length = 0), (await start()).session(session.id)),
    packs: () => store.query('surehandPacks', { limit: 100 }),
    async talk(turns, word = 'Message') {
      for (let count = 0; count < turns; count++) await session.send(`${word} ${count}`);
    },
  };
}

const removePacks = async (store, chat) =>
  store.commit(
    (await chat.packs()).map(({ id }) => ({
      collection: 'surehandPacks',
      id,
      operation: 'delete',
    })),
  );

describe.each(testStores)('on the $name store', ({ create }) => {
  test('an instance new to a full window reads at most 26 documents, and no pack piles up', async () => {
    const chat = await startChat(create(), { calls: 8 });
    await chat.talk(48);
    for (let count = 0; count < 8; count++) {
      await (await chat.anew()).send('Again', withKey(`key${count}`));
      expect(chat.readsAt.at(-1)).toBeLessThanOrEqual(26);
      expect(chat.model.last().contents.length).toBeGreaterThan(4 * 35);
    }
    expect((await chat.packs()).length).toBeLessThanOrEqual(9);
  });

  test('packs give the same history and transcript as the entries, and may be lost', async () => {
    const store = create();
    const chat = await startChat(store);
    await chat.talk(20);
    const packed = (await (await chat.anew()).read()).messages;
    expect(chat.reads.length).toBeLessThan(20);
    await (await chat.anew()).send('From packs');
    const history = chat.model.last().contents.slice(0, 80);

    await removePacks(store, chat);
    expect((await (await chat.anew()).read()).messages.slice(0, 40)).toEqual(packed);
    await (await chat.anew()).send('From entries');
    expect(chat.reads.length).toBeGreaterThan(80);
    expect(chat.model.last().contents.slice(0, 80)).toEqual(history);
  });

  test('a copy expires with its entry, and what has expired is looked for once', async () => {
    stopClock();
    const store = create();
    const chat = await startChat(store);
    await chat.talk(2, 'Old');
    skipTime(20 * DAY);
    await chat.talk(2, 'New');
    const [first] = await store.getMany([
      { collection: 'surehandEntries', id: `${chat.session.id}-0` },
    ]);
    expect((await chat.packs()).map(({ data }) => data.expiresAt)).toEqual([first.data.expiresAt]);

    skipTime(11 * DAY);
    expect(await textsOf(await chat.anew())).toEqual(['New 0', 'OK.', 'New 1', 'OK.']);
    await (await chat.anew()).send('Later');
    expect(JSON.stringify(chat.model.last())).not.toContain('Old');
    await (await chat.anew()).send('Later still');
    expect(chat.reads.map(({ id }) => id)).not.toContain(first.id);
    await chat.talk(1);
    expect(JSON.stringify(await chat.packs())).toMatch(/^(?!.*Old).*New 0/);
  });

  test.each(['session', 'user'])('deleting a %s deletes its packs', async (what) => {
    const store = create();
    const chat = await startChat(store);
    await chat.talk(4);
    expect(await chat.packs()).toHaveLength(1);
    const path = what === 'user' ? '/user' : chat.session.path;
    await (await startAgent({ store })).request('DELETE', path);
    expect(await chat.packs()).toEqual([]);
  });

  test('large entries of wide characters fit their packs', async () => {
    const chat = await startChat(create(), { calls: 8, result: '漢'.repeat(19_000) });
    await chat.talk(4);
    expect((await chat.packs()).length).toBeGreaterThan(1);
    expect((await (await chat.anew()).send('More')).reply).toBe('OK.');
  });
});
