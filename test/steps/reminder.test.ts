import { describe, expect, test, vi } from 'vitest';
import { failure, pending, success } from '../../shared/index.js';
import { spyTool } from '../support/agent.js';
import { stopClock } from '../support/durability.js';
import { DAY } from '../support/staff.js';
import { approve } from './shop.js';

const cancel = () => failure('cancelled', 'It was called off.');

/** It is written with a step, or with `recover`. */
async function remindBy(way, ending = {}, days = 20) {
  stopClock();
  const lookAt = new Date(Date.now() + days * DAY);
  const wait = () => pending({ lookAt, receipt: 'I will remind you.' });
  const end = () => success({}, { receipt: 'It is time.', ...ending });
  const recover = vi.fn(end);
  const withStep = async (_args, { step }) => (
    await step('wait', { run: wait, find: recover, cancel }),
    end()
  );
  const tool = spyTool(
    'remindMe',
    way === 'a step' ? { run: withStep } : { run: wait, recover, cancel },
  );
  const deliver = vi.fn();
  return { ...(await approve(tool, { deliver })), recover, deliver };
}

describe.each(['a step', 'recover'])('with %s', (way) => {
  const remind = (...options) => remindBy(way, ...options);

  test('a reminder costs one look, at its time, whatever else goes on', async () => {
    const { pass, sweep, session, recover, deliver, status } = await remind();
    await pass(20 * DAY - 1000);
    await Promise.all([sweep(), session.send('Hello')]);
    await pass(900);
    expect([recover.mock.calls.length, await status()]).toEqual([0, 'pending']);
    await pass(DAY);
    expect([recover.mock.calls.length, deliver.mock.calls[0][0].receipts]).toMatchObject([
      1,
      [{ text: 'It is time.' }],
    ]);
  });

  test('it can be called off', async () => {
    const { agent, session, turn, pass, recover, status } = await remind();
    await agent.request('DELETE', `${session.path}/waiting/${turn.receipts[0].id}`);
    await pass(21 * DAY);
    expect([recover.mock.calls.length, await status()]).toEqual([0, 'not_done']);
  });

  test('a quiet ending sends no message, and asks no model', async () => {
    const { pass, session, model, deliver } = await remind({ quiet: true });
    const [requests, { messages }] = [model.requests.length, await session.read()];
    await pass(21 * DAY);
    expect(await session.read()).toMatchObject({ waiting: [], messages });
    expect([model.requests.length, deliver.mock.calls]).toEqual([requests, []]);
  });

  test('it outlasts the time for which a session is kept', async () => {
    const { pass, deliver } = await remind({}, 100);
    await pass(101 * DAY);
    expect(deliver.mock.calls).toMatchObject([[{ receipts: [{ text: 'It is time.' }] }]]);
  });
});
