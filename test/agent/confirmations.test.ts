import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { failure, success } from '../../shared/index.js';
import { call, lastResponses, say, spyTool, startAgent, together } from '../support/agent.js';
import { callTool } from 'surehand/testing';
import { testStores } from '../support/stores.js';

const sender = (overrides = {}) =>
  spyTool('send', {
    parameters: z.object({ amount: z.number().transform((amount) => amount * 100) }),
    confirm: ({ amount }) => `Send ${amount} cents?`,
    ...overrides,
  });
const sent = (tool) => tool.runs.map(({ args }) => args.amount);

afterEach(() => vi.useRealTimers());

describe.each(testStores)('confirmations on the $name store', ({ create }) => {
  async function ask(
    script = [call('send', { amount: '2' })],
    { tool = sender(), others = [], ...options } = {},
  ) {
    const agent = await startAgent({
      store: create(),
      tools: [tool, ...others],
      script,
      ...options,
    });
    const session = await agent.open();
    return { agent, tool, session, asked: await session.send('Send') };
  }

  test('a call waits for its owner, then runs once as it was shown', async () => {
    const { agent, tool, session, asked } = await ask();
    expect(asked).toMatchObject({
      reply: 'Send 200 cents?',
      calls: [{ result: { status: 'NeedsConfirmation' } }],
    });
    expect((await session.read()).confirmation).toEqual(asked.confirmation);
    expect(
      (await agent.as('other').session(session.id).answer(asked.confirmation, true)).status,
    ).toBe(404);
    expect([tool.runs.length, agent.model.requests.length]).toEqual([0, 1]);

    const turn = await session.approve(asked);
    expect(await session.approve(asked)).toEqual(turn);
    expect((await session.answer(asked.confirmation, false)).body).toEqual(turn);
    expect(sent(tool)).toEqual([200]);
    expect(await session.read()).not.toHaveProperty('confirmation');
  });

  test('approvals that race run it once', async () => {
    const { tool, session, asked } = await ask();
    const answers = await Promise.all(
      [1, 2, 3, 4].map(() => session.answer(asked.confirmation, true)),
    );
    expect(answers.filter(({ status }) => status !== 409 && status !== 200)).toEqual([]);
    expect(sent(tool)).toEqual([200]);
  });

  test.each([
    ['a decline', (session, asked) => session.answer(asked.confirmation, false)],
    ['a new message', (session) => session.send('yes')],
    [
      'an expiry',
      (session, asked) => {
        vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 600_001 });
        return session.approve(asked);
      },
    ],
  ])('%s cancels it for good, and the model is told', async (name, cancel) => {
    const code = name === 'a new message' ? 'unanswered' : 'declined';
    const { agent, tool, session, asked } = await ask();
    await cancel(session, asked);
    expect(agent.model.last().contents[2].parts).toMatchObject([
      { functionResponse: { response: { output: { error: { code } } } } },
    ]);
    await session.answer(asked.confirmation, true);
    expect(tool.runs).toEqual([]);
  });

  test('several in one step are asked in turn, and the model gets all responses at once', async () => {
    const receipt = spyTool('receipt', { after: ['send'] });
    const step = together(
      call('send', { amount: 1 }),
      call('look'),
      call('send', { amount: 2 }),
      call('receipt'),
    );
    const { agent, tool, session, asked } = await ask([step], {
      others: [spyTool('look', { readOnly: true }), receipt],
    });
    const second = (await session.answer(asked.confirmation, false)).body;
    expect([asked.reply, second.reply, receipt.runs.length]).toEqual([
      '(1 of 2) Send 100 cents?',
      '(2 of 2) Send 200 cents?',
      0,
    ]);
    await session.approve(second);
    const responses = lastResponses(agent.model.last()).map(({ response }) => response);
    expect(responses.map(({ status, error }) => error?.code ?? status)).toEqual([
      'declined',
      'Success',
      'Success',
      'ambiguous',
    ]);
    expect([sent(tool), agent.model.requests.length]).toEqual([[200], 2]);
  });

  test('it is asked again when the summary has changed', async () => {
    let fee = 1;
    const { tool, session, asked } = await ask(undefined, {
      tool: sender({ confirm: () => `Fee ${fee}?` }),
    });
    fee = 2;
    const again = await session.approve(asked);
    expect([again.reply, tool.runs.length]).toEqual(['Fee 2?', 0]);
    await session.approve(again);
    expect(sent(tool)).toEqual([200]);
  });

  test('state is frozen with it, whatever another session remembers meanwhile', async () => {
    const remembers = { parameters: z.object({ to: z.string() }), remember: { to: 'user' } };
    const tool = spyTool('send', { ...remembers, confirm: () => 'Send?' });
    const script = [
      call('choose', { to: 'first' }),
      call('send'),
      call('choose', { to: 'second' }),
    ];
    const { agent, session, asked } = await ask(script, {
      tool,
      others: [spyTool('choose', remembers)],
    });
    await (await agent.open()).send('Choose another');
    await session.approve(asked);
    expect(tool.runs).toMatchObject([
      { args: { to: 'first' }, context: { state: { to: 'first' } } },
    ]);
    expect((await session.read()).state.user).toEqual({ to: 'second' });
  });

  test.each([
    [' YES ', [200]],
    ['No.', []],
    ['yes please', [200]],
    ['yes, but half', []],
  ])('by text, "%s" sends %j', async (text, amounts) => {
    const { tool, session } = await ask([call('send', { amount: 2 }), say('Over.')], {
      confirmByText: true,
    });
    expect((await session.send(text)).reply).toBe('Over.');
    await session.send('yes');
    expect(sent(tool)).toEqual(amounts);
  });
});

test('nothing in the arguments counts as an approval', async () => {
  const approval = { approvedSummary: 'Send 200 cents?' };
  const response = await callTool(sender(), { amount: 2, ...approval, context: approval });
  expect(response.status).toBe('NeedsConfirmation');
});

test.each([
  [false, 'Success'],
  [failure('closed', 'Closed.'), 'Error'],
  [undefined, 'Error'],
  [true, 'Error'],
  [success(1), 'Error'],
])('confirm may give %j, which ends in %s', async (answer, status) => {
  const tool = sender({ confirm: () => answer });
  expect((await callTool(tool, { amount: 2 })).status).toBe(status);
  expect(tool.runs).toHaveLength(status === 'Success' ? 1 : 0);
});

test('a repeat that confirm refuses is what recover finds, and Unknown without recover', async () => {
  const confirm = () => failure('used', 'Already used.');
  const repeat = (recover) =>
    callTool(
      sender({ confirm, recover }),
      { amount: 2 },
      { approvedSummary: 'Send?', repeated: true },
    );
  expect((await repeat(() => success('sent'))).result).toBe('sent');
  expect((await repeat(() => undefined)).status).toBe('Unknown');
  expect((await repeat(undefined)).status).toBe('Unknown');
});

test('a repeat reaches the handler only of a tool that is idempotent', async () => {
  const tools = [sender({ confirm: undefined }), sender({ confirm: undefined, idempotent: true })];
  for (const tool of tools) await callTool(tool, { amount: 2 }, { repeated: true });
  expect(tools.map(({ runs }) => runs.length)).toEqual([0, 1]);
});
