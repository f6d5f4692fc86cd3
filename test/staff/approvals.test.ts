import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { failure, fields, pending, success, unknownOutcome } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { call, gate, outcomesOf, say, spyTool, together } from '../support/agent.js';
import { skipTime } from '../support/durability.js';
import { DAY, refundTool, startStaffed } from '../support/staff.js';
import { testStores } from '../support/stores.js';

const budget = { amount: ({ amount }) => amount, most: 100, hours: 240 };
const YES = { approve: true };
const codesOf = (answers) => answers.map(({ status, body }) => body.code ?? status);

describe.each(testStores)('on $name', ({ create }) => {
  test('a call waits for staff, runs once as its user, and is told', async () => {
    const { refer, sam, tool, session, model, pass, lastReceipt, tasks } = await startStaffed({
      store: create(),
    });
    const { turn, item } = await refer();
    const [{ id }] = turn.receipts;
    expect(turn.receipts).toEqual([
      { id, status: 'pending', text: 'Waiting for a member of staff to approve: "Refund 80?"' },
    ]);
    expect(item).toMatchObject({ kind: 'approval', summary: 'Refund 80?', userId: 'demo' });
    expect(Date.parse(item.expiresAt) - Date.parse(item.createdAt)).toBe(3 * DAY);
    expect((await session.read()).waiting).toMatchObject([{ id, status: 'with_staff' }]);
    expect((await sam.read(item)).body.messages[0].text).toBe('Refund 80');

    await pass(2 * DAY);
    expect((await session.send('Any news?')).reply).toBe('OK.');
    expect(tool.runs).toEqual([]);

    model.script.push(say('It went through.'));
    expect((await sam.answer(item, YES)).status).toBe(200);
    tasks.push(...tasks);
    await pass();
    expect(tool.runs).toHaveLength(1);
    expect(tool.runs[0].context).toMatchObject({
      userId: 'demo',
      roles: [],
      approvals: [
        { by: 'demo', summary: 'Refund 80?' },
        { by: 'sam', summary: 'Refund 80?' },
      ],
    });
    expect(await lastReceipt()).toEqual({ id, status: 'done', text: 'Refunded 80.' });
    expect((await session.read()).waiting).toEqual([]);
    expect((await session.read()).messages.at(-1).text).toBe('It went through.');
    expect([await sam.inbox(), (await sam.read(item)).status]).toEqual([[], 409]);
    await pass(10 * DAY);
    expect([tool.runs.length, tasks]).toEqual([1, []]);
  });

  test('of staff who answer together, one counts and the others are told who', async () => {
    const { refer, as, tool, pass } = await startStaffed({ store: create() });
    const { item } = await refer();
    const answers = await Promise.all(
      ['ann', 'bob', 'cy', 'di'].map((name, at) => as(name).answer(item, { approve: at < 2 })),
    );
    await pass();
    const first = answers.findIndex(({ status }) => status === 200);
    expect(codesOf(answers).filter((code) => code === 'already_answered')).toHaveLength(3);
    expect(answers.at(first - 1).body.detail).toContain(['ann', 'bob', 'cy', 'di'][first]);
    expect(tool.runs).toHaveLength(first < 2 ? 1 : 0);
  });

  test.each([
    ['refused', 'Not done, because a member of staff refused it: "Refund 80?" Their note: "Used"'],
    ['expired', 'Not done, because no member of staff approved it in time: "Refund 80?"'],
    ['withdrawn', 'Not done, because the request was withdrawn: "Refund 80?"'],
    ['deleted', undefined],
  ])('a call that is %s never runs, and frees its budget', async (ending, text) => {
    const chat = await startStaffed({ store: create(), tool: refundTool({ budget }) });
    const { agent, session, sam, ask } = chat;
    const { item, turn } = await chat.refer();
    const other = await agent.open();
    expect(outcomesOf(await ask(70, other))).toEqual(['over_budget']);

    const [{ id }] = turn.receipts;
    if (ending === 'refused') await sam.answer(item, { approve: false, note: 'Used' });
    if (ending === 'expired') await chat.pass(3 * DAY);
    if (ending === 'withdrawn') await agent.request('DELETE', `${session.path}/waiting/${id}`);
    if (ending === 'deleted') await agent.request('DELETE', session.path);
    await chat.pass();

    if (text) expect(await chat.lastReceipt()).toEqual({ id, status: 'not_done', text });
    expect((await sam.answer(item, YES)).status).toBe(text ? 409 : 404);
    await chat.pass();
    expect([chat.tool.runs, await sam.inbox()]).toEqual([[], []]);
    expect(outcomesOf(await ask(70, other))).toEqual(['NeedsConfirmation']);
  });
});

