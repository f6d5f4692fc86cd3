import { describe, expect, test, vi } from 'vitest';
import { failure, pending, success, unknownOutcome } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { call, outcomesOf } from '../support/agent.js';
import { interceptStore, skipTime } from '../support/durability.js';
import { redeployable, startMortal } from '../support/dying.js';
import { DAY, startStaffed } from '../support/staff.js';
import { testStores } from '../support/stores.js';
import { approve, losing, openShop, statusesOf, threeSteps, throwing } from './shop.js';

const MINUTE = 60_000;
const declined = () => failure('declined', 'It was declined.');
const BLIND = { find: undefined };

describe.each(testStores)('on $name', ({ create }) => {
  test('each step runs once, and the checks do not run again', async () => {
    const [shop, confirm] = [openShop(), vi.fn(() => 'Move it?')];
    const { turn, sam } = await approve(threeSteps(shop, {}, { confirm }), { store: create() });
    expect([shop.names(), turn.receipts]).toMatchObject([
      ['a', 'b', 'c'],
      [{ status: 'done', text: 'It has moved.' }],
    ]);
    expect(turn.calls[0].result.result).toEqual({ a: 'a-0' });
    expect(confirm).toHaveBeenCalledTimes(2);
    const steps = ['a', 'b', 'c'].map((name) => ({ name, status: 'done', key: shop.keys[name] }));
    expect([turn.calls[0].steps, (await sam.audit()).records[0].steps]).toEqual([steps, steps]);
    expect(new Set(Object.values(shop.keys)).size).toBe(3);
  });

  test('a failure undoes the steps before it, last first', async () => {
    const shop = openShop();
    shop.faults.c = [declined];
    const { turn } = await approve(threeSteps(shop), { store: create() });
    expect(shop.names()).toEqual(['a', 'b', 'unb', 'una']);
    expect([outcomesOf(turn), turn.receipts[0].status]).toEqual([['declined'], 'not_done']);
    expect(statusesOf(turn.calls[0])).toBe('undone undone failed');
  });
});

test('a step costs one commit, in a turn and after staff have approved', async () => {
  async function countCommits(count, approvers?) {
    let commits = 0;
    const store = interceptStore(
      testStores[0].create(),
      (method, proceed) => ((commits += +(method === 'commit')), proceed()),
    );
    async function run(_args, { step }) {
      for (let index = 0; index < count; index++) await step(`${index}`, { run: () => index });
      return success({});
    }
    const confirm = () => ({ summary: 'Sure?', approvers });
    const chat = await approve(threeSteps(openShop(), {}, { run, confirm }), { store });
    if (approvers) await chat.act('answer', { approve: true });
    expect(await chat.status()).toBe('done');
    return commits;
  }
  expect((await countCommits(12)) - (await countCommits(2))).toBe(10);
  expect((await countCommits(12, ['staff'])) - (await countCommits(2, ['staff']))).toBe(10);
});

