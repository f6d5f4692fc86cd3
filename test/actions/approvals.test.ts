import { describe, expect, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import {
  call,
  gate,
  lastResponses,
  outcomesOf,
  say,
  spyTool,
  startSession,
  together,
} from '../support/agent.js';
import { hold, interceptStore } from '../support/durability.js';
import { refundTool, startStaffed } from '../support/staff.js';

const payTool = (definition = {}) =>
  spyTool('pay', { confirm: ({ note }) => `Pay ${note}?`, ...definition });
const pay = (note) => call('pay', { note });

describe('an approval does not cover a call that needs none by now', () => {
  test("the user's", async () => {
    let price = 300;
    const tool = payTool({ confirm: () => price > 100 && `Renew for ${price} USD?` });
    const { session } = await startSession({ tools: [tool], script: [pay('')] });
    const asked = await session.send('Renew');
    price = 50;
    const turn = await session.approve(asked);
    expect([outcomesOf(turn), turn.receipts[0].status, tool.runs]).toEqual([
      ['changed'],
      'not_done',
      [],
    ]);
  });

  test("nor does staff's", async () => {
    let asks = true;
    const tool = refundTool({
      confirm: () => asks && { summary: 'Refund?', approvers: ['staff'] },
    });
    const { refer, sam, pass, lastReceipt } = await startStaffed({ tool });
    const { item } = await refer();
    asks = false;
    await sam.answer(item, { approve: true });
    await pass();
    expect([(await lastReceipt()).text, tool.runs]).toEqual([
      expect.stringContaining('changed'),
      [],
    ]);
  });
});

test.each([{ type: 'list', names: 'x'.repeat(16_000) }, { names: ['Ana'] }])(
  'nobody is asked to approve a display that cannot be shown (%#)',
  async (display) => {
    const tools = [payTool({ confirm: () => ({ summary: 'Remove these members?', display }) })];
    const turn = await (await startSession({ tools, script: [pay('')] })).session.send('Go');
    expect([turn.confirmation, outcomesOf(turn)]).toEqual([undefined, ['internal']]);
  },
);

describe('a message during a confirmation', () => {
  async function interrupt(...script) {
    const chat = await startSession({ tools: [payTool()], script: [pay('25'), ...script] });
    await chat.session.send('Pay');
    const turn = await chat.session.send('Is there a fee?');
    const shown = (await chat.session.read()).messages.flatMap(({ receipts = [] }) => receipts);
    return { ...chat, turn, shown };
  }

  test('is no refusal, and leaves no receipt if the user is asked again', async () => {
    const { turn, shown, model } = await interrupt(together(say('No fee.'), pay('25')));
    const [{ response }] = lastResponses({ contents: model.last().contents.slice(0, 3) });
    expect(JSON.stringify(response)).toMatch(/has not answered/);
    expect(JSON.stringify(response)).not.toMatch(/declin/);
    expect([turn.reply, turn.receipts, shown]).toEqual(['No fee.\n\nPay 25?', [], []]);
  });

  test('leaves one if they are not', async () => {
    const { turn, shown } = await interrupt(say('No fee.'));
    expect([turn.receipts, shown]).toMatchObject([
      [{ status: 'not_done' }],
      [{ status: 'not_done' }],
    ]);
  });
});

test('each of several confirmations says which it is, counting only those that are asked', async () => {
  const tool = payTool({ confirm: ({ note }) => note !== 'free' && `Pay ${note}?` });
  const script = [together(pay('a'), pay('free'), pay('b'), pay('c'))];
  const { session } = await startSession({ tools: [tool], script });
  const turns = [await session.send('Pay')];
  while (turns.length < 3) turns.push(await session.approve(turns.at(-1)));
  expect(turns.map(({ confirmation }) => confirmation.summary)).toEqual([
    '(1 of 3) Pay a?',
    '(2 of 3) Pay b?',
    '(3 of 3) Pay c?',
  ]);
});

describe('a yes that is passed on for a summary that nobody has seen approves nothing', () => {
  async function start(options) {
    const tool = payTool();
    const { agent, session } = await startSession({
      tools: [tool],
      confirmByText: true,
      ...options,
    });
    const connect = (more = {}) =>
      createClient({ url: agent.url, userId: 'demo', ...more }).session(session.id);
    return { tool, session, connect };
  }

  test.each(['before', 'after'])("written %s the summary's commit is applied", async (when) => {
    const [reached, released] = [gate(), gate()];
    let commits = 0;
    const store = interceptStore(createEmbeddedStore(':memory:'), async (method, proceed) => {
      if (method !== 'commit' || ++commits !== 3) return proceed();
      const early = when === 'after' && (await proceed());
      reached.open();
      await released.opened;
      return early || proceed();
    });
    const { tool, connect } = await start({ store, script: [pay('a')] });
    const asking = connect().send('Pay');
    await reached.opened;
    const fetchThenRelease = (...request) => fetch(...request).finally(released.open);
    if (when === 'after') setTimeout(released.open, 100);
    const yes = await connect({ fetch: fetchThenRelease }).send('Yes, go ahead');
    await asking;
    expect([outcomesOf(yes), tool.runs]).toEqual([['cancelled'], []]);
  });

  test.each([
    ['the agent sees it close', (signal) => ({ signal })],
    ['only the client knows', () => ({})],
  ])('after the connection has closed, when %s', async (name, pass) => {
    const [leave, thinking] = [new AbortController(), hold(pay('a'))];
    const { tool, session, connect } = await start({ script: [thinking.answer] });
    const left = new Promise((_, reject) => leave.signal.addEventListener('abort', reject));
    left.catch(() => {});
    const lossy = (url, init) =>
      leave.signal.aborted
        ? fetch(url, init)
        : Promise.race([fetch(url, { ...init, ...pass(leave.signal) }), left]);
    const first = connect({ fetch: lossy, retries: 0 });
    const asking = first.send('Pay').catch(() => {});
    await thinking.reached;
    leave.abort();
    await asking;
    await session.read();
    thinking.release();
    await expect.poll(async () => (await session.read()).confirmation).toBeDefined();
    const yes = await (name.startsWith('only') ? first : connect()).send('Yes, go ahead');
    expect([outcomesOf(yes), tool.runs]).toEqual([['cancelled'], []]);
  });
});
