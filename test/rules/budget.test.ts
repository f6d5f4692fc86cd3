import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { defineAgent } from '../../shared/agent/index.js';
import { dateSpend, findShortfall } from '../../shared/agent/storage/spending.js';
import { NO_SPENDING } from '../../shared/agent/storage/documents.js';
import { failure, pending, success, unknownOutcome } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { serveTool } from '../../shared/tool/server/serve-tool.js';
import {
  call,
  connect,
  outcomesOf,
  say,
  serve,
  spyTool,
  startAgent,
  startModel,
} from '../support/agent.js';
import { interceptStore, skipTime, stopClock } from '../support/durability.js';
import { startQueued, waitingTool } from '../support/queue.js';
import { testStores } from '../support/stores.js';

const HOUR = 3_600_000;
const budget = { amount: ({ amount }) => Number(amount), most: 100, hours: 24 };
const spending = { parameters: z.object({ amount: z.string() }), budget };
const payTool = (more = {}, name = 'pay') => spyTool(name, { ...spending, ...more });

/** A model that makes the call which a message such as "pay 60" names. */
const startObedient = () =>
  startModel([], {
    otherwise({ body }) {
      const [, name, amount] = /^(\w+) (\S+)$/.exec(body.contents.at(-1).parts[0].text) ?? [];
      return name ? call(name, { amount }) : say('Done.');
    },
  });

async function start(tools, options = {}) {
  const agent = await startAgent({ tools, model: await startObedient(), ...options });
  const send = async (text, who = agent) => (await who.open()).send(text);
  return { agent, send, outcome: async (...given) => outcomesOf(await send(...given))[0] };
}

describe.each(testStores)('on the $name store', ({ create }) => {
  test('sessions that race on two instances stay within the budget', async () => {
    const [store, pay] = [create(), payTool()];
    const instances = [await start([pay], { store }), await start([pay], { store })];
    const outcomes = await Promise.all(
      [0, 1, 0, 1, 0, 1].map((at) => instances[at].outcome('pay 30')),
    );
    expect(outcomes.sort()).toEqual([...Array(3).fill('Success'), ...Array(3).fill('over_budget')]);
    expect(pay.runs).toHaveLength(3);
  });

  test('deleting the user resets nothing, and leaves only hashes, sums and times', async () => {
    const store = create();
    const { agent, outcome } = await start([payTool()], { store });
    await outcome('pay 60');
    await agent.request('DELETE', '/user');
    expect([await outcome('pay 60'), await outcome('pay 60', agent.as('other'))]).toEqual([
      'over_budget',
      'Success',
    ]);
    const [{ data }] = await store.query('surehandSpending', { limit: 1 });
    expect(Object.keys(data).sort()).toEqual([
      'budgets',
      'deletedAt',
      'expiresAt',
      'formatVersion',
      'lastWrite',
      'recentMessages',
    ]);
    expect(data.budgets).toMatch(
      /^{"[0-9a-f]+":{"hours":24,"spends":\[{"id":"[0-9a-f]+","amount":60,"at":\d+}]}}$/,
    );
    expect(data.expiresAt.getTime()).toBeLessThanOrEqual(Date.now() + 24 * HOUR);
  });

  test.each([[undefined], [() => 'Pay?']])(
    'it adds no round trip, with confirm %s',
    async (confirm) => {
      const counts = [];
      for (const rules of [{ budget: undefined }, {}]) {
        let count = 0;
        const store = interceptStore(create(), (_, proceed) => (count++, proceed()));
        const session = await (
          await start([payTool({ confirm, ...rules })], { store })
        ).agent.open();
        const turn = await session.send('pay 5');
        expect(outcomesOf(confirm ? await session.approve(turn) : turn)).toEqual(['Success']);
        counts.push(count);
      }
      expect(counts[1]).toBe(counts[0]);
    },
  );
});

test('a call over it is refused before any approval, with what is left and when more is free', async () => {
  stopClock();
  const pay = payTool({
    budget: { ...budget, currency: 'USD' },
    confirm: ({ amount }) => amount === '50' && 'Pay?',
  });
  const { send, outcome } = await start([pay]);
  const freeAt = new Date(Date.now() + 24 * HOUR).toISOString();
  await send('pay 60');
  skipTime(23 * HOUR);
  const { confirmation, calls } = await send('pay 50');
  expect(confirmation).toBeUndefined();
  expect(calls[0].result.error.message).toBe(
    `This call counts 0.50 USD, but 0.40 USD is left of the 1.00 USD that this user has in any 24 hours. Enough is free again at ${freeAt}.`,
  );
  expect(await outcome('pay 40')).toBe('Success');
  skipTime(HOUR);
  expect([await outcome('pay 61'), await outcome('pay 60')]).toEqual(['over_budget', 'Success']);
});

test('of two approvals that each fitted, the second is refused', async () => {
  const pay = payTool({ confirm: () => 'Pay?' });
  const { agent } = await start([pay]);
  const sessions = [await agent.open(), await agent.open()];
  const asked = [await sessions[0].send('pay 60'), await sessions[1].send('pay 60')];
  await sessions[0].approve(asked[0]);
  const turn = await sessions[1].approve(asked[1]);
  expect([outcomesOf(turn), turn.receipts[0].status, pay.runs.length]).toEqual([
    ['over_budget'],
    'not_done',
    1,
  ]);
});

