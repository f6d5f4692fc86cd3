import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { failure, success } from '../../shared/index.js';
import { call, outcomesOf, say, spyTool, startSession, together } from '../support/agent.js';

describe('after two lines were selected', () => {
  const parameters = z.object({ line: z.string().optional(), gigabytes: z.number().optional() });
  const select = (line) => call('selectLine', { line });
  const add = (gigabytes, line?) => call('addData', { gigabytes, line });

  async function play(script, messages = ['Go']) {
    const addData = spyTool('addData', { parameters, after: ['selectLine'] });
    const tools = [spyTool('selectLine', { parameters, readOnly: true }), addData];
    const { session } = await startSession({ tools, script });
    const turns = [];
    for (const text of messages) turns.push(await session.send(text));
    const lines = addData.runs.map(({ context }) => context.prerequisites.selectLine.line);
    return { lines, outcomes: turns.flatMap(outcomesOf) };
  }

  test.each([
    ['in one step', [together(select('A'), select('B'), add(1, 'A'), add(2, 'B'))]],
    ['in two steps', [together(select('A'), select('B')), together(add(1, 'A'), add(2, 'B'))]],
    [
      'with a wrapped value',
      [together(select('A'), select('B'), add(1, { value: 'A' }), add(2, 'B'))],
    ],
    ['too late', [together(add(1, 'A'), add(2, 'B'), select('A'), select('B'))]],
  ])('%s, each call gets the one that it names', async (_, script) => {
    expect((await play(script)).lines).toEqual(['A', 'B']);
  });

  test.each([
    ['in one step', [together(select('A'), select('B'), add(1), add(2))]],
    ['one at a time', [select('A'), select('B'), add(1)]],
    ['a message ago', [together(select('A'), select('B')), say('Which?'), add(1)], ['Go', 'A']],
  ])('%s, a call that names neither is ambiguous', async (_, script, messages = undefined) => {
    const { lines, outcomes } = await play(script, messages);
    expect([lines, outcomes.at(-1)]).toEqual([[], 'ambiguous']);
  });

  test('the way out that the refusal names works', async () => {
    const script = [
      together(select('A'), select('B'), add(1)),
      together(select('A'), add(1), select('B'), add(2)),
    ];
    expect((await play(script)).lines).toEqual(['A', 'B']);
  });
});

describe('a large result of a prerequisite', () => {
  async function lend(length, readOnly) {
    const member = { history: 'x'.repeat(length), banned: true };
    const check = (_, { prerequisites }) =>
      prerequisites.getMember.banned ? failure('banned', 'No.') : undefined;
    const tools = [
      spyTool('getMember', { readOnly, run: () => success(member) }),
      spyTool('lend', { after: ['getMember'], check }),
    ];
    const { session, model } = await startSession({
      tools,
      script: [call('getMember'), call('lend')],
    });
    const outcomes = outcomesOf(await session.send('Go'));
    expect(JSON.stringify(model.last()).length).toBeLessThan(15_000);
    return outcomes[1];
  }

  test.each([true, false])('is cut only for the model (readOnly: %s)', async (readOnly) => {
    expect(await lend(50_000, readOnly)).toBe('banned');
  });

  test.each([true, false])(
    'stops the call if it cannot be kept whole (readOnly: %s)',
    async (readOnly) => {
      expect(await lend(900_000, readOnly)).toBe('prerequisite_missing');
    },
  );
});

test('a call with no arguments is offered again when its summary is another', async () => {
  const fines = ['first', 'second'];
  const tools = [
    spyTool('oldestFine', { readOnly: true, run: () => success(fines[0]) }),
    spyTool('settle', {
      after: ['oldestFine'],
      confirm: (_, { prerequisites }) => `Settle the ${prerequisites.oldestFine}?`,
      run: () => success(fines.shift()),
    }),
  ];
  const script = [call('oldestFine'), call('settle'), call('oldestFine'), call('settle')];
  const { session } = await startSession({ tools, script });
  const second = await session.approve(await session.send('Settle both'));
  expect(second.confirmation.summary).toBe('Settle the second?');
  await session.approve(second);
  expect(fines).toEqual([]);
});

test('with no summary to tell by, the user is asked when a prerequisite has given something else', async () => {
  let bill = 0;
  const tools = [
    spyTool('nextBill', { readOnly: true, run: () => success(++bill) }),
    spyTool('pay', { after: ['nextBill'] }),
  ];
  const script = [call('nextBill'), call('pay'), call('nextBill'), call('pay')];
  const turn = await (await startSession({ tools, script })).session.send('Pay');
  expect([turn.confirmation.summary, tools[1].runs.length]).toEqual([
    expect.stringContaining('again'),
    1,
  ]);
});
