import { describe, expect, test, vi } from 'vitest';
import { failure, success, unknownOutcome } from '../../shared/index.js';
import { call, outcomesOf, say, spyTool, startAgent } from '../support/agent.js';
import { hold, skipTime } from '../support/durability.js';
import { losingAnswers, redeployable, startMortal } from '../support/dying.js';
import { waitingTool } from '../support/queue.js';
import { DAY, startStaffed } from '../support/staff.js';
import { testStores } from '../support/stores.js';

const courier = (definition = {}) => spyTool('book', { confirm: () => 'Book?', ...definition });
const statuses = ({ receipts }) => receipts.map(({ status }) => status);

async function book(tool, options = {}) {
  const chat = await startStaffed({ tool, script: [call('book')], ...options });
  return { ...chat, turn: await chat.session.approve(await chat.session.send('Book')) };
}

describe('a call whose answer was lost', () => {
  test('is not sent again, and recover is asked', async () => {
    const tool = losingAnswers(courier({ recover: () => success('booked') }));
    const { turn } = await book(tool);
    expect([tool.runs.length, statuses(turn)]).toEqual([1, ['done']]);
  });

  test('is sent again under its key if the tool is idempotent', async () => {
    const tool = losingAnswers(courier({ idempotent: true }), (runs) => runs === 1);
    const { turn } = await book(tool);
    const [first, second] = tool.runs.map(({ context }) => context.idempotencyKey);
    expect([second, statuses(turn)]).toEqual([first, ['done']]);
  });

  test('is stuck after a bounded number of attempts', async () => {
    const tool = losingAnswers(courier({ idempotent: true }));
    const { pass, sam } = await book(tool);
    await pass(2 * 3_600_000);
    expect([tool.runs.length, (await sam.inbox())[0].kind]).toEqual([6, 'stuck']);
  });

  test('is not reported as not done because a second attempt fails', async () => {
    const inner = courier({
      idempotent: true,
      run: () => (inner.runs.length === 1 ? success(1) : failure('taken', 'It is taken.')),
    });
    const { turn, sam } = await book(losingAnswers(inner, (runs) => runs === 1));
    expect([statuses(turn), (await sam.inbox()).length]).toEqual([['unknown'], 1]);
  });

  test('ends by its answer after all, when that comes to an instance that has lost the session', async () => {
    const slow = hold(success(1));
    const tool = courier({ run: slow.answer });
    const { session, sam, sweep, pass, lastReceipt } = await startStaffed({
      tool,
      script: [call('book')],
    });
    const approval = session.answer((await session.send('Book')).confirmation, true);
    await slow.reached;
    skipTime(13_000);
    expect(statuses(await session.send('Hello?'))).toEqual(['unknown']);
    slow.release();
    await approval;
    await sweep();
    await pass(100_000);
    expect([(await lastReceipt()).status, await sam.inbox()]).toEqual(['done', []]);
  });
});

