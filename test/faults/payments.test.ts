import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import { payments } from '../../functions/payments/ledger.js';
import { auditPayments } from './audit-payments.js';
import { auditReceipts } from './audit-receipts.js';
import { findLeaks } from './find-leaks.js';
import { planPayments } from './plan-payments.js';
import { readAll } from './read-all.js';
import { runFaults } from './run-faults.js';

let store, journal, paid;

beforeAll(async () => {
  ({ store, journal } = await runFaults({ count: 30, seed: 1 }));
  paid = (await readAll(store, payments)).find(({ data }) => data.status === 'succeeded').data;
});

/** Audits with a copy of a real payment on the books, until the test ends. */
async function auditWith(changes, { charged = true, recorded = true } = {}) {
  const payment = { ...paid, reference: 'planted', ...changes };
  const charge = { amount: payment.amount, behaviour: 'succeed', outcome: { status: 'succeeded' } };
  const { formatVersion, ...fields } = payment;
  if (recorded) await store.commit([payments.create('planted', fields)]);
  if (charged) await store.commit([sandboxCharges.create('planted', charge)]);
  onTestFinished(() =>
    store.commit([payments.delete('planted'), sandboxCharges.delete('planted')]),
  );
  return (await auditPayments(store, journal)).violations;
}

test('under faults, every charge is approved, made once and in the ledger', async () => {
  const { figures, violations } = await auditPayments(store, journal);
  expect(Object.values(violations).flat()).toEqual([]);
  expect(figures['gateway: charges']).toBeGreaterThan(5);
  expect(figures['gateway: charges']).toBe(figures['ledger: paid']);
  expect(figures['gateway: cents']).toBe(figures['ledger: cents']);
});

test('every payer is told how their payment ended', async () => {
  expect(await auditReceipts(store, journal)).toEqual([]);
});

test('the audit catches a payer who was not told, and one who was told wrongly', async () => {
  await auditWith({});
  journal.receipts.set('planted', { id: 'planted', status: 'done', text: 'Paid 9.99 USD.' });
  onTestFinished(() => void journal.receipts.delete('planted'));
  expect(await auditReceipts(store, journal)).toHaveLength(2);
});

test.each([
  'model: skipsStep',
  'model: repeatsCalls',
  'model: changesAmount',
  'person: duplicate messages',
  'person: double approvals',
  'person: declined summaries',
  'gateway: timeouts',
  'gateway: paid links',
  'gateway: passed challenges',
  'webhooks: lost',
  'webhooks: repeated',
  'gateway: declined cards',
  'ledger: expired',
  'ledger: cancelled',
  'person: declined a repeat',
  'person: tried a closed page',
  'kills: agent',
  'kills: processPayment',
])('the run really had "%s"', async (fault) => {
  const { figures } = await auditPayments(store, journal);
  expect({ ...journal.counts, ...figures }[fault]).toBeGreaterThan(0);
});

test('the audit catches a double charge', async () => {
  expect((await auditWith({})).doubled).toHaveLength(1);
});

test('the audit catches a payment that its balance lacks', async () => {
  expect((await auditWith({})).wrongBalances).toEqual([`account ${paid.billingId}`]);
});

test('the audit catches a charge that nobody approved', async () => {
  const { unapproved, doubled } = await auditWith({ amount: { ...paid.amount, minor: 999 } });
  expect({ unapproved, doubled }).toEqual({ unapproved: ['charge planted'], doubled: [] });
});

test.each([{ charged: false }, { recorded: false }])('the audit catches %o', async (sides) => {
  expect((await auditWith({}, sides)).unequal).toHaveLength(1);
});

test('the audit catches a payment left pending, and a stored card', async () => {
  const changes = { status: 'pending', reason: '4242 4242 4242 4242' };
  const { lost, leaks } = await auditWith(changes, { charged: false });
  expect(lost).toEqual(['planted is pending']);
  expect(leaks).toEqual(['payments/planted.data.reason']);
});

test('the audit catches a success that the ledger lacks', async () => {
  journal.successes.set('planted', { billingId: paid.billingId, minor: 999 });
  onTestFinished(() => void journal.successes.delete('planted'));
  expect((await auditPayments(store, journal)).violations.lost).toHaveLength(1);
});

test('a code is found in text and in JSON, but not in a latency or an amount', () => {
  const value = { text: 'cvc 731.', entry: '{"cvv":731}', latencyMs: 731, amount: '$731.00' };
  expect(findLeaks('log', value)).toEqual(['log.text', 'log.entry.cvv']);
});

test.each([1, 2, 3, 4, 5])('with seed %i, a link is left where no payment replaces it', (seed) => {
  const plans = planPayments(30, seed);
  const { billingId } = plans.find(({ link }) => link === 'ignores');
  expect(plans.filter((plan) => plan.billingId === billingId)).toHaveLength(1);
});

test('the seed decides the plan', () => {
  expect(planPayments(30, 1)).toEqual(planPayments(30, 1));
  expect(planPayments(30, 1)).not.toEqual(planPayments(30, 2));
});
