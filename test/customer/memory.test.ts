import { afterEach, expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { call, gate, outcomesOf, say, spyTool, startAgent, startModel } from '../support/agent.js';

afterEach(() => void vi.useRealTimers());

const isSummary = ({ body }) => !body.tools;
const textOf = (body) =>
  body.contents.flatMap(({ parts }) => parts.map(({ text }) => text)).join('\n');

/** Its summaries list each fact that they were shown. */
async function start({ beforeSummary = () => undefined, ...options } = {}) {
  const script = [];
  const model = await startModel([], {
    otherwise: async (request) =>
      isSummary(request)
        ? ((await beforeSummary()) ??
          say(`Facts: ${textOf(request.body).match(/FACT-\w+/g) ?? ''}`))
        : (script.shift() ?? say('OK.')),
  });
  const refund = spyTool('refund', { run: () => success({}, { receipt: 'Refunded $12.' }) });
  const ship = spyTool('ship', { from: { note: ['user'] } });
  const limits = { messagesPerMinute: 10_000 };
  const agent = await startAgent({ model, tools: [refund, ship], limits, ...options });
  const session = await agent.open();
  const chat = async (count) => {
    for (let sent = 0; sent < count; sent++) await session.send('And then?');
  };
  const stored = async () => (await agent.store.query('surehandSummaries', { limit: 1 }))[0]?.data;
  const awaitSummary = (text) =>
    vi.waitFor(async () => expect((await stored())?.text).toContain(text));
  const seen = () => textOf(model.requests.findLast((one) => !isSummary(one)).body);
  return { agent, model, script, session, chat, stored, awaitSummary, seen };
}

test('turn 61 has a summary and the actions of the start, and is told that it is missing', async () => {
  const { model, script, session, chat, awaitSummary, seen } = await start();
  script.push(call('refund'), call('ship', { note: 'FACT-oak' }), say('Done.'));
  await session.send('Ship FACT-oak');
  await chat(59);
  expect(seen()).toContain('Ship FACT-oak');
  expect(seen()).not.toContain('missing');
  await awaitSummary('FACT-oak');
  await chat(1);
  expect(seen()).not.toContain('Ship FACT-oak');
  expect(seen()).toMatch(/start of this conversation is missing.*\n.*Facts: FACT-oak/);
  expect(seen()).toMatch(/"refund","done","Refunded \$12\."\].*"ship","done"/);
  expect(model.requests.filter(isSummary)).toHaveLength(1);

  script.push(call('ship', { note: 'FACT-oak' }), say('Type it again.'));
  expect(outcomesOf(await session.send('Once more.'))).toEqual(['unsourced_argument']);
});

test('no turn waits for a summary, and one that failed is made up for', async () => {
  const [held, faults] = [gate(), [{ status: 503, raw: '{}' }, say('')]];
  const beforeSummary = () => held.opened.then(() => faults.shift());
  const { script, session, chat, stored, seen } = await start({ beforeSummary });
  script.push(call('refund'), say('Done.'));
  await session.send('FACT-oak');
  await chat(75);
  expect(await stored()).toBeUndefined();
  expect(seen()).toMatch(/missing.*\n.*Refunded \$12/);
  held.open();
  await vi.waitFor(async () => (await chat(1), expect(seen()).toContain('Facts: FACT-oak')), 5000);
  expect(faults).toEqual([]);
});

test('a summary keeps nothing beyond the time that its messages last', async () => {
  const { session, chat, awaitSummary, seen, script } = await start();
  script.push(call('refund'), say('Done.'));
  await session.send('FACT-old');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 20 * 86_400_000 });
  await session.send('FACT-new');
  await chat(60);
  await awaitSummary('FACT-old,FACT-new');
  vi.setSystemTime(Date.now() + 11 * 86_400_000);
  await chat(1);
  expect(seen()).not.toMatch(/FACT-old|Refunded/);
  await awaitSummary('Facts: FACT-new');
});

test('a summary is deleted with its session, even one that was being written', async () => {
  const [reached, held] = [gate(), gate()];
  const beforeSummary = () => (reached.open(), held.opened);
  const { agent, session, chat, stored } = await start({ beforeSummary });
  await chat(60);
  await reached.opened;
  await agent.request('DELETE', session.path);
  const commit = vi.spyOn(agent.store, 'commit');
  held.open();
  await vi.waitFor(() => expect(commit).toHaveBeenCalledTimes(2));
  expect(await stored()).toBeUndefined();
});

test('turn 1,000 reads and sends no more than turn 100', { timeout: 120_000 }, async () => {
  const { agent, model, chat } = await start();
  const reading = vi.spyOn(agent.store, 'getMany');
  // Over one whole move of the window, with the summary that follows it.
  async function measure() {
    reading.mockClear();
    const before = model.requests.length;
    await chat(40);
    const sizes = model.requests.slice(before).map(({ body }) => JSON.stringify(body).length);
    return { reads: reading.mock.calls.flat(2).length, largest: Math.max(...sizes) };
  }
  await chat(70);
  const early = await measure();
  await chat(860);
  const late = await measure();
  expect(early.reads).toBeGreaterThan(40);
  expect(late.reads).toBeLessThanOrEqual(early.reads * 1.1);
  expect(late.largest).toBeLessThanOrEqual(early.largest * 1.05);
});