describe.each(testStores)('a stuck call, on $name', ({ create }) => {
  const getStuck = async (options = {}) => {
    const budget = { amount: () => 1, most: 1, hours: 24 };
    const tool = courier({ run: () => unknownOutcome(), budget });
    const chat = await book(tool, { store: create(), audit: { roles: ['staff'] }, ...options });
    const [item] = await chat.as('sam', 'staff,ops').inbox();
    const resolve = (body, by = chat.sam, headers?) =>
      by.request('POST', `/inbox/${item.id}/resolve`, body, headers);
    return { ...chat, item, resolve };
  };

  test('is loud, and shows the key to look for', async () => {
    const [log, onInboxItem] = [vi.spyOn(console, 'log'), vi.fn()];
    const { item, tool, pass } = await getStuck({ onInboxItem });
    await pass();
    const { idempotencyKey } = tool.runs[0].context;
    expect(item).toMatchObject({ kind: 'stuck', summary: 'Book?', stuck: { idempotencyKey } });
    expect(onInboxItem.mock.calls).toEqual([[item]]);
    expect(String(log.mock.calls)).toMatch(/"ERROR","message":"An action is stuck/);
    log.mockRestore();
  });

  test.each([
    [true, 'done', 'over_budget'],
    [false, 'not_done', 'NeedsConfirmation'],
  ])('that happened (%s) is told as %s', async (happened, status, next) => {
    const { resolve, pass, lastReceipt, session, sam, model } = await getStuck();
    const retry = { 'idempotency-key': 'k' };
    const body = { happened, note: 'I rang them.' };
    expect((await resolve(body, sam, retry)).status).toBe(200);
    expect((await resolve(body, sam, retry)).status).toBe(200);
    expect((await resolve({ happened: !happened })).body.code).toBe('already_answered');
    await pass();
    expect([(await lastReceipt()).status, (await session.read()).waiting]).toEqual([status, []]);
    expect((await sam.audit()).records).toMatchObject([
      { outcome: { status }, resolutions: [{ by: 'sam', ...body }] },
    ]);
    model.script.push(call('book'));
    expect(outcomesOf(await session.send('Again'))).toEqual([next]);
  });

  test('goes to the operators, and never to the one who asked', async () => {
    const { resolve, sam, as } = await getStuck({ operators: ['ops'] });
    expect([await sam.inbox(), (await resolve({ happened: true })).status]).toEqual([[], 404]);
    expect((await resolve({ happened: true }, as('demo', 'ops'))).body.code).toBe('own_request');
  });

  test('cannot be closed or approved', async () => {
    const { item, sam } = await getStuck();
    const answers = [await sam.close(item, {}), await sam.answer(item, { approve: true })];
    expect(answers.map(({ body }) => body.code)).toEqual(['wrong_kind', 'wrong_kind']);
  });

  test('never expires, and outlives its user', async () => {
    const { agent, item, sam, sweep, pass, resolve } = await getStuck();
    await agent.request('DELETE', '/user');
    skipTime(200 * DAY);
    await sweep({ everything: true });
    await pass();
    expect((await sam.read(item)).body).toMatchObject({ kind: 'stuck', messages: [] });
    await resolve({ happened: true });
    await pass();
    expect((await sam.audit()).records[0].outcome.status).toBe('done');
    expect((await sweep({ everything: true })).body.look).toBe(0);
  });
});

test('a call in doubt is repeated after a new message only with a warned approval', async () => {
  const tool = spyTool('payout', { run: () => unknownOutcome() });
  const { session } = await startStaffed({
    tool,
    script: [call('payout'), say('Unsure.'), call('payout')],
  });
  await session.send('Pay out');
  const asked = await session.send('Any news?');
  expect([asked.confirmation.summary, tool.runs.length]).toEqual([
    expect.stringContaining('may have gone through'),
    1,
  ]);
  await session.approve(asked);
  expect(tool.runs).toHaveLength(2);
});

describe('a pending call whose tool has gone is soon told and stuck', () => {
  test('when the agent no longer has it', async () => {
    const first = await startStaffed({ tool: waitingTool(), script: [call('export')] });
    await first.session.send('Export');
    const { sweep, pass, sam, lastReceipt } = await startStaffed({ store: first.agent.store });
    await sweep({ everything: true });
    await pass();
    expect([(await lastReceipt()).status, (await sam.inbox())[0].stuck.reason]).toEqual([
      'unknown',
      'tool_gone',
    ]);
  });

  test('when it no longer has recover', async () => {
    const tool = redeployable(waitingTool());
    const { session, pass, sam } = await startStaffed({ tool, script: [call('export')] });
    await session.send('Export');
    tool.redeploy(spyTool('export'));
    await pass(3000);
    expect((await sam.inbox())[0].stuck.reason).toBe('tool_gone');
  });
});

describe('a turn that breaks', () => {
  async function start(tool, script) {
    const deliver = vi.fn();
    const chat = await startStaffed({ tool, script, deliver });
    const mortal = await startMortal(chat.agent, { tools: [tool], deliver });
    async function delivered() {
      skipTime(180_000);
      await chat.sweep();
      await chat.pass(10_000);
      return deliver.mock.calls.flatMap(([delivery]) => statuses(delivery));
    }
    return { ...chat, mortal, there: mortal.session(chat.session.id), delivered };
  }

  test('while the model thinks has its receipt delivered by the sweep, and starts nothing more', async () => {
    const tool = courier();
    const think = async () => {
      // Long enough for the answer to be stored on its own.
      await expect
        .poll(async () => (await agent.store.query('surehandLocks', { limit: 1 })).length)
        .toBe(0);
      mortal.die();
      return call('book', { note: 'more' });
    };
    const { agent, mortal, there, delivered } = await start(tool, [call('book'), think]);
    await there.answer((await there.send('Book')).confirmation, true);
    expect([await delivered(), tool.runs.length]).toEqual([['done'], 1]);
  });

  test('between an approval and its call is told as not done', async () => {
    const tool = courier();
    const { mortal, there, delivered } = await start(tool, [call('book')]);
    const asked = await there.send('Book');
    mortal.dieAfterCommits(1);
    await there.answer(asked.confirmation, true);
    expect([await delivered(), tool.runs]).toEqual([['not_done'], []]);
  });

  test('by the model, after a side effect, has its receipt delivered too', async () => {
    const down = { status: 404, raw: '{"error":{"code":404}}' };
    const { session, delivered } = await start(courier(), [call('book'), down]);
    await session.approve(await session.send('Book'));
    expect(await delivered()).toEqual(['done']);
  });

  test('by its caller leaving has its receipt delivered', async () => {
    const [leave, thinking] = [new AbortController(), hold(say('Booked.'))];
    const { agent, session, delivered } = await start(courier(), [call('book'), thinking.answer]);
    const { id } = (await session.send('Book')).confirmation;
    const request = { method: 'POST', headers: { 'x-user-id': 'demo' }, body: '{"approve":true}' };
    fetch(`${agent.url}${session.path}/confirmations/${id}`, {
      ...request,
      signal: leave.signal,
    }).catch(() => {});
    await thinking.reached;
    leave.abort();
    await session.read();
    thinking.release();
    await expect.poll(async () => (await session.read()).busy).toBe(false);
    expect(await delivered()).toEqual(['done']);
  });

  test.each([false, true])(
    'before its call is sent does not send it on "Never mind" (idempotent: %s)',
    async (idempotent) => {
      const tool = spyTool('order', { idempotent });
      const { mortal, there, session, delivered } = await start(tool, [call('order')]);
      mortal.dieAfterCommits(2);
      await there.post('Order lunch');
      skipTime(12_000);
      expect(statuses(await session.send('Never mind'))).toEqual(['unknown']);
      await delivered();
      expect(tool.runs).toEqual([]);
    },
  );
});

test('an agent refuses operators that name no role', async () => {
  await expect(startAgent({ operators: [] })).rejects.toThrow(/operators must list/);
});
