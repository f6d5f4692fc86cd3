import { expect, test } from 'vitest';
import { commit } from 'surehand/store';
import reference from '../../functions/agent.js';
import { accounts, newAccount, payments } from '../../functions/payments/ledger.js';
import { call, outcomesOf, together } from '../support/agent.js';
import { startQueued } from '../support/queue.js';
import { setUpLinks } from './links.js';

const authorize = (billingId) => call('processAuthorization', { billingId });
const pay = (amount, billingId?) =>
  call('processPayment', { amount, billingId, paymentMethodId: 'pm_card_visa' });
const link = (amount, billingId) => call('createPaymentLink', { amount, billingId });
const [first, second] = [authorize('B-1001'), authorize('B-4004')];

/** Has the model make these calls in one step, and approves whatever is asked. */
async function play(...calls) {
  await setUpLinks('sandbox');
  await commit([accounts.create('B-4004', newAccount('demo'))]);
  const { session } = await startQueued({ tools: reference.tools, script: [together(...calls)] });
  const turns = [await session.send('Pay my bills')];
  while (turns.at(-1).confirmation) turns.push(await session.approve(turns.at(-1)));
  const ledger = await payments.query({ limit: 10 });
  return {
    summaries: turns.flatMap(({ confirmation }) => confirmation?.summary ?? []),
    lastOutcome: outcomesOf(turns.at(-1)).at(-1),
    paid: ledger.map(({ data }) => `${data.billingId} ${data.amount.minor} ${data.status}`).sort(),
  };
}

test.each([
  ['both authorizations first', [first, second, pay(10, 'B-1001'), pay(20, 'B-4004')]],
  ['each after its own', [first, pay(10, 'B-1001'), second, pay(20, 'B-4004')]],
  ['the same amount', [second, first, pay(10, 'B-1001'), pay(10, 'B-4004')], 10],
])('two accounts are paid in one model step, with %s', async (_, calls, amount = 20) => {
  const { summaries, paid } = await play(...calls);
  expect(summaries).toEqual([
    expect.stringMatching(/^\(1 of 2\) Charge 10\.00 USD .* B-1001\?/),
    expect.stringMatching(/^\(2 of 2\) Charge .* B-4004\?/),
  ]);
  expect(paid).toEqual(['B-1001 1000 succeeded', `B-4004 ${amount}00 succeeded`]);
});

test('a link gets the authorization of the account that it names', async () => {
  expect((await play(first, second, link(10, 'B-1001'))).paid).toEqual(['B-1001 1000 pending']);
});

test.each([
  ['a payment that names neither of two', [first, second, pay(10)], 'ambiguous'],
  ['a payment of another account', [first, pay(10, 'B-4004')], 'prerequisite_missing'],
  ['a link for another account', [first, link(10, 'B-4004')], 'prerequisite_missing'],
  [
    "another user's account",
    [authorize('B-2002'), first, pay(10, 'B-2002')],
    'prerequisite_missing',
  ],
])('%s is refused', async (_, calls, lastOutcome) => {
  expect(await play(...calls)).toEqual({ summaries: [], lastOutcome, paid: [] });
});
