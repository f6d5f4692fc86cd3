import { describe, expect, test } from 'vitest';
import { call, outcomesOf, spyTool, startSession } from '../support/agent.js';
import { redeployable } from '../support/dying.js';
import { refundTool, startStaffed } from '../support/staff.js';

const from = { note: ['user'] };
const invented = call('act', { note: 'invented' });

describe('the rules of a tool that is redeployed alone hold from its next call', () => {
  async function redeploy(before, after, script) {
    const [tool, next] = [redeployable(spyTool('act', before)), spyTool('act', after)];
    const chat = await startSession({ tools: [tool], script: [invented] });
    await chat.session.send('Warm up');
    tool.redeploy(next);
    chat.model.script.push(...script);
    return { ...chat, next, outcomes: outcomesOf(await chat.session.send('Go')) };
  }

  test.each([
    ["a lookup's new from", { readOnly: true }, { readOnly: true, from }, 'unsourced_argument'],
    [
      'a from that no longer only logs',
      { from, logOnly: ['from'] },
      { from },
      'unsourced_argument',
    ],
    ['new roles', {}, { roles: ['staff'] }, 'unknown_tool'],
    ['a new budget', {}, { budget: { amount: () => 2, most: 1, hours: 1 } }, 'over_budget'],
  ])('%s', async (_, before, after, outcome) => {
    const { outcomes, next } = await redeploy(before, after, [invented]);
    expect([outcomes, next.runs]).toEqual([[outcome], []]);
  });

  test('one that is no longer readOnly runs once when it is repeated', async () => {
    const { next } = await redeploy({ readOnly: true }, {}, [invented, invented]);
    expect(next.runs).toHaveLength(1);
  });

  test('new words refuse nothing, and reach the next model step', async () => {
    const { outcomes, model } = await redeploy({}, { description: 'New.' }, [invented]);
    expect([outcomes, model.last().tools[0].functionDeclarations[0].description]).toEqual([
      ['Success'],
      'New.',
    ]);
  });
});

test.each([
  [{ from }, 'unsourced_argument'],
  [{ lock: () => 'it' }, 'Success'],
])(
  'a call that waited for the user is decided again under new rules (%#)',
  async (rules, outcome) => {
    const confirm = () => 'Act?';
    const tool = redeployable(spyTool('act', { confirm }));
    const { session } = await startSession({ tools: [tool], script: [invented] });
    const asked = await session.send('Go');
    tool.redeploy(spyTool('act', { confirm, ...rules }));
    expect(outcomesOf(await session.approve(asked))).toEqual([outcome]);
  },
);

test('a call that waited for staff keeps its approvals over a redeploy', async () => {
  const [tool, next] = [redeployable(refundTool()), refundTool({ idempotent: true })];
  const { refer, sam, pass, lastReceipt } = await startStaffed({ tool });
  const { item } = await refer();
  tool.redeploy(next);
  await sam.answer(item, { approve: true });
  await pass();
  expect([(await lastReceipt()).status, next.runs.length]).toEqual(['done', 1]);
});

test('a tool whose rules never settle is given up', async () => {
  const tool = spyTool('act');
  let revision = 0;
  const answer = (...request) => spyTool('act', { timeoutSeconds: ++revision }).answer(...request);
  const { session } = await startSession({ tools: [{ ...tool, answer }], script: [invented] });
  expect([outcomesOf(await session.send('Go')), revision]).toEqual([['changed'], 4]);
});
