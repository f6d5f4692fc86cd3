import { describe, expect, test, vi } from 'vitest';
import { defineAgent } from '../../shared/agent/index.js';
import { failure, pending, success, unknownOutcome } from '../../shared/index.js';
import { startTestAgent, useTestStore } from '../../shared/testing/index.js';
import { call, outcomesOf, spyTool } from '../support/agent.js';
import { waitingTool } from '../support/queue.js';
import { startStaffed } from '../support/staff.js';

const declared = (model) => model.last().tools[0].functionDeclarations.map(({ name }) => name);
const closed = () => failure('closed', 'Closed.', { receipt: 'The link is closed.' });

test('the model can withdraw a call that is with staff, and only then is told of that tool', async () => {
  const { ask, session, model, sam, pass, tool } = await startStaffed();
  const asked = await ask(80);
  expect(declared(model)).toEqual(['refund']);
  const [{ id }] = (await session.approve(asked)).receipts;
  const [item] = await sam.inbox();
  expect(declared(model)).toEqual(['refund', 'withdrawRequest']);
  expect(JSON.stringify(model.last().contents)).toContain(id);

  model.script.push(call('withdrawRequest', { id }));
  expect((await session.send('Forget that request')).receipts).toEqual([
    { id, status: 'not_done', text: 'Not done, because the request was withdrawn: "Refund 80?"' },
  ]);
  expect((await sam.answer(item, { approve: true })).body.code).toBe('item_withdrawn');
  await pass(200_000);
  const { waiting, messages } = await session.read();
  expect([tool.runs, waiting, messages.at(-1).role]).toEqual([[], [], 'model']);
});

describe('a pending call', () => {
  async function begin(definition) {
    const chat = await startStaffed({
      tool: waitingTool('link', definition),
      script: [call('link')],
    });
    const [{ id }] = (await chat.session.send('A link')).receipts;
    const inWords = () => (
      chat.model.script.push(call('withdrawRequest', { id })),
      chat.session.send('Cancel')
    );
    return {
      ...chat,
      inWords,
      byRoute: () => chat.agent.request('DELETE', `${chat.session.path}/waiting/${id}`),
    };
  }

  test.each([
    ['cancels it', closed, 'Success', 204, 'not_done'],
    ['finds it done', () => success(1), 'not_withdrawn', 409, 'done'],
    ['cannot tell', () => pending(), 'not_withdrawn', 409, 'pending'],
    ['throws', () => Promise.reject(new Error('Down')), 'not_withdrawn', 409, 'pending'],
    ['is missing', undefined, 'not_withdrawn', 409, 'pending'],
  ])('whose cancel %s', async (_, cancel, outcome, httpStatus, status) => {
    const first = await begin({ cancel });
    expect([outcomesOf(await first.inWords()), (await first.lastReceipt()).status]).toEqual([
      [outcome],
      status,
    ]);
    const second = await begin({ cancel });
    expect([(await second.byRoute()).status, (await second.lastReceipt()).status]).toEqual([
      httpStatus,
      status,
    ]);
  });

  test.each([
    [closed, 'not_done', 0],
    [undefined, 'unknown', 1],
  ])(
    'whose time runs out is cancelled if it can be, and else stuck (%#)',
    async (cancel, status, items) => {
      const { pass, lastReceipt, sam } = await begin({
        cancel,
        run: () => pending({ receipt: 'Begun.', expiresInSeconds: 60 }),
      });
      await pass(62_000);
      expect([(await lastReceipt()).status, (await sam.inbox()).length]).toEqual([status, items]);
    },
  );

  test('of another session cannot be withdrawn', async () => {
    const cancel = vi.fn(closed);
    const { agent, model, session } = await begin({ cancel });
    model.script.push(call('withdrawRequest', { id: (await session.read()).waiting[0].id }));
    expect(outcomesOf(await (await agent.as('bo').open()).send('Cancel'))).toEqual(['not_found']);
    expect(cancel).not.toHaveBeenCalled();
  });
});

test('the test agent withdraws a pending call, and resolves a stuck one', async () => {
  useTestStore();
  const tools = [
    waitingTool('link', { cancel: closed }),
    spyTool('pay', { run: () => unknownOutcome() }),
  ];
  const chat = await startTestAgent(defineAgent({ tools }));
  await chat.send('A link', [{ call: 'link' }, 'Here.']);
  expect((await chat.withdraw()).receipts).toMatchObject([{ text: 'The link is closed.' }]);
  await chat.send('Pay', [{ call: 'pay' }, 'Unsure.']);
  const news = await chat
    .staff()
    .resolve(['It went through.'], { happened: true, result: { id: 7 } });
  expect(news).toMatchObject({
    receipts: [{ status: 'done' }],
    calls: [{ result: { result: { id: 7 } } }],
  });
  await chat.close();
});