test('only somebody else with the role can see or answer an item', async () => {
  const { refer, as, sam } = await startStaffed();
  const { item } = await refer();
  const [outsider, self] = [as('eve', 'member'), as('demo', 'staff')];
  expect([await outsider.inbox(), await as('eve', '').inbox()]).toEqual([[], []]);
  const answers = [
    await outsider.read(item),
    await outsider.answer(item, YES),
    await self.answer(item, YES),
    await as('demo', '').answer(item, YES),
    await sam.answer({ id: 'a..b' }, YES),
    await sam.answer(item, { approve: 'yes' }),
    await sam.write(item, { text: 'Hello' }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 403, 403, 404, 400, 409]);
  const many = [...Array(40).keys()].map((at) => `role${at}`).join();
  expect(await as('kim', `${many},staff`).inbox()).toHaveLength(1);
});

test('a retry of an answer succeeds, and a second answer does not', async () => {
  const { refer, sam, tool, pass } = await startStaffed();
  const { item } = await refer();
  const key = { 'idempotency-key': 'k' };
  const answers = [
    await sam.answer(item, YES, key),
    await sam.answer(item, YES, key),
    await sam.answer(item, { approve: false }, key),
    await sam.answer(item, YES),
  ];
  await pass();
  expect(codesOf(answers)).toEqual([200, 200, 'already_answered', 'already_answered']);
  expect(tool.runs).toHaveLength(1);
});

test('an answer after the end does not count, even before the expiry is noticed', async () => {
  const { refer, sam } = await startStaffed();
  const { item } = await refer();
  skipTime(3 * DAY);
  expect(codesOf([await sam.answer(item, YES)])).toEqual(['item_expired']);
  expect(await sam.inbox()).toEqual([]);
});

test.each([
  ['summary', { suffix: ' To another card.' }, /changed after it was approved/],
  ['version', { version: 2 }, /changed after it was approved/],
  ['approvers', { approvers: ['manager'] }, /changed after it was approved/],
  ['check', { objection: () => failure('too_old', 'Too old.') }, /^Not done: "Refund 80\?"/],
  ['check, which throws,', { objection: () => JSON.parse('{') }, /could not be carried out/],
])('a changed %s is not run on the old approval', async (_, change, text) => {
  const { refer, sam, tool, pass, lastReceipt, session } = await startStaffed();
  const { item } = await refer();
  Object.assign(tool.shop, change);
  await sam.answer(item, YES);
  await pass();
  expect(tool.runs).toEqual([]);
  expect(await lastReceipt()).toMatchObject({
    status: 'not_done',
    text: expect.stringMatching(text),
  });
  expect((await session.read()).confirmation).toBeUndefined();
});

test('what changes before the user approves is settled before staff are asked', async () => {
  const { ask, session, sam, tool } = await startStaffed();
  const large = await ask(80);
  tool.shop.suffix = ' In full.';
  expect((await session.approve(large)).confirmation.summary).toBe('Refund 80? In full.');
  expect(await sam.inbox()).toEqual([]);

  const small = await ask(30);
  tool.shop.limit = 20;
  expect(outcomesOf(await session.approve(small)).at(-1)).toBe('Pending');
  expect([tool.runs, (await sam.inbox()).length]).toEqual([[], 1]);
});

test('a repeat gets the status of the call with staff, and later calls of its step wait', async () => {
  const notify = spyTool('notify');
  const { session, model, sam, ask } = await startStaffed({ tools: [notify] });
  model.script.push(together(call('refund', { amount: 80 }), call('notify')));
  const turn = await session.approve(await session.send('Go'));
  expect(outcomesOf(turn)).toEqual(['Pending', 'not_run']);
  const again = await ask(80);
  expect([again.confirmation, again.receipts]).toEqual([undefined, turn.receipts]);
  expect(await sam.inbox()).toHaveLength(1);
});

