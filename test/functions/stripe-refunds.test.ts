import Stripe from 'stripe';
import { beforeEach, expect, test, vi } from 'vitest';
import { commit, defineCollection } from 'surehand/store';
import { callTool, tryFaults } from 'surehand/testing';
import { documentId } from '../../functions/payments/document-id.js';
import { payments } from '../../functions/payments/ledger.js';
import listBalances from '../../functions/payments/list-balances.js';
import refundPayment from '../../functions/payments/refund-payment.js';
import { call } from '../support/agent.js';
import { DAY, startStaffed } from '../support/staff.js';
import { follow, wait } from './links.js';
import { setUpRefunds } from './refunds.js';
import { SECRET_KEY } from './stripe-server.js';

const MINUTE = 60_000;
let app, stripe, key, chat;

beforeEach(async () => {
  app = await setUpRefunds('stripe');
  stripe = app.stripe;
  key = await app.pay(200);
  chat = await startStaffed({ tool: refundPayment });
});

const status = async () => (await chat.lastReceipt()).status;
const owed = async () => (await callTool(listBalances, {})).result.items[0].Balance;

function ask(amount) {
  chat.model.script.push(call('refundPayment', { paymentIdKey: key, amount }));
  return chat.session.send(`Refund ${amount}`);
}

async function refund(amount = 30) {
  await chat.session.approve(await ask(amount));
  for (const item of await chat.sam.inbox()) await chat.sam.answer(item, { approve: true });
  await chat.pass();
}

/** As somebody does in Stripe's Dashboard. */
function refundElsewhere(amount, metadata?) {
  const { hostname: host, port } = new URL(stripe.url);
  const [payment_intent] = stripe.objects.keys();
  const client = new Stripe(SECRET_KEY, { host, port, protocol: 'http' });
  return client.refunds.create({ payment_intent, amount, metadata });
}

function notify(object) {
  const payload = JSON.stringify({ object: 'event', type: 'refund.updated', data: { object } });
  vi.stubEnv('STRIPE_WEBHOOK_SECRET', 'whsec_test');
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: 'whsec_test' });
  const headers = { 'stripe-signature': signature };
  return fetch(process.env.SUREHAND_WEBHOOK_URL_STRIPE, { method: 'POST', headers, body: payload })
    .then(() => chat.wake(app.woken.at(-1)))
    .then(() => chat.pass(2000));
}

test('with any fault, Stripe and the ledger agree with the receipt', async () => {
  async function after({ step, status }) {
    // A refund cannot be taken back, should its booking fail.
    if (step === 'undo book it') return expect(status).toBe('partly_done');
    const { Refunded, RefundUnderWay } = await app.show(key);
    expect([await app.refunded(), Refunded, RefundUnderWay]).toEqual(
      status === 'done' ? [[3000], '30.00 USD', undefined] : [[], undefined, undefined],
    );
  }
  async function before() {
    stripe.refunds.length = 0;
    const [payment] = await payments.query({ limit: 1 });
    await commit([payments.update(payment, { refunds: [] })]);
  }
  expect(
    await tryFaults(refundPayment, { paymentIdKey: key, amount: 30 }, { before, after }),
  ).toHaveLength(16);
});

test.each(['500', 'drop', '429'])('an answer lost to a %s is found again', async (how) => {
  stripe.fault = { step: 'refund', when: 'after', how };
  await refund();
  expect([await status(), await app.refunded()]).toEqual(['done', [3000]]);
});

test("a refund is found beyond the first page of its payment's refunds", async () => {
  stripe.refundStatus = 'pending';
  await refund();
  const [first] = stripe.refunds;
  for (let n = 0; n < 100; n++) stripe.refunds.push({ ...first, id: `re_x${n}`, metadata: {} });
  first.status = 'succeeded';
  await chat.pass(MINUTE);
  expect(await status()).toBe('done');
});

test('a 429 is tried again, under the same approvals', async () => {
  stripe.fault = { step: 'refund', when: 'before', how: '429' };
  await refund(80);
  await chat.pass(10 * MINUTE);
  expect([await status(), (await app.show(key)).RefundUnderWay]).toEqual(['unknown', '80.00 USD']);
  stripe.fault = undefined;
  await chat.pass(15 * MINUTE);
  expect([await status(), await app.refunded()]).toEqual(['done', [8000]]);
});

