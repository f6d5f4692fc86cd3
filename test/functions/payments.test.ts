import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { commit } from 'surehand/store';
import { callTool, useTestStore } from 'surehand/testing';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import getPayment from '../../functions/payments/get-payment.js';
import { accounts, authorizations, payments } from '../../functions/payments/ledger.js';
import listPayments from '../../functions/payments/list-payments.js';
import processAuthorization from '../../functions/payments/process-authorization.js';
import processPayment from '../../functions/payments/process-payment.js';
import { sampleAccounts } from '../../functions/payments/sample-accounts.js';
import { testStores } from '../support/stores.js';
import { follow } from './links.js';
import { READ_KEY, SECRET_KEY, startStripeServer } from './stripe-server.js';

const VISA = '4242424242424242';
const DECLINED = '4000000000000002';
const TIMES_OUT = '4000000000005043';
const NOTICE = 'Sandbox payment: no money moved.';

const authorize = (billingId = 'B-1001', context = {}) =>
  callTool(processAuthorization, { billingId }, context);
const list = async () => (await callTool(listPayments, {})).result.items;
const sweep = () => processPayment.sweep?.({ log: { warn: vi.fn() } } as never);
const wait = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
const all = async (collection) => (await collection.query({ limit: 100 })).map(({ data }) => data);
const charged = async () =>
  (await all(sandboxCharges))
    .filter(({ outcome }) => outcome.status === 'succeeded')
    .map(({ amount }) => amount.minor);

let store;
let stripe;
let authorization;

/** Asks for a payment. `approve` sends it again with the summary that was shown. */
async function ask(card = VISA, amount: unknown = 49.99) {
  const args = card.startsWith('pm_')
    ? { amount, paymentMethodId: card }
    : { amount, creditCardNumber: '<CARD_1>', expiryDate: '12/40', cvv: '<CVV_1>' };
  const context = {
    idempotencyKey: randomUUID(),
    prerequisites: { processAuthorization: authorization },
    secrets: card.startsWith('pm_') ? {} : { '<CARD_1>': card, '<CVV_1>': '737' },
  };
  const asked = await callTool(processPayment, args, context);
  const approve = (more = {}, changes = {}) =>
    callTool(
      processPayment,
      { ...args, ...changes },
      { ...context, approvedSummary: asked.summary, ...more },
    );
  const recover = () =>
    follow(processPayment, 'recover', { userId: 'demo', idempotencyKey: context.idempotencyKey });
  return { ...asked, approve, recover };
}
const pay = async (card?) => (await ask(card)).approve();
const reauthorize = async () => void (authorization = (await authorize()).result);

