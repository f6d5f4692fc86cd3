import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/agent.js';
import { startStack } from '../support/stack.js';
import { testStores } from '../support/stores.js';

const CARD = ['4242 4242 4242 4242', '12/39', '123'];

async function converse(url, lines) {
  const session = await connect(`${url}/agent`).open();
  const turns = [];
  for (const line of lines) turns.push(await session.send(line));
  if (turns.at(-1).confirmation) turns.push(await session.approve(turns.at(-1)));
  const succeeded = turns
    .flatMap((turn) => turn.calls)
    .filter((call) => call.result.status === 'Success');
  return { replies: turns.map((turn) => turn.reply), succeeded };
}

test.each(testStores)(
  'the reference app on the $name store',
  { timeout: 240_000 },
  async ({ name }) => {
    let stack = await startStack({ store: name });
    onTestFinished(() => stack.stop());

    const first = await converse(stack.url, ['I want to pay my bill', 'B-1001', '49.99', ...CARD]);
    expect(first.succeeded.map((call) => call.name)).toEqual([
      'processAuthorization',
      'processPayment',
    ]);
    expect(new Set(first.replies).size).toBe(first.replies.length);

    await stack.stop();
    stack = await startStack({ store: name, data: stack.data });
    const second = await converse(stack.url, ['I want to pay my bill', '20.00', ...CARD]);
    expect(second.succeeded.at(-1).name).toBe('processPayment');
    expect(second.replies.join()).not.toMatch(/What is the billing/);

    const lookup = await converse(stack.url, ['Tell me about Riverside Small Group']);
    expect(lookup.succeeded.map((call) => call.name)).toEqual(['listGroups', 'getGroup']);
    expect(lookup.succeeded[1].result.result).toEqual({
      IdKey: expect.any(String),
      Name: 'Riverside Small Group',
      CreatedDateTime: '2026-01-05T09:00:00.000Z',
      Description: expect.any(String),
      GroupType: { IdKey: expect.any(String), Name: 'Small Groups' },
    });

    const authorize = (args) =>
      connect(stack.url).request('POST', '/tools/processAuthorization', {
        args,
        context: { userId: 'demo' },
      });
    expect((await authorize({ billingId: { value: 'B-1001' } })).body).toMatchObject({
      status: 'Success',
      repairs: [{ path: 'billingId', rule: 'value-wrapper' }],
    });
    expect((await authorize({})).body.error.message).toMatch(/billingId.*B-1001/);
  },
);
