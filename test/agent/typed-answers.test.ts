import { describe, expect, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { call, gate, outcomesOf, spyTool, startSession } from '../support/agent.js';
import { hold, skipTime, stopClock, withKey } from '../support/durability.js';

async function start(script = [call('pay')]) {
  const pay = spyTool('pay', { confirm: () => 'Pay?' });
  return { pay, ...(await startSession({ tools: [pay], script, confirmByText: true })) };
}

test.each([
  ['Yes, please', 'Success'],
  ['yes, go ahead', 'Success'],
  ['Yes! That’s right, thank you.', 'Success'],
  ['No thanks', 'declined'],
  ['Yes 👍🏽', 'Success'],
  ['✔️ **yes**', 'Success'],
  ['"yes"', 'Success'],
  ["‘Yes’, that's right", 'Success'],
  ['« no »', 'declined'],
  ['yes 👎', 'cancelled'],
  ['"yes", he said', 'cancelled'],
  ['👍', 'unanswered'],
  ['yes, but only 5', 'cancelled'],
  ['Yes and mail me the receipt', 'cancelled'],
  ['yes?', 'cancelled'],
  ['yes no', 'cancelled'],
  ['yesterday', 'unanswered'],
  ['ok', 'unanswered'],
])('"%s" ends the call as %s', async (text, outcome) => {
  const { session } = await start();
  await session.send('Pay');
  expect(outcomesOf(await session.send(text))).toEqual([outcome]);
});

test('after a yes with more to say, the model is told just that, and may ask again', async () => {
  const { session, model } = await start([call('pay'), call('pay')]);
  await session.send('Pay');
  expect((await session.send('Yes, and thank my bank')).reply).toBe('Pay?');
  const history = JSON.stringify(model.last().contents);
  expect(history).toContain('said yes but had more to say');
  expect(history).not.toMatch(/declin/i);
});

describe('a yes that was written before the summary was sent approves nothing', () => {
  async function startSlowTurn() {
    const slow = hold(call('pay'));
    const started = await start([slow.answer]);
    const first = started.session.send('Pay');
    await slow.reached;
    return { ...started, finish: () => (slow.release(), first) };
  }

  test('when its key is sent again after a 409', async () => {
    const { session, pay, finish } = await startSlowTurn();
    expect((await session.post('yes', withKey('a'))).status).toBe(409);
    await finish();
    expect(outcomesOf(await session.send('yes', withKey('a')))).toEqual(['cancelled']);
    expect(pay.runs).toEqual([]);
  });

  test("when the client's first attempt never arrived", async () => {
    stopClock();
    const { agent, session, pay, finish } = await startSlowTurn();
    const [attempted, finished] = [gate(), gate()];
    let attempts = 0;
    async function lossy(...request) {
      if (attempts++ > 0) return fetch(...request);
      attempted.open();
      await finished.opened;
      throw new TypeError('fetch failed');
    }
    const client = createClient({ url: agent.url, userId: 'demo', fetch: lossy });
    const yes = client.session(session.id).send('yes');
    await attempted.opened;
    skipTime(1000);
    finished.open(await finish());
    expect(outcomesOf(await yes)).toEqual(['cancelled']);
    expect(pay.runs).toEqual([]);
  });

  test('but a new yes, after the summary, does', async () => {
    const { session, pay, finish } = await startSlowTurn();
    await session.post('yes', withKey('a'));
    await finish();
    await session.send('yes', withKey('b'));
    expect(pay.runs).toHaveLength(1);
  });
});

test('an age that is no number is refused by name', async () => {
  const { session } = await start();
  expect(await session.post('Hello', { 'x-request-age': '-5' })).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('X-Request-Age') },
  });
});
