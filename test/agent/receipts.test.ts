import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { failure, fields, noData, success, unknownOutcome } from '../../shared/index.js';
import { call, say, spyTool, startSession, together } from '../support/agent.js';
import { withKey } from '../support/durability.js';

const textOf = (events) =>
  events.flatMap((event) => (event.type === 'text' ? event.text : [])).join('');

describe('a receipt', () => {
  test.each([
    ['done', 'Done, as you approved: "Pay 5?"', () => success()],
    ['done', 'Paid 5.', () => success(1, { receipt: 'Paid 5.' })],
    ['not_done', 'Not done: "Pay 5?"', () => noData()],
    ['not_done', 'The bank said no.', () => failure('no', 'No.', { receipt: 'The bank said no.' })],
    ['unknown', 'It is not known whether this was done: "Pay 5?"', () => unknownOutcome()],
    [
      'unknown',
      'It is not known whether this was done: "Pay 5?"',
      () => Promise.reject(new Error()),
    ],
  ])('is %s, %s, whatever the model claims', async (status, text, run) => {
    const tools = [spyTool('pay', { confirm: () => 'Pay 5?', run })];
    const { session, model } = await startSession({
      tools,
      script: [call('pay'), say('All paid!')],
    });
    const asked = await session.send('Pay');
    const { receipts } = await session.approve(asked);
    expect([asked.receipts, receipts]).toEqual([[], [{ id: expect.any(String), status, text }]]);
    expect((await session.read()).messages.at(-1).receipts).toEqual(receipts);
    expect(JSON.stringify(model.last())).not.toContain(text);
  });

  test('says that a declined or dropped call was not done', async () => {
    const tools = [spyTool('pay', { confirm: ({ note }) => `Pay ${note}?` })];
    const script = [call('pay', { note: 'a' }), call('pay', { note: 'b' })];
    const { session } = await startSession({ tools, script });
    const declined = (await session.answer((await session.send('Pay')).confirmation, false)).body;
    expect([...declined.receipts, ...(await session.send('Never mind')).receipts]).toMatchObject([
      { status: 'not_done', text: 'Not done, because you declined: "Pay a?"' },
      { status: 'not_done', text: 'Not done, because it was not approved: "Pay b?"' },
    ]);
  });

  test('is not given for a lookup, a repeat, or an effect with neither summary nor receipt', async () => {
    const run = () => success(1, { receipt: 'Noted.' });
    const tools = [
      spyTool('look', { readOnly: true, run }),
      spyTool('plain'),
      spyTool('note', { run }),
    ];
    const script = [together(call('look'), call('plain'), call('note'), call('note'))];
    const { receipts } = await (await startSession({ tools, script })).session.send('Go');
    expect(receipts).toMatchObject([{ status: 'done', text: 'Noted.' }]);
  });

  test('reaches an end user in the stream, its replay and the transcript', async () => {
    const tools = [spyTool('note', { run: () => success(1, { receipt: 'Noted.' }) })];
    const authenticate = () => ({ userId: 'demo' });
    const { session } = await startSession({ tools, authenticate, script: [call('note')] });
    const receipts = [{ id: expect.any(String), status: 'done', text: 'Noted.' }];
    for (const events of [
      await session.stream('Go', withKey('a')),
      await session.stream('Go', withKey('a')),
    ]) {
      expect(events.filter(({ type }) => type !== 'text')).toMatchObject([
        { type: 'receipt', ...receipts[0] },
        { type: 'done', receipts, calls: [] },
      ]);
    }
    expect((await session.read()).messages[1]).toMatchObject({ receipts });
  });

  test('holds no card', async () => {
    const pay = spyTool('pay', {
      parameters: z.object({ card: fields.cardNumber() }),
      run: ({ card }) => success(1, { receipt: `Paid with ${card.number}.` }),
    });
    const { session } = await startSession({
      tools: [pay],
      script: [call('pay', { card: '<CARD_1>' })],
    });
    const [{ text }] = (await session.send('Use 4242 4242 4242 4242')).receipts;
    expect(text).toMatch(/^Paid with \D+\d{0,4}\D*$/);
  });
});

describe('all that was said', () => {
  const tools = [
    spyTool('look', { readOnly: true }),
    spyTool('pay', {
      parameters: z.object({ card: fields.cardNumber().optional() }),
      confirm: () => 'Pay?',
    }),
  ];
  const notice = 'That card number is not valid. Please check it for a mistyped digit.';

  test.each([
    ['Go', [together(say('One moment.'), call('look')), say('Found.')], ['One moment.', 'Found.']],
    ['Go', [together(say('Same.'), call('look')), say('Same.')], ['Same.', 'Same.']],
    ['Go', [together(say(' \n'), call('look')), say('Found.')], ['Found.']],
    ['Go', [together(say('There is a fee.'), call('pay'))], ['There is a fee.', 'Pay?']],
    ['My card number is 4242 4242 4242 4241', [call('pay')], [notice, 'Pay?']],
  ])('is in the reply, the stream and the transcript alike (%#)', async (text, script, said) => {
    const reply = said.join('\n\n');
    const { agent, session } = await startSession({ tools, script: [...script, ...script] });
    expect((await session.send(text)).reply).toBe(reply);
    expect((await session.read()).messages[1].text).toBe(reply);
    const events = await (await agent.open()).stream(text);
    expect([textOf(events), events.at(-1).reply]).toEqual([reply, reply]);
  });
});
