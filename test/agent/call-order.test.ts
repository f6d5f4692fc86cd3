import { setImmediate as yieldTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { failure, success, unknownOutcome } from '../../shared/index.js';
import {
  call,
  say,
  lastResponses,
  notesOf,
  outcomesOf,
  spyTool,
  startSession,
  together,
} from '../support/agent.js';

const noted = (name, note) => call(name, { note });

describe("a step's prerequisites", () => {
  const authorize = (options = {}) => spyTool('authorize', { readOnly: true, ...options });
  const paidFrom = ({ runs }) => runs.map(({ context }) => context.prerequisites.authorize.note);

  test('each summary names its own', async () => {
    const pay = spyTool('pay', {
      after: ['authorize'],
      confirm: ({ note }, { prerequisites }) => `Pay ${note} on ${prerequisites.authorize.note}?`,
    });
    const step = together(
      noted('authorize', 'B-1001'),
      noted('pay', '10'),
      noted('authorize', 'B-1002'),
      noted('pay', '20'),
    );
    const { session } = await startSession({ tools: [authorize(), pay], script: [step] });
    const first = await session.send('Pay both');
    const second = await session.approve(first);
    await session.approve(second);
    expect([first.reply, second.reply]).toEqual([
      '(1 of 2) Pay 10 on B-1001?',
      '(2 of 2) Pay 20 on B-1002?',
    ]);
    expect(paidFrom(pay)).toEqual(['B-1001', 'B-1002']);
  });

  test.each([
    ['the earlier one', ['A', 'pay', 'C'], ['A']],
    ['none, after two with no use between them', ['A', 'B', 'pay', 'pay'], []],
    ["the next one, before the session's", ['pay', 'A'], ['A']],
    ["the session's", ['pay'], ['old']],
    ['none, after one that failed', ['A', 'bad', 'pay'], []],
  ])('a call gets %s', async (_, written, expected) => {
    const run = (args) => (args.note === 'bad' ? failure('closed', 'Closed.') : success(args));
    const pay = spyTool('pay', { after: ['authorize'] });
    const step = together(
      ...written.map((word, at) =>
        word === 'pay' ? noted('pay', `${at}`) : noted('authorize', word),
      ),
    );
    const script = [noted('authorize', 'old'), say('OK.'), step];
    const { session } = await startSession({ tools: [authorize({ run }), pay], script });
    await session.send('Authorize');
    await session.send('Go');
    expect(paidFrom(pay)).toEqual(expected);
  });

  test('the last in the step stays, whichever answers last', async () => {
    const run = async (args) => (args.note === 'slow' && (await yieldTurn()), success(args));
    const pay = spyTool('pay', { after: ['authorize'] });
    const script = [
      together(noted('authorize', 'slow'), noted('authorize', 'quick')),
      noted('pay', 'quick'),
    ];
    await (await startSession({ tools: [authorize({ run }), pay], script })).session.send('Go');
    expect(paidFrom(pay)).toEqual(['quick']);
  });
});

test("two writes and a lookup take effect in the model's order", async () => {
  let state = 'delivered';
  const change = (name, to) =>
    spyTool(name, {
      async run() {
        if (state !== 'delivered') return failure('wrong_state', `It is ${state}.`);
        await yieldTurn();
        return success((state = to));
      },
    });
  const look = spyTool('look', { readOnly: true, run: () => success(state) });
  const tools = [change('giveBack', 'returned'), change('exchange', 'exchanged'), look];
  const script = [together(call('giveBack'), call('exchange'), call('look'))];
  const turn = await (await startSession({ tools, script })).session.send('Go');
  expect(outcomesOf(turn)).toEqual(['Success', 'wrong_state', 'Success']);
  expect(turn.calls[2].result.result).toBe('returned');
});

test('a lookup gets what an earlier one in the step remembered', async () => {
  const options = {
    readOnly: true,
    parameters: z.object({ note: z.string() }),
    remember: { note: 'session' },
  };
  const tools = [spyTool('choose', options), spyTool('look', options)];
  const script = [together(noted('choose', 'A'), call('look'))];
  await (await startSession({ tools, script })).session.send('Go');
  expect(notesOf(tools[1])).toEqual(['A']);
});

describe('a side effect behind one that waits for the person', () => {
  async function ask(refundOptions = {}) {
    const refund = spyTool('refund', refundOptions);
    const tools = [spyTool('cancel', { confirm: () => 'Cancel?' }), refund];
    const started = await startSession({
      tools,
      script: [together(call('cancel'), call('refund'))],
    });
    const asked = await started.session.send('Cancel and refund');
    expect([asked.reply, refund.runs]).toEqual([expect.stringContaining('Cancel?'), []]);
    return { ...started, refund, asked };
  }

  test('runs after an approval', async () => {
    const { session, asked } = await ask();
    expect(outcomesOf(await session.approve(asked))).toEqual(['Success', 'Success']);
  });

  test.each([{}, { confirm: () => false }])('is not run after a decline (%#)', async (options) => {
    const { session, model, asked, refund } = await ask(options);
    await session.answer(asked.confirmation, false);
    expect(refund.runs).toEqual([]);
    expect(lastResponses(model.last())[1].response.error).toMatchObject({
      code: 'not_run',
      message: expect.stringContaining('not approved'),
    });
  });

  test('is not run after a new message', async () => {
    const { session, refund } = await ask();
    expect(outcomesOf(await session.send('Wait'))).toEqual(['unanswered', 'not_run']);
    expect(refund.runs).toEqual([]);
  });

  test('is still asked after a decline, if it has its own confirm', async () => {
    const { session, asked } = await ask({ confirm: () => 'Refund?' });
    expect((await session.answer(asked.confirmation, false)).body.reply).toBe('(2 of 2) Refund?');
  });
});

test.each([
  ['is unknown', () => unknownOutcome(), 'not_run'],
  ['threw', () => Promise.reject(new Error('Broken')), 'not_run'],
  ['failed', () => failure('no', 'No.'), 'not_run'],
  ['never reached the person', success, 'not_run', () => failure('no', 'No.')],
])('a side effect behind one that %s', async (_, run, expected, confirm = undefined) => {
  const tools = [spyTool('first', { run, confirm }), spyTool('second')];
  const { session } = await startSession({
    tools,
    script: [together(call('first'), call('second'))],
  });
  expect(outcomesOf(await session.send('Go'))[1]).toBe(expected);
});