test('an approval that lost the race and then crashed is not done, and counts nothing', async () => {
  stopClock();
  let commitsLeft = Infinity;
  const store = interceptStore(testStores[0].create(), (method, proceed) =>
    method === 'commit' && commitsLeft-- <= 0 ? Promise.reject(new Error('lost')) : proceed(),
  );
  const { agent, outcome } = await start(
    [payTool({ confirm: ({ amount }) => amount === '70' && 'Pay?' })],
    { store },
  );
  const session = await agent.open();
  const asked = await session.send('pay 70');
  await outcome('pay 60');
  commitsLeft = 1;
  expect((await session.answer(asked.confirmation, true)).status).toBe(500);
  commitsLeft = Infinity;
  skipTime(13_000);
  expect((await session.send('Well?')).receipts).toMatchObject([{ status: 'not_done' }]);
  expect(await outcome('pay 40')).toBe('Success');
});

test.each([
  ['an Error', () => failure('declined_by_bank', 'No.'), 'Success'],
  ['Unknown', unknownOutcome, 'over_budget'],
  ['a throw', () => Promise.reject(new Error('late')), 'over_budget'],
])('what a tool that shares the budget gets after %s', async (_, run, expected) => {
  const shared = { budget: { ...budget, name: 'out' } };
  const { outcome } = await start([
    payTool({ ...shared, run }),
    payTool(shared, 'gift'),
    payTool({}, 'own'),
  ]);
  await outcome('pay 60');
  expect([await outcome('gift 60'), await outcome('own 60')]).toEqual([expected, 'Success']);
});

test.each(['-50', 'NaN', '-Infinity', 'Infinity'])(
  'the amount %s frees nothing',
  async (amount) => {
    const { outcome } = await start([payTool()]);
    await outcome('pay 100');
    expect([await outcome(`pay ${amount}`), await outcome('pay 1')]).toEqual([
      'invalid_arguments',
      'over_budget',
    ]);
  },
);

test('an amount that has changed since it was reserved is not run, and is freed', async () => {
  let total = 10;
  const pay = payTool({ budget: { ...budget, amount: () => total }, confirm: () => 'Pay?' });
  const session = await (await start([pay])).agent.open();
  const asked = await session.send('pay all');
  total = 100;
  expect([outcomesOf(await session.approve(asked)), pay.runs]).toEqual([['changed'], []]);
  expect(outcomesOf(await session.approve(await session.send('pay all')))).toEqual(['Success']);
});

test.each([
  [success({}), 'over_budget'],
  [failure('expired', 'It expired.'), 'Success'],
])(
  'an open call holds its amount past the window and a deletion, and is dated by its end: %j',
  async (ending, after) => {
    const rules = { ...spending, budget: { ...budget, name: 'out', hours: 1 } };
    const link = waitingTool('link', { ...rules, run: () => pending() });
    const chat = await startQueued({ tools: [link, payTool(rules)], model: await startObedient() });
    const pay = async () => outcomesOf(await (await chat.agent.open()).send('pay 60'))[0];
    await chat.session.send('link 60');
    await chat.agent.request('DELETE', '/user');
    skipTime(5 * HOUR);
    expect(await pay()).toBe('over_budget');
    link.provider.answer = ending;
    await chat.pass();
    skipTime(HOUR - 5000);
    expect(await pay()).toBe(after);
    skipTime(HOUR);
    expect(await pay()).toBe('Success');
  },
);

test('one that only logs counts all, and refuses nothing', async () => {
  const { send } = await start([payTool({ logOnly: ['budget'] })]);
  const calls = [];
  for (const amount of [60, 60, 1, -1]) calls.push(...(await send(`pay ${amount}`)).calls);
  expect(calls.map(({ result }) => result.status)).toEqual(Array(4).fill('Success'));
  expect(calls.map(({ decisions }) => decisions[0].verdict)).toEqual([
    'allowed',
    ...Array(3).fill('would_refuse'),
  ]);
});

test('a direct caller is refused, and callTool is not', async () => {
  const pay = payTool();
  const { body } = await connect(await serve(serveTool(pay))).request('POST', '/', {
    args: { amount: '5' },
  });
  expect([body.error.code, pay.runs]).toEqual(['forbidden', []]);
  expect((await callTool(pay, { amount: '5' })).status).toBe('Success');
});

test('thousands of amounts keep the document small, and none is freed early or kept for long', () => {
  stopClock();
  const charge = { name: 'out', amount: 0.1, most: 1000, hours: 1 };
  let document = NO_SPENDING;
  for (let index = 0; index < 3000; index++) {
    skipTime(2000);
    document = dateSpend(document, { id: String(index), charge }, Date.now());
  }
  expect(document.budgets.length).toBeLessThan(30_000);
  const { left } = findShortfall(document, { id: 'new', charge: { ...charge, amount: 1000 } });
  expect(left).toBeLessThanOrEqual(820);
  expect(left).toBeGreaterThan(819);
});

test('a budget that cannot be kept is refused at definition', () => {
  expect(() => payTool({ budget: { ...budget, most: undefined } })).toThrow(/budget.most/);
  expect(() => payTool({ budget: { ...budget, hours: 0 } })).toThrow(/budget.hours/);
  expect(() => payTool({ budget: { ...budget, amount: 5 } })).toThrow(/amount function/);
  const tools = [payTool(), payTool({ budget: { ...budget, name: 'pay', most: 5 } }, 'gift')];
  expect(() => defineAgent({ tools })).toThrow(/pay and gift share the budget pay/);
});

test('an approval from when the budget only logged does not pass it once it is enforced', async () => {
  const { agent } = await start([payTool({ confirm: () => 'Pay?', logOnly: ['budget'] })]);
  const session = await agent.open();
  const asked = await session.send('pay 500');
  const later = await start([payTool({ confirm: () => 'Pay?' })], {
    store: agent.store,
    model: agent.model,
  });
  expect(outcomesOf(await later.agent.session(session.id).approve(asked))).toEqual(['over_budget']);
});