describe('a step in doubt', () => {
  test.each([
    losing,
    (apply) => (apply(), unknownOutcome()),
    (apply) => (apply(), new Response('', { status: 500 })),
  ])('is looked up, and not run again', async (fault) => {
    const shop = openShop();
    shop.faults.b = [fault];
    const { turn } = await approve(threeSteps(shop));
    expect([shop.names(), turn.receipts[0].status]).toEqual([['a', 'b', 'c'], 'done']);
  });

  test('is run again under its key if it is idempotent', async () => {
    const [shop, run] = [openShop(), vi.fn().mockImplementationOnce(throwing)];
    const { status } = await approve(threeSteps(shop, { b: { ...BLIND, run, idempotent: true } }));
    expect([await status(), run.mock.calls[1]]).toEqual(['done', run.mock.calls[0]]);
  });

  test('is run again only once find has seen nothing for settleSeconds', async () => {
    const shop = openShop();
    shop.faults.b = [throwing];
    const { status, pass } = await approve(threeSteps(shop));
    await pass(4.9 * MINUTE);
    expect([await status(), shop.names()]).toEqual(['unknown', ['a']]);
    await pass(0.2 * MINUTE);
    expect([await status(), shop.names()]).toEqual(['done', ['a', 'b', 'c']]);
  });

  test('that the provider applies late is found', async () => {
    const shop = openShop();
    let applyLate;
    shop.faults.b = [(apply) => ((applyLate = apply), throwing())];
    const { status, pass } = await approve(threeSteps(shop));
    await pass(4 * MINUTE);
    applyLate();
    await pass(10 * MINUTE);
    expect([await status(), shop.names()]).toEqual(['done', ['a', 'b', 'c']]);
  });

  test.each([throwing, () => false, () => []])(
    'is not run again while find says nothing',
    async (find) => {
      const shop = openShop();
      shop.faults.b = [throwing];
      const { pass, stuck } = await approve(threeSteps(shop, { b: { find } }));
      await pass(70 * MINUTE);
      expect([shop.names(), (await stuck()).reason]).toEqual([['a'], 'out_of_time']);
    },
  );

  test('is tried a bounded number of times, and then undone', async () => {
    const [shop, run] = [openShop(), vi.fn(throwing)];
    const { pass, status } = await approve(threeSteps(shop, { b: { run } }));
    await pass(120 * MINUTE);
    expect([run.mock.calls.length, shop.names(), await status()]).toEqual([
      6,
      ['a', 'una'],
      'not_done',
    ]);
  });

  test("is not settled by a later attempt's failure", async () => {
    const shop = openShop();
    shop.faults.b = [losing, declined];
    const { status, stuck } = await approve(
      threeSteps(shop, { b: { ...BLIND, idempotent: true } }),
    );
    expect([await status(), statusesOf(await stuck())]).toEqual(['unknown', 'done in_doubt']);
  });

  test.each([
    () => failure('not_found', 'No such charge.'),
    () => failure('unavailable', 'The search is down.', { retryable: true }),
  ])('has not failed because a lookup has', async (fault) => {
    const shop = openShop();
    Object.assign(shop.faults, { b: [losing], 'find b': [fault] });
    const { status, pass } = await approve(threeSteps(shop));
    await pass(MINUTE);
    expect([await status(), shop.names()]).toEqual(['done', ['a', 'b', 'c']]);
  });

  test.each([new Error('No.'), { order: declined() }, [1, declined()]].map((value) => [value]))(
    'is one that gives %j',
    async (value) => {
      const { status } = await approve(
        threeSteps(openShop(), { b: { ...BLIND, run: () => value } }),
      );
      expect(await status()).toBe('unknown');
    },
  );

  test('cannot be caught by the handler', async () => {
    const run = (_args, { step }) => step('a', { run: throwing }).catch(declined);
    const { status } = await approve(threeSteps(openShop(), {}, { run }));
    expect(await status()).toBe('unknown');
  });

  test.each([
    [true, 'done', ['a', 'b', 'c']],
    [false, 'not_done', ['a', 'b', 'una']],
  ])('with neither waits for a person, who says %s', async (happened, ending, names) => {
    const shop = openShop();
    shop.faults.b = [losing];
    const { stuck, act, status } = await approve(threeSteps(shop, { b: BLIND }));
    expect(await stuck()).toMatchObject({
      isInDoubt: true,
      steps: [{ status: 'done' }, { name: 'b', status: 'in_doubt', key: shop.keys.b }],
    });
    expect((await act('close', {})).body.code).toBe('wrong_kind');
    await act('resolve', { happened });
    expect([await status(), shop.names(), await stuck()]).toEqual([ending, names, undefined]);
  });

  test('gives the handler the result that the person found', async () => {
    const shop = openShop();
    shop.faults.a = [throwing];
    const { act, sam } = await approve(threeSteps(shop, { a: BLIND }));
    await act('resolve', { happened: true, result: { id: 'by-hand' } });
    expect((await sam.audit()).records[0].outcome.result.result).toEqual({ a: 'by-hand' });
  });
});