test.each([
  ['pending', pending],
  ['unknown', unknownOutcome],
])('an approved call that is %s is followed to its end', async (status, answer) => {
  let found = answer();
  const tool = refundTool({ run: () => answer(), recover: () => found });
  const { refer, sam, pass, session, agent, lastReceipt } = await startStaffed({ tool });
  await sam.answer((await refer()).item, YES);
  await pass();
  const { waiting } = await session.read();
  expect([waiting[0].status, (await lastReceipt()).status]).toEqual([status, status]);
  const late = await agent.request('DELETE', `${session.path}/waiting/${waiting[0].id}`);
  expect(late.body.code).toBe('already_answered');
  found = success({});
  await pass(5000);
  expect([(await lastReceipt()).status, tool.runs.length]).toEqual(['done', 1]);
});

test('a second task does not send a call that is under way', async () => {
  const [begun, done] = [gate(), gate()];
  const tool = refundTool({ run: () => (begun.open(), done.opened) });
  const { refer, sam, pass, tasks, dispatch, lastReceipt } = await startStaffed({ tool });
  const { item } = await refer();
  await pass();
  await sam.answer(item, YES);
  const task = tasks.pop();
  const first = dispatch(task);
  await begun.opened;
  await dispatch(task);
  done.open(success({}));
  await first;
  await pass(DAY);
  expect([(await lastReceipt()).status, tool.runs.length]).toEqual(['done', 1]);
});

test('a deletion between the approval and its task withdraws the call', async () => {
  const { refer, sam, agent, tool, pass } = await startStaffed();
  await sam.answer((await refer()).item, YES);
  await agent.request('DELETE', '/user');
  await pass();
  expect(tool.runs).toEqual([]);
});

test('the sweep makes up for lost tasks', async () => {
  const { refer, sam, tool, tasks, sweep, pass, lastReceipt } = await startStaffed();
  const [first] = [await refer(80), await refer(90)];
  await sam.answer(first.item, YES);
  tasks.length = 0;
  skipTime(4 * DAY);
  expect((await sweep()).body).toMatchObject({ look: 2, tend: 1 });
  await pass();
  expect(tool.runs.map(({ args }) => args.amount)).toEqual([80]);
  expect(await lastReceipt()).toBeDefined();
  expect((await sweep({ everything: true })).body).toEqual({
    look: 0,
    tend: 0,
    drain: 0,
    deliver: 0,
  });
});

test('the app is told of a new item, again if it throws, and then no more', async () => {
  const told = [];
  const onInboxItem = (item) => {
    if (told.push(item) < 3) throw new Error('The help desk is down.');
  };
  const { refer, pass } = await startStaffed({ onInboxItem });
  const { item } = await refer();
  await pass(DAY);
  expect(told).toEqual([item, item, item]);
});

test('expiresInSeconds is for staff, or without approvers for the user', async () => {
  const confirm = ({ amount }) => ({
    summary: 'Sure?',
    approvers: amount > 50 ? ['staff'] : [],
    expiresInSeconds: 3600,
  });
  const { refer, ask, session } = await startStaffed({ tool: refundTool({ confirm }) });
  const { item } = await refer();
  expect(Date.parse(item.expiresAt) - Date.now()).toBe(3_600_000);
  const small = await ask(10);
  skipTime(3_000_000);
  expect(outcomesOf(await session.approve(small))).toEqual(['Success']);
});

test.each([
  ['done', () => success({})],
  ['unknown', undefined],
])(
  'a call that ran, and whose summary changed before its repeat, is %s',
  async (status, recover) => {
    const inner = refundTool({ recover, idempotent: true });
    async function loseFirstAnswer(route, request, scope) {
      const response = await inner.answer(route, request, scope);
      if (route !== 'run' || request.context.repeated) return response;
      inner.shop.suffix = ' Again.';
      throw new Error('The answer was lost.');
    }
    const { refer, sam, pass, lastReceipt } = await startStaffed({
      tool: { ...inner, answer: loseFirstAnswer },
    });
    await sam.answer((await refer()).item, YES);
    await pass();
    expect([(await lastReceipt()).status, inner.runs.length]).toEqual([status, 1]);
  },
);

