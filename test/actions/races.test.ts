import { expect, test, vi } from 'vitest';
import { success } from '../../shared/index.js';
import { call, outcomesOf, spyTool, together } from '../support/agent.js';
import { skipTime } from '../support/durability.js';
import { startMortal } from '../support/dying.js';
import { waitingTool } from '../support/queue.js';
import { startStaffed } from '../support/staff.js';

test('a repeat is known though its first call has ended while a confirmation waited', async () => {
  const [tool, other] = [waitingTool(), spyTool('other', { confirm: () => 'Sure?' })];
  const { session, model, pass } = await startStaffed({
    tool,
    tools: [other],
    script: [call('export')],
  });
  await session.send('Export');
  model.script.push(together(call('other'), call('export')));
  const asked = await session.send('And the other');
  tool.finish();
  await pass(10_000);
  expect([outcomesOf(await session.approve(asked)), tool.runs.length]).toEqual([
    ['Success', 'Success'],
    1,
  ]);
});

test('the receipt of a turn that a new message closes is delivered, and is in the reply too', async () => {
  const deliver = vi.fn();
  const run = () => (mortal.die(), success({}));
  const tool = spyTool('book', { confirm: () => 'Book?', run, recover: () => success({}) });
  const { agent, session, pass } = await startStaffed({ tool, deliver, script: [call('book')] });
  const mortal = await startMortal(agent, { tools: [tool] });
  await mortal.session(session.id).answer((await session.send('Book')).confirmation, true);
  skipTime(60_000);
  const { receipts } = await session.send('Hello?');
  await pass();
  expect([receipts, deliver.mock.calls[0][0].receipts]).toMatchObject([
    [{ status: 'done' }],
    [{ status: 'done' }],
  ]);
});