describe('undoing', () => {
  test("follows the handler's own failure too", async () => {
    const shop = openShop();
    const run = async (_args, { step }) => (await step('a', shop.step('a')), declined());
    const { status } = await approve(threeSteps(shop, {}, { run }));
    expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'una']]);
  });

  test('has a key of its own, and is looked up', async () => {
    const shop = openShop();
    Object.assign(shop.faults, { b: [declined], una: [losing] });
    const { status } = await approve(threeSteps(shop));
    expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'una']]);
    expect(shop.keys.una).not.toBe(shop.keys.a);
  });

  test.each([
    [undefined, 'undone done failed'],
    [declined, 'undone undo_failed failed'],
  ])(
    'that is missing or fails leaves it partly done, until a person closes it',
    async (undo, steps) => {
      const shop = openShop();
      shop.faults.c = [declined];
      const { status, stuck, act, session } = await approve(threeSteps(shop, { b: { undo } }));
      expect([await status(), statusesOf(await stuck())]).toEqual(['partly_done', steps]);
      expect((await act('resolve', { happened: true })).body.code).toBe('wrong_kind');
      await act('close', { note: 'I rang them.' });
      expect([await status(), await stuck(), (await session.read()).waiting]).toEqual([
        'partly_done',
        undefined,
        [],
      ]);
    },
  );

  test.each([
    [true, 1],
    [false, 2],
  ])('in doubt goes on when a person says %s', async (happened, runs) => {
    const [shop, undo] = [openShop(), vi.fn().mockImplementationOnce(throwing)];
    shop.faults.c = [declined];
    const { status, stuck, act } = await approve(threeSteps(shop, { b: { undo } }));
    expect([await status(), statusesOf(await stuck())]).toEqual([
      'partly_done',
      'done undo_in_doubt failed',
    ]);
    await act('resolve', { happened });
    expect([await status(), undo.mock.calls.length, shop.names().at(-1)]).toEqual([
      'not_done',
      runs,
      'una',
    ]);
  });
});

describe('a step that only reads', () => {
  const read = (run) => ({ run, readOnly: true, find: undefined, undo: undefined });

  test('leaves nothing standing', async () => {
    const shop = openShop();
    shop.faults.c = [declined];
    const { status } = await approve(threeSteps(shop, { b: read(() => 5) }));
    expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'una']]);
  });

  test('is tried again, and fails at last without a person', async () => {
    const shop = openShop();
    const { status, pass, stuck } = await approve(threeSteps(shop, { b: read(throwing) }));
    await pass(30 * MINUTE);
    expect([await status(), shop.names(), await stuck()]).toEqual([
      'not_done',
      ['a', 'una'],
      undefined,
    ]);
  });
});

describe('a pending step', () => {
  function wait(options = {}) {
    const [shop, provider] = [openShop(), { answer: pending() }];
    const run = () => pending({ receipt: 'Pay at the till.', expiresInSeconds: 600 });
    return {
      shop,
      provider,
      tool: threeSteps(shop, { b: { run, find: () => provider.answer, ...options } }),
    };
  }

  test.each([
    [{ id: 1 }, 'done', ['a', 'c']],
    [declined(), 'not_done', ['a', 'una']],
  ])('goes on when find gives %j', async (answer, ending, names) => {
    const { shop, provider, tool } = wait();
    const { turn, pass, status } = await approve(tool);
    expect(turn.receipts).toMatchObject([{ status: 'pending', text: 'Pay at the till.' }]);
    await pass(MINUTE);
    provider.answer = answer;
    await pass(MINUTE);
    expect([await status(), shop.names()]).toEqual([ending, names]);
  });

  test.each(['withdrawn', 'expired'])(
    'is cancelled when it is %s, and the rest undone',
    async (how) => {
      const { shop, tool } = wait({ cancel: declined });
      const { agent, session, turn, pass, status } = await approve(tool);
      if (how === 'withdrawn')
        await agent.request('DELETE', `${session.path}/waiting/${turn.receipts[0].id}`);
      await pass(how === 'withdrawn' ? 1000 : 11 * MINUTE);
      expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'una']]);
    },
  );

  test('is stuck when its time is up and it cannot be cancelled', async () => {
    const { pass, stuck } = await approve(wait().tool);
    await pass(11 * MINUTE);
    expect(statusesOf(await stuck())).toBe('done pending');
  });

  test('is followed to its end when its session is deleted', async () => {
    const { shop, provider, tool } = wait();
    const { agent, session, pass } = await approve(tool);
    await agent.request('DELETE', session.path);
    provider.answer = declined();
    await pass(MINUTE);
    expect(shop.names()).toEqual(['a', 'una']);
  });
});

test('a watched step that fails days later undoes the rest, with a new receipt', async () => {
  const shop = openShop();
  const { status, pass, session } = await approve(
    threeSteps(shop, { b: { watchSeconds: 30 * 86_400 } }),
  );
  await pass(3 * DAY);
  expect([await status(), (await session.read()).waiting]).toEqual(['done', []]);
  shop.faults['find b'] = [declined];
  await pass(7 * DAY);
  expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'b', 'c', 'unc', 'una']]);
});