describe.each(testStores)('payments on the $name store', ({ create }) => {
  beforeEach(async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    stripe = await startStripeServer();
    vi.stubEnv('STRIPE_BASE_URL', stripe.url);
    vi.stubEnv('STRIPE_SECRET_KEY', '').stubEnv('STRIPE_READ_KEY', '');
    useTestStore((store = create()));
    await commit(sampleAccounts());
    await reauthorize();
  });
  afterEach(() => {
    stripe.close();
    vi.useRealTimers().unstubAllEnvs().restoreAllMocks();
  });

  test("only the user's own active account is authorized", async () => {
    expect((await authorize('B-2002')).error.code).toBe('not_found');
    expect(await authorize('B-2002')).toEqual(await authorize('B-9999'));
    expect((await authorize('B-3003')).error.code).toBe('account_inactive');
    authorization = (await authorize('B-2002', { userId: 'other' })).result;
    expect((await pay()).error.code).toBe('prerequisite_missing');
  });

  test('charges what was shown, and only once it is approved', async () => {
    const { summary, approve } = await ask();
    expect(summary).toMatch(/49\.99 USD to Visa ending 4242 for account B-1001\? \(Sandbox/);
    expect((await approve({}, { amount: 500 })).status).toBe('NeedsConfirmation');
    expect(await all(payments)).toEqual([]);
    const { result, erase } = await approve();
    expect(result).toMatchObject({ Status: 'succeeded', Notice: NOTICE });
    expect(erase).toEqual(['CVV', 'CARD']);
    expect(await charged()).toEqual([4999]);
    const args = { paymentIdKey: result.IdKey };
    expect((await callTool(getPayment, args)).result).toEqual(result);
    expect((await callTool(getPayment, args, { userId: 'other' })).error.code).toBe('not_found');
    expect((await callTool(listPayments, {}, { userId: 'other' })).status).toBe('NoData');
  });

  test('an authorization is used once, and a like payment draws a warning', async () => {
    authorization = (await authorize('B-1001', { idempotencyKey: 'key' })).result;
    await pay();
    await authorize('B-1001', { idempotencyKey: 'key' });
    expect((await pay()).error.message).toContain('used the authorization');
    await reauthorize();
    expect((await ask()).summary).toContain('recently paid');
  });

  test('an authorization expires, even while the person decides', async () => {
    const { approve } = await ask();
    wait(15);
    expect((await approve()).error.message).toContain('expired');
  });

  test.each([0.49, 10_000.01, -5, 1.005])('refuses the amount %s', async (amount) =>
    expect((await ask(VISA, amount)).error.issues[0].path).toBe('amount'),
  );

  test.each([
    [0.5, 50],
    [10_000, 1_000_000],
  ])('takes the amount %s', async (amount, minor) => {
    await (await ask(VISA, amount)).approve();
    expect(await charged()).toEqual([minor]);
  });

  test.each([
    [DECLINED, 'was declined.'],
    ['4000000000009995', 'insufficient funds'],
    ['4000000000000069', 'expired'],
    ['4000000000000127', 'security code'],
    // No webhook's URL is set here, so there is no page to send the payer to.
    ['4000002760003184', 'authenticate'],
  ])('%s is declined, and another card then pays', async (card, why) => {
    expect(await pay(card)).toMatchObject({
      error: { code: 'card_declined', message: expect.stringContaining(why) },
      instructions: [expect.stringContaining('Ask for'), NOTICE],
      erase: ['CVV'],
    });
    expect((await pay()).status).toBe('Success');
    expect(await charged()).toEqual([4999]);
  });

  test.each([
    [VISA, 'Paid 49.99 USD with Visa ending 4242 for account B-1001.'],
    [
      '4000000000009995',
      'The payment of 49.99 USD with Visa ending 9995 for account B-1001 did not go through. The card was declined for insufficient funds. Nothing was charged.',
    ],
    [
      TIMES_OUT,
      'It is not known yet whether the payment of 49.99 USD with Visa ending 5043 for account B-1001 went through. Please ask about it before you pay again.',
    ],
  ])('paying with %s gives the person a receipt', async (card, receipt) => {
    const asked = await ask(card);
    expect(asked.receipt).toBeUndefined();
    expect((await asked.approve()).receipt).toBe(`${receipt} ${NOTICE}`);
  });

  test.each([
    [TIMES_OUT, /^Paid 49\.99 USD with Visa ending 5043/],
    [DECLINED, /did not go through\. The card was declined\./],
  ])('the receipt for %s is recovered without the card', async (card, receipt) => {
    const { approve, recover } = await ask(card);
    expect((await recover()).receipt).toBeUndefined();
    await approve();
    expect((await recover()).receipt).toMatch(receipt);
    expect((await approve({ repeated: true, secrets: {} })).receipt).toMatch(receipt);
  });

  test('three declines lock the account for half an hour', async () => {
    for (let count = 0; count < 3; count++)
      expect((await pay(DECLINED)).error.code).toBe('card_declined');
    wait(29);
    await reauthorize();
    expect((await pay()).error.code).toBe('payments_locked');
    wait(1);
    expect((await pay()).status).toBe('Success');
  });

  test.each([
    ['a read', list],
    ['the next charge', () => ask()],
    ['the sweep', sweep],
  ])('a timeout is pending until %s', async (_name, reconcile) => {
    expect(await pay(TIMES_OUT)).toMatchObject({
      status: 'Unknown',
      instructions: expect.arrayContaining([NOTICE]),
    });
    expect(await all(payments)).toMatchObject([{ status: 'pending' }]);
    expect(await all(authorizations)).toMatchObject([{ state: 'reserved' }]);
    await reconcile();
    expect(await all(payments)).toMatchObject([{ status: 'succeeded' }]);
    expect(await all(authorizations)).toMatchObject([{ state: 'used' }]);
    expect(await charged()).toEqual([4999]);
  });

  test('resends that race under one key charge once', async () => {
    const { approve } = await ask();
    const resend = () => approve({ repeated: true });
    await Promise.all([resend(), resend(), resend()]);
    expect((await resend()).status).toBe('Success');
    expect(await charged()).toEqual([4999]);
  });

  test('the resend of a declined payment is not tried on the card again', async () => {
    const { approve } = await ask(DECLINED);
    await approve();
    expect((await approve({ repeated: true })).error.code).toBe('card_declined');
    expect((await accounts.get('B-1001')).data.recentDeclines).toHaveLength(1);
  });

  test('a race under two keys charges once', async () => {
    const asked = [await ask(), await ask()];
    const answers = await Promise.all(asked.map(({ approve }) => approve()));
    expect(answers.map(({ status }) => status).sort()).toEqual(['Error', 'Success']);
    expect(await charged()).toEqual([4999]);
  });

  test('a repeat whose card is gone tells what the first attempt did', async () => {
    const { approve } = await ask(TIMES_OUT);
    const repeat = () => approve({ repeated: true, secrets: {} });
    expect((await repeat()).status).toBe('Unknown');
    await approve();
    expect((await repeat()).status).toBe('Success');
  });

  test('no write or answer holds a card', async () => {
    const writes = vi.spyOn(store, 'commit');
    const answers = [await pay(DECLINED), await pay(TIMES_OUT), await list()];
    expect(JSON.stringify(writes.mock.calls)).toContain('"lastFour":"5043"');
    expect(JSON.stringify([writes.mock.calls, answers])).not.toMatch(/400000000000|"737"/);
  });

  test('paymentMethodId stands in for the card, and not beside it', async () => {
    expect((await ask('pm_missing')).error.code).toBe('not_found');
    const both = await (await ask()).approve({}, { paymentMethodId: 'pm_card_visa' });
    expect(both.error.issues).toHaveLength(3);
    expect((await pay('pm_card_visa')).result.Card).toBe('Visa ending 4242');
  });

  describe('through Stripe', () => {
    beforeEach(() => void vi.stubEnv('STRIPE_SECRET_KEY', SECRET_KEY));

    test('a card number is refused, and a PaymentMethod pays', async () => {
      expect((await pay()).instructions[0]).toContain('paymentMethodId');
      const paid = await pay('pm_card_visa');
      expect(paid.status).toBe('Success');
      expect(JSON.stringify(paid)).not.toContain('Sandbox');
      expect(paid.receipt).toBe('Paid 49.99 USD with Visa ending 4242 for account B-1001.');
      expect(stripe.charges).toEqual([4999]);
    });

    test('a declined PaymentMethod is not asked for again', async () => {
      const method = stripe.enterCard('4000000000000127');
      expect((await pay(method)).instructions).toEqual([
        expect.stringContaining('pass the new one'),
      ]);
      expect((await pay(method)).error.message).toContain('used already');
    });

    test.each([undefined, 'cus_demo'])(
      "another customer's saved card is not found, when the account's customer is %s",
      async (customerId) => {
        if (customerId) await commit([accounts.update('B-1001', { customerId })]);
        const asked = await ask(stripe.enterCard(VISA, 'cus_other'));
        expect(asked.error).toEqual((await ask('pm_missing')).error);
        await asked.approve({
          approvedSummary: 'Charge 49.99 USD to Visa ending 4242 for account B-1001?',
        });
        expect(stripe.charges).toEqual([]);
      },
    );

    test("the account's own saved card pays again and again, as does a new one", async () => {
      await commit([accounts.update('B-1001', { customerId: 'cus_demo' })]);
      const saved = stripe.enterCard(VISA, 'cus_demo');
      for (const method of [saved, saved, stripe.enterCard(VISA)]) {
        await reauthorize();
        expect((await pay(method)).status).toBe('Success');
      }
    });

    test('a saved card that is declined is not called spent', async () => {
      await commit([accounts.update('B-1001', { customerId: 'cus_demo' })]);
      const { instructions } = await pay(stripe.enterCard(DECLINED, 'cus_demo'));
      expect(instructions).toEqual([expect.stringContaining('Ask for another card')]);
    });

    test('a key that Stripe refuses is an error', async () => {
      vi.stubEnv('STRIPE_SECRET_KEY', 'sk_test_wrong');
      expect((await ask('pm_card_visa')).error.code).toBe('payment_failed');
      expect((await pay()).error.code).toBe('payment_failed');
    });

    test.each([
      ['create', 'after', 'failed', []],
      ['confirm', 'before', 'failed', []],
      ['confirm', 'after', 'succeeded', [4999]],
    ])('a 500 at %s, %s it took effect, ends as %s', async (step, when, status, charges) => {
      stripe.fault = { step, when, how: '500' };
      expect((await pay('pm_card_visa')).status).toBe('Unknown');
      stripe.fault = undefined;
      expect(await sweep()).toMatchObject({ pending: 0, [status]: 1 });
      expect(stripe.charges).toEqual(charges);
    });

    test('an unknown payment blocks the account until a key can look it up', async () => {
      stripe.fault = { step: 'confirm', when: 'after', how: '500' };
      await pay('pm_card_visa');
      stripe.fault = { step: 'retrieve', when: 'before', how: '500' };
      await reauthorize();
      expect((await pay('pm_card_visa')).error.code).toBe('payment_pending');
      stripe.fault = undefined;
      vi.stubEnv('STRIPE_SECRET_KEY', '');
      expect(await list()).toMatchObject([{ Status: 'pending' }]);
      vi.stubEnv('STRIPE_READ_KEY', READ_KEY);
      expect(await list()).toMatchObject([{ Status: 'succeeded' }]);
    });
  });
});
