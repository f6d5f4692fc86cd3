import Stripe from 'stripe';
import { beforeEach, expect, test, vi } from 'vitest';
import { refunds } from '../../functions/payments/ledger.js';
import { wait } from './links.js';
import { setUpRefunds } from './refunds.js';
import { SECRET_KEY } from './stripe-server.js';

const DAY = 24 * 60;
let app, stripe, key, asked;

beforeEach(async () => {
  app = await setUpRefunds('stripe');
  stripe = app.stripe;
  key = await app.pay();
  asked = await app.ask(key, 30);
});

async function runWith(step, when, how) {
  stripe.fault = { step, when, how };
  const answer = await asked.run();
  stripe.fault = undefined;
  return answer;
}

/** As somebody does in Stripe's Dashboard. */
function refundElsewhere(amount) {
  const { hostname: host, port } = new URL(stripe.url);
  const [payment_intent] = stripe.objects.keys();
  const client = new Stripe(SECRET_KEY, { host, port, protocol: 'http' });
  return client.refunds.create({ payment_intent, amount });
}

test.each(['500', 'drop', '429'])('an answer lost to a %s is found again', async (how) => {
  expect((await runWith('refund', 'after', how)).status).toBe('Unknown');
  expect((await asked.recover()).status).toBe('Success');
  expect(await app.refunded()).toEqual([3000]);
});

test.each([1, 2 * DAY])('a resend after %d minutes needs no idempotency key', async (minutes) => {
  await runWith('refund', 'after', 'drop');
  wait(minutes);
  stripe.forgetKeys();
  expect((await asked.resend()).status).toBe('Success');
  expect(await app.refunded()).toEqual([3000]);
});

test("a refund is found beyond the first page of its payment's refunds", async () => {
  await runWith('refund', 'after', '500');
  const [first] = stripe.refunds;
  for (let n = 0; n < 100; n++) stripe.refunds.push({ ...first, id: `re_x${n}`, metadata: {} });
  expect((await asked.recover()).status).toBe('Success');
});

test('a request that never arrived is sent by a prompt resend, and never by a look', async () => {
  asked = await app.ask(key, 20);
  await runWith('refund', 'before', 'drop');
  wait(5);
  expect((await asked.recover()).status).toBe('Unknown');
  expect(await app.sweep()).toMatchObject({ pending: 1 });
  expect(await app.refunded()).toEqual([]);
  expect((await asked.resend()).status).toBe('Success');
  expect(await app.refunded()).toEqual([2000]);
});

test('a late resend sends nothing, and the amount is held until the refund is given up', async () => {
  asked = await app.ask(key, 20);
  await runWith('refund', 'before', '500');
  wait(59);
  expect((await asked.resend()).status).toBe('Unknown');
  expect((await app.show(key)).RefundUnderWay).toBe('20.00 USD');
  expect((await app.ask(key, 81)).error.code).toBe('refund_too_large');
  expect((await app.ask(key, 31)).terms.approvers).toEqual(['staff']);
  wait(1);
  expect(await app.sweep()).toMatchObject({ failed: 1 });
  expect((await asked.resend()).receipt).toContain('Nothing was refunded.');
  expect((await app.refund(key, 100)).status).toBe('Success');
  expect(await app.refunded()).toEqual([10_000]);
});

test('a refund is not given up while Stripe cannot be asked', async () => {
  await runWith('refund', 'after', 'drop');
  wait(DAY);
  stripe.fault = { step: 'listRefunds', when: 'before', how: '500' };
  expect(await app.sweep()).toMatchObject({ pending: 1 });
  stripe.fault = undefined;
  expect(await app.sweep()).toMatchObject({ succeeded: 1 });
});

test.each([
  [1, 'Error', []],
  [2, 'Success', [3000]],
])('a store that dies after %d commits leaves a refund that ends as %s', async (...row) => {
  const [commits, status, refunded] = row;
  const commit = refunds.store.commit.bind(refunds.store);
  let count = 0;
  const spy = vi
    .spyOn(refunds.store, 'commit')
    .mockImplementation((writes) => (count++ < commits ? commit(writes) : Promise.reject(Error())));
  expect((await asked.run()).status).toBe('Unknown');
  spy.mockRestore();
  wait(2);
  expect((await asked.recover()).status).toBe(status);
  expect((await asked.resend()).status).toBe(status);
  expect(await app.refunded()).toEqual(refunded);
});

test('a wrong key is an error, and holds nothing', async () => {
  expect((await runWith('retrieve', 'before', '401')).error.code).toBe('refund_failed');
  expect((await app.refund(key, 100)).status).toBe('Success');
});

test('Stripe refuses what was refunded elsewhere', async () => {
  await refundElsewhere(9000);
  expect((await asked.run()).error.message).toContain('refused');
  expect(await app.show(key)).not.toHaveProperty('RefundUnderWay');
});

test.each([
  ['succeeded', 'Success', '30.00 USD'],
  ['failed', 'Error', undefined],
  ['canceled', 'Error', undefined],
])('a pending refund that has %s is woken, and ends as %s', async (status, ending, shown) => {
  stripe.refundStatus = 'pending';
  expect((await asked.run()).receipt).toContain('is on its way');
  for (const days of [1, 40]) {
    wait(days * DAY);
    expect((await asked.recover()).status).toBe('Pending');
  }
  const object = Object.assign(stripe.refunds[0], { status });
  const payload = JSON.stringify({ object: 'event', type: 'refund.updated', data: { object } });
  vi.stubEnv('STRIPE_WEBHOOK_SECRET', 'whsec_test');
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: 'whsec_test' });
  await fetch(process.env.SUREHAND_WEBHOOK_URL_STRIPE, {
    method: 'POST',
    headers: { 'stripe-signature': signature },
    body: payload,
  });
  expect(app.woken).toEqual(['the-ticket']);
  expect((await asked.recover()).status).toBe(ending);
  const { Refunded, RefundUnderWay } = await app.show(key);
  expect([Refunded, RefundUnderWay]).toEqual([shown, undefined]);
});

test('a refund that fails after it succeeded frees its amount', async () => {
  await asked.run();
  wait(5 * DAY);
  stripe.refunds[0].status = 'failed';
  expect((await app.refund(key, 100)).status).toBe('Success');
  expect((await app.show(key)).Refunded).toBe('100.00 USD');
  expect((await asked.recover()).error.code).toBe('refund_failed');
});