test.each([1, 2, 3, 4, 5])(
  'an instance that dies after %d commits leaves all or none to the sweep',
  async (commits) => {
    const shop = openShop();
    const tool = threeSteps(shop);
    const { agent, session, sweep, pass, lastReceipt } = await startStaffed({
      tool,
      script: [call('move')],
    });
    const { confirmation } = await session.send('Move');
    const mortal = await startMortal(agent, { tools: [tool] });
    mortal.dieAfterCommits(commits);
    await mortal.session(session.id).answer(confirmation, true);
    for (let round = 0; round < 3; round++) {
      skipTime(5 * MINUTE);
      await sweep();
      await pass(5 * MINUTE);
    }
    const { status } = await lastReceipt();
    expect([status, shop.names()]).toEqual(
      status === 'done' ? ['done', ['a', 'b', 'c']] : ['not_done', []],
    );
  },
);

describe('a handler that cannot go on is stuck, and the item says why', () => {
  const a = (step) => step('a', { run: () => 1 });
  test.each([
    ['Two steps are named "a"', (step) => a(step).then(() => a(step))],
    ['keeps throwing', (step) => a(step).then(throwing)],
    ['pass 100 kB', (step) => step('a', { run: () => 'x'.repeat(100_000) })],
    ['only a step can be pending', (step) => a(step).then(() => pending())],
    [
      'may take 50 steps',
      (step) => Promise.all(Array.from({ length: 51 }, (_, n) => step(`${n}`, { run: () => n }))),
    ],
  ])('%s', async (detail, take) => {
    const run = async (_args, { step }) => take(step);
    const { pass, stuck, status } = await approve(
      threeSteps(openShop(), {}, { run, recover: () => undefined }),
    );
    await pass(5 * MINUTE);
    expect([await stuck(), await status()]).toMatchObject([
      { reason: 'handler', detail: expect.stringContaining(detail) },
      'partly_done',
    ]);
  });

  test('when a deploy has changed its steps', async () => {
    const shop = openShop();
    shop.faults.b = [throwing];
    const tool = redeployable(threeSteps(shop));
    const { pass, stuck } = await approve(tool);
    const run = async (_args, { step }) => success(await step('other', shop.step('other')));
    tool.redeploy(threeSteps(shop, {}, { run }));
    await pass(10 * MINUTE);
    expect([(await stuck()).detail, shop.names()]).toEqual([
      expect.stringContaining('it came to "other", and "a" was due'),
      ['a'],
    ]);
  });
});

describe('plan', () => {
  function quote() {
    const shop = { fee: 5, charged: [] };
    const confirm = () => ({ summary: 'Move it?', plan: { fee: shop.fee } });
    async function run(_args, { step, plan }) {
      await step('a', { run: () => (shop.fee = 99) });
      await step('b', { run: () => shop.charged.push(plan.fee) });
      return success({});
    }
    return { shop, tool: threeSteps(shop, {}, { confirm, run }) };
  }

  test('is the one that was approved, in every step', async () => {
    const { shop, tool } = quote();
    await approve(tool);
    expect(shop.charged).toEqual([5]);
  });

  test('that has changed is asked about again, though the summary is the same', async () => {
    const { shop, tool } = quote();
    const { session } = await startStaffed({ tool, script: [call('move')] });
    const asked = await session.send('Move');
    shop.fee = 7;
    const again = await session.approve(asked);
    expect(shop.charged).toEqual([]);
    await session.approve(again);
    expect(shop.charged).toEqual([7]);
  });
});

describe('a direct call runs the steps straight through', () => {
  test.each([
    [{}, 'Success', ['a', 'b', 'c']],
    [{ b: [losing] }, 'Success', ['a', 'b', 'c']],
    [{ c: [declined] }, 'Error', ['a', 'b', 'unb', 'una']],
    [{ b: [throwing] }, 'Unknown', ['a']],
    [{ b: [() => pending()] }, 'Pending', ['a']],
  ])('%#', async (faults, status, names) => {
    const shop = Object.assign(openShop(), { faults });
    const answer = await callTool(threeSteps(shop), {}, { approve: true });
    expect([answer.status, shop.names()]).toEqual([status, names]);
  });

  test('and gives each result as the JSON that comes back', async () => {
    const run = async (_args, { step }) =>
      success(typeof (await step('a', { run: () => new Date() })));
    expect(
      (await callTool(threeSteps(openShop(), {}, { run }), {}, { approve: true })).result,
    ).toBe('string');
  });
});

test('an undo with a misspelt option is refused before its step runs', async () => {
  const shop = openShop();
  const undo = { run: () => undefined, idempotant: true };
  await callTool(threeSteps(shop, { a: { undo } }), {}, { approve: true }).catch(() => undefined);
  expect(shop.names()).toEqual([]);
});