test('a refund that never arrived frees its amount and its budget within half an hour', async () => {
  stripe.fault = { step: 'refund', when: 'before', how: '429' };
  await refund(200);
  await chat.pass(30 * MINUTE);
  expect([await status(), await app.refunded()]).toEqual(['not_done', []]);
  expect((await ask(199)).confirmation).toBeDefined();
});

test('a refund is not given up while Stripe cannot be asked', async () => {
  stripe.refundStatus = 'pending';
  await refund();
  stripe.fault = { step: 'listRefunds', when: 'before', how: '429' };
  await chat.pass(5 * MINUTE);
  expect(await status()).toBe('pending');
});

test('a wrong key is an error, and holds nothing', async () => {
  stripe.fault = { step: 'refund', when: 'before', how: '401' };
  await refund();
  expect([await status(), (await app.show(key)).RefundUnderWay]).toEqual(['not_done', undefined]);
});

test('Stripe refuses what was refunded elsewhere', async () => {
  await refundElsewhere(19_000);
  await refund();
  expect((await chat.lastReceipt()).text).toContain('refused it. Nothing was refunded.');
  expect(await app.show(key)).not.toHaveProperty('RefundUnderWay');
});

test.each([
  ['succeeded', 'done', '30.00 USD', '50.00 USD in credit'],
  ['failed', 'not_done', undefined, '80.00 USD in credit'],
  ['canceled', 'not_done', undefined, '80.00 USD in credit'],
])('a pending refund that has %s is woken, and ends as %s', async (now, ...expected) => {
  stripe.refundStatus = 'pending';
  await refund();
  await chat.pass(10 * MINUTE);
  expect([(await chat.lastReceipt()).text, await owed()]).toEqual([
    expect.stringContaining('is on its way'),
    '80.00 USD in credit',
  ]);
  await notify(Object.assign(stripe.refunds[0], { status: now }));
  expect([await status(), (await app.show(key)).Refunded, await owed()]).toEqual(expected);
});

test.each(['a webhook', 'a look'])(
  'a refund that the bank sends back gets a new receipt, after %s',
  async (by) => {
    await refund(200);
    await chat.pass(DAY / 2);
    stripe.refunds[0].status = 'failed';
    await (by === 'a look' ? chat.pass(DAY) : notify(stripe.refunds[0]));
    expect((await chat.lastReceipt()).text).toContain('could not be returned to the card');
    expect([(await app.show(key)).Refunded, await owed()]).toEqual([
      undefined,
      '80.00 USD in credit',
    ]);
    expect((await ask(199)).confirmation).toBeDefined();
  },
);

test.each([
  ['pending', 'succeeded', 1, 'Success', { Refunded: '30.00 USD' }],
  ['pending', 'pending', 61, 'Pending', { RefundUnderWay: '30.00 USD' }],
  ['pending', undefined, 59, 'Unknown', { RefundUnderWay: '30.00 USD' }],
  ['pending', undefined, 61, 'Error', {}],
  ['succeeded', 'failed', 5000, 'Error', {}],
])(
  'a refund stored as %s without steps, which Stripe has as %s after %d minutes, is %s',
  async (stored, atStripe, minutes, ending, shown) => {
    const context = { userId: 'demo', idempotencyKey: 'earlier' };
    const [id, [payment]] = [documentId(context), await payments.query({ limit: 1 })];
    const { billingId, card, gateway, reference } = payment.data;
    const amount = { minor: 3000, currency: 'USD' };
    const refund = {
      billingId,
      card,
      gateway,
      amount,
      paymentId: payment.id,
      paymentReference: reference,
      status: stored,
      createdAt: new Date(),
    };
    await commit([
      defineCollection({ name: 'refunds', formatVersion: 1, unindexed: ['reconcileAfter'] }).create(
        id,
        refund,
      ),
      payments.update(payment, { refunds: [{ id, minor: 3000, status: stored }] }),
    ]);
    if (atStripe)
      await refundElsewhere(3000, { refundId: id }).then(
        () => (stripe.refunds[0].status = atStripe),
      );
    wait(minutes);
    const { Refunded, RefundUnderWay } = await app.show(key);
    expect({ Refunded, RefundUnderWay }).toEqual(shown);
    expect((await follow(refundPayment, 'recover', context)).status).toBe(ending);
  },
);