test('an approval whose answer was lost still runs', async () => {
  const { refer, sam, agent, tool, pass } = await startStaffed();
  const { item } = await refer();
  await pass();
  const { commit } = agent.store;
  vi.spyOn(agent.store, 'commit').mockImplementationOnce(async (writes) => {
    await commit(writes);
    throw new Error('The answer was lost.');
  });
  const answer = async () => (await sam.answer(item, YES, { 'idempotency-key': 'k' })).status;
  expect([await answer(), await answer()]).toEqual([200, 200]);
  await pass();
  expect(tool.runs).toHaveLength(1);
});

test('a call that is approved at the last moment is still known to its repeat', async () => {
  const { refer, sam, ask } = await startStaffed();
  const { item } = await refer();
  skipTime(3 * DAY - 2000);
  await sam.answer(item, YES);
  skipTime(3000);
  expect(outcomesOf(await ask(80))).toEqual(['Pending']);
});

test('a card in a summary reaches neither staff, nor a receipt, nor the audit', async () => {
  const tool = refundTool({ run: () => success({}) });
  tool.shop.suffix = ' To 4242 4242 4242 4242.';
  const { refer, sam, pass, lastReceipt } = await startStaffed({
    tool,
    audit: { roles: ['staff'] },
  });
  const { item } = await refer();
  const read = (await sam.read(item)).body;
  await sam.answer(item, YES);
  await pass();
  expect((await lastReceipt()).text).toBe('Done, as you approved: "Refund 80? To •••• 4242."');
  expect(JSON.stringify([read, await sam.audit()])).not.toContain('4242 4242');
});

test('deployed with no queue, the answer runs the call, and a message finds an expiry', async () => {
  const { refer, sam, tool, session, lastReceipt, tasks } = await startStaffed();
  vi.stubEnv('SUREHAND_QUEUE', '');
  vi.stubEnv('K_SERVICE', 'agent');
  for (const name of ['KEY', 'VAULT']) vi.stubEnv(`SUREHAND_${name}_SECRET`, 's'.repeat(32));
  await sam.answer((await refer(80)).item, YES);
  expect([tool.runs.length, (await lastReceipt()).status]).toEqual([1, 'done']);
  await refer(90);
  skipTime(3 * DAY);
  expect((await session.send('And?')).receipts.at(-1).text).toContain('approved it in time');
  expect(tasks).toEqual([]);
});

describe('at the tool', () => {
  const scope = { signal: new AbortController().signal, log: console, trace: {} };

  test('a direct caller is refused a call that needs staff', async () => {
    const tool = refundTool();
    const send = async (amount, context) => {
      const answer = await tool.answer(
        'run',
        { args: { amount }, context: { userId: 'demo', ...context } },
        scope,
      );
      return answer.error?.code ?? answer.status;
    };
    const approved = { approvedSummary: 'Refund 80?', terms: { approvers: ['staff'] } };
    const own = [{ by: 'demo', at: '', summary: 'Refund 80?' }];
    expect(await send(80, {})).toBe('forbidden');
    expect(await send(80, approved)).toBe('forbidden');
    expect(
      await send(80, { ...approved, manifest: tool.manifest.digest, approvals: [...own, ...own] }),
    ).toBe('forbidden');
    expect(await send(8, { approvedSummary: 'Refund 8?' })).toBe('Success');
    expect(tool.runs).toMatchObject([{ context: { approvals: [{ by: 'demo' }] } }]);
  });

  test('callTool shows who must approve, and can approve for them', async () => {
    const tool = refundTool({ budget });
    expect(await callTool(tool, { amount: 80 })).toMatchObject({
      status: 'NeedsConfirmation',
      terms: { approvers: ['staff'] },
    });
    expect((await callTool(tool, { amount: 80 }, { approve: true })).status).toBe('Success');
    expect(tool.runs[0].context.approvals).toHaveLength(2);
  });

  test.each([
    [{ approvers: ['staff'] }, z.object({ card: fields.cardNumber().optional() })],
    [{ approvers: 'staff' }, z.object({})],
    [{ expiresInSeconds: 0 }, z.object({})],
  ])('a confirm that gives %o, where it may not, runs nothing', async (given, parameters) => {
    const tool = spyTool('pay', { parameters, confirm: () => ({ summary: 'Pay?', ...given }) });
    expect((await callTool(tool, {}, { approve: true })).error.code).toBe('internal');
    expect(tool.runs).toEqual([]);
  });
});
