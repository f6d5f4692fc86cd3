import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { failure, fields, success, unknownOutcome } from '../../shared/index.js';
import {
  call,
  notesOf,
  outcomesOf,
  say,
  spyTool,
  startSession,
  together,
} from '../support/agent.js';

const play = async (tools, script) => (await startSession({ tools, script })).session.send('Go');
const [a, b, c] = ['a', 'b', 'c'].map((note) => call('pay', { note }));

describe("a model's repeat of a side effect", () => {
  test.each([
    ['in the next steps is not run', [a, a, a], 'a'],
    ['within one step is not run', [together(a, a)], 'a'],
    ['of a whole step is not run', [together(a, b), together(a, b)], 'ab'],
    ['of a step, call by call, is not run', [together(a, b), a, b], 'ab'],
    ['beside a new call is not run', [a, together(a, c), together(a, c)], 'ac'],
    ['behind a new call is not run', [together(a, b), together(c, a, b)], 'abc'],
    ['after a lookup is not run', [a, call('find'), a], 'a'],
  ])('%s', async (_, script, notes) => {
    const pay = spyTool('pay');
    await play([pay, spyTool('find', { readOnly: true })], script);
    expect(notesOf(pay).join('')).toBe(notes);
  });

  test.each([
    ['in a later step', [a, b, a]],
    ['in the same step', [together(a, b, a)]],
    ['in the step after both', [together(a, b), a]],
  ])('after another side effect, %s, runs once the user has approved', async (_, script) => {
    const pay = spyTool('pay');
    const { session } = await startSession({ tools: [pay], script });
    const asked = await session.send('Go');
    expect([asked.confirmation.summary, notesOf(pay)]).toEqual([
      'This was done a moment ago. Approve only if you want it done again.\nGo ahead with pay (note: "a")?',
      ['a', 'b'],
    ]);
    await session.approve(asked);
    expect(notesOf(pay)).toEqual(['a', 'b', 'a']);
  });

  describe.each([
    ['Success', success],
    ['Unknown', () => unknownOutcome()],
  ])('after %s', (status, run) => {
    const first = { account: 'A', points: 5 };
    test.each([
      ['a number as text', { account: 'A', points: '5' }],
      ['keys in another order and case', { Points: 5, account: 'A' }],
      ['a remembered value left out', { points: 5 }],
      ['a default written out', { ...first, notify: true }],
    ])('is known with %s', async (_, second) => {
      const remembers = { remember: { account: 'session' } };
      const choose = spyTool('choose', {
        ...remembers,
        readOnly: true,
        parameters: z.object({ account: z.string() }),
      });
      const parameters = z.object({
        account: z.string(),
        points: z.number(),
        notify: z.boolean().default(true),
      });
      const award = spyTool('award', { ...remembers, parameters, run });
      const script = [
        call('choose', { account: 'A' }),
        call('award', first),
        call('award', second),
      ];
      expect(outcomesOf(await play([choose, award], script)).slice(1)).toEqual([status, status]);
      expect(award.runs).toHaveLength(1);
    });
  });

  test('tells the model how to get a second, and runs after the next message', async () => {
    const pay = spyTool('pay');
    const { session } = await startSession({ tools: [pay], script: [a, a, say('Again?'), a] });
    expect((await session.send('Go')).calls[1].result.instructions.join()).toContain(
      'next message',
    );
    await session.send('Yes, again');
    expect(notesOf(pay)).toEqual(['a', 'a']);
  });

  test('whose outcome is Unknown is put to the user if something came between', async () => {
    const pay = spyTool('pay', {
      run: ({ note }) => (note === 'a' ? unknownOutcome() : success()),
    });
    expect(outcomesOf(await play([pay], [a, b, a]))).toEqual([
      'Unknown',
      'Success',
      'NeedsConfirmation',
    ]);
    expect(pay.runs).toHaveLength(2);
  });

  test('that failed is run', async () => {
    const pay = spyTool('pay', { run: () => failure('busy', 'Try again.') });
    await play([pay], [a, a]);
    expect(pay.runs).toHaveLength(2);
  });

  test('is run only if its prerequisite was since called with other arguments', async () => {
    const pay = spyTool('pay', { after: ['choose'] });
    const [one, two] = ['one', 'two'].map((note) => call('choose', { note }));
    const respelled = call('choose', { Note: 'one' });
    await play([pay, spyTool('choose', { readOnly: true })], [one, a, respelled, a, two, a, a]);
    expect(pay.runs.map(({ context }) => context.prerequisites.choose.note)).toEqual([
      'one',
      'two',
    ]);
  });

  test.each([
    ['step by step', (calls) => calls],
    ['in one step', (calls) => [together(...calls)]],
  ])('is no repeat once a remembered value has changed, %s', async (_, arrange) => {
    const options = { parameters: z.object({ note: z.string() }), remember: { note: 'session' } };
    const freeze = spyTool('freeze', options);
    const [selectA, selectB] = ['A', 'B'].map((note) => call('select', { note }));
    const script = arrange([selectA, call('freeze'), selectB, call('freeze')]);
    await play([spyTool('select', { ...options, readOnly: true }), freeze], script);
    expect(notesOf(freeze)).toEqual(['A', 'B']);
  });

  test('is known with a card, however its amount is written', async () => {
    const parameters = z.object({ amount: fields.money('USD'), card: fields.cardNumber() });
    const pay = spyTool('pay', { parameters, run: () => unknownOutcome() });
    const script = [
      ['10', 1],
      ['10.00', 1],
      ['10', 2],
    ].map(([amount, card]) => call('pay', { amount, card: `<CARD_${card}>` }));
    const { session } = await startSession({ tools: [pay], script });
    await session.send('Use 4242 4242 4242 4242 or 5555 5555 5555 4444');
    expect(pay.runs.map(({ args }) => args.card.number.slice(-4))).toEqual(['4242', '4444']);
  });

  test('that names its own record is known, whichever was looked up last', async () => {
    const pay = spyTool('pay', { after: ['find'] });
    const [findA, findB] = ['a', 'b'].map((note) => call('find', { note }));
    await play([pay, spyTool('find', { readOnly: true })], [together(findA, findB), a, findA, a]);
    expect(notesOf(pay)).toEqual(['a']);
  });

  test('with a misspelt key is known, though the first call was remembered', async () => {
    const award = spyTool('award', {
      parameters: z.object({ accountId: z.string() }),
      remember: { accountId: 'session' },
    });
    await play([award], Array(2).fill(call('award', { account_id: 'A' })));
    expect(award.runs).toHaveLength(1);
  });

  test('is no repeat when only JSON would make the two look alike', async () => {
    const parameters = z.object({ tags: z.array(z.string()).transform((tags) => new Set(tags)) });
    const tag = spyTool('tag', { parameters, run: () => success() });
    await play([tag], [call('tag', { tags: ['a'] }), call('tag', { tags: ['b'] })]);
    expect(tag.runs).toHaveLength(2);
  });
});

test('a declined call stays declined until the user writes again', async () => {
  const pay = spyTool('pay', { confirm: ({ note }) => `Pay ${note}?` });
  const script = [a, call('pay', { Note: 'a' }), say('Kept.'), a];
  const { session } = await startSession({ tools: [pay], script });
  const { body } = await session.answer((await session.send('Pay')).confirmation, false);
  expect([body.reply, outcomesOf(body), body.receipts.length]).toEqual([
    'Kept.',
    ['declined', 'declined'],
    1,
  ]);
  expect((await session.send('Do it after all')).reply).toBe('Pay a?');
});

describe.each([
  ['throws', () => Promise.reject(new Error('Broken')), 'internal'],
  ['hangs', () => new Promise(() => {}), 'unavailable'],
])('a confirm that %s', (_, misbehave, code) => {
  const flaky = (failingCall) => {
    let calls = 0;
    return spyTool('pay', {
      timeoutSeconds: 1,
      confirm: () => (++calls === failingCall ? misbehave() : 'Pay?'),
    });
  };

  test('is an Error, and the call can be made again', async () => {
    const turn = await play([flaky(1)], [a, a]);
    expect(outcomesOf(turn)).toEqual([code, 'NeedsConfirmation']);
    expect(String(turn.calls[0].result.instructions)).not.toContain('may have');
  });

  test('just before the run is an Error too', async () => {
    const pay = flaky(2);
    const { session } = await startSession({ tools: [pay], script: [a, a] });
    const turn = await session.approve(await session.send('Go'));
    expect(outcomesOf(turn)).toEqual([code, 'NeedsConfirmation']);
    expect([turn.receipts[0].status, pay.runs]).toEqual(['not_done', []]);
  });
});
