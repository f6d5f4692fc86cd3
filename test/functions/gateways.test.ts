import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { useTestStore } from 'surehand/testing';
import { sandboxGateway } from '../../functions/payments/gateways/sandbox-gateway.js';
import { createStripeGateway } from '../../functions/payments/gateways/stripe-gateway.js';
import { SECRET_KEY, startStripeServer, TEST_METHODS } from './stripe-server.js';

const amount = { minor: 4999, currency: 'USD' };
const visa = { paymentMethodId: 'pm_card_visa' };
const succeeded = { status: 'succeeded' };
const failed = (reason) => ({ status: 'failed', reason });
const card = (number) => ({
  card: { number, brand: 'Visa', lastFour: number.slice(-4) },
  expiry: { month: 12, year: 2040 },
  cvv: '737',
});

let stripe;
let gateway;
beforeEach(async () => {
  useTestStore();
  stripe = await startStripeServer();
  gateway = createStripeGateway(SECRET_KEY, stripe.url);
});
afterEach(() => stripe.close());

describe.each(['sandbox', 'stripe'])('the %s gateway', (name) => {
  beforeEach(() => {
    stripe.rawCards = true;
    if (name === 'sandbox') gateway = sandboxGateway;
  });

  test.each([
    ['pm_card_visa', succeeded],
    ['pm_card_visa_chargeDeclined', failed('generic_decline')],
    ['pm_card_visa_chargeDeclinedInsufficientFunds', failed('insufficient_funds')],
    ['pm_card_visa_chargeDeclinedLostCard', failed('generic_decline')],
    ['pm_card_chargeDeclinedExpiredCard', failed('expired_card')],
    ['pm_card_chargeDeclinedIncorrectCvc', failed('incorrect_cvc')],
    ['pm_card_authenticationRequired', failed('authentication_required')],
  ])('%s has one outcome, by id or by number', async (paymentMethodId, outcome) => {
    const [number] = TEST_METHODS[paymentMethodId];
    expect(await gateway.describe(paymentMethodId)).toEqual({
      card: { brand: 'Visa', lastFour: number.slice(-4) },
    });
    for (const [key, method] of Object.entries({ id: { paymentMethodId }, raw: card(number) })) {
      const { reference } = await gateway.create(key, amount, method);
      expect(await gateway.create(key, amount, method)).toEqual({ reference });
      expect(await gateway.lookUp(reference)).toEqual({ status: 'pending' });
      expect(await gateway.confirm(key, reference)).toEqual(outcome);
      expect(await gateway.confirm(key, reference)).toEqual(outcome);
      expect(await gateway.lookUp(reference)).toEqual(outcome);
    }
  });

  test('charges any other card, and cannot cancel it then', async () => {
    const { reference } = await gateway.create('key', amount, card('5555555555554444'));
    expect(await gateway.confirm('key', reference)).toEqual(succeeded);
    expect(await gateway.cancel(reference)).toEqual(succeeded);
  });

  test('never charges a cancelled payment', async () => {
    const { reference } = await gateway.create('key', amount, visa);
    expect(await gateway.cancel(reference)).toEqual(failed('abandoned'));
    expect(await gateway.cancel(reference)).toEqual(failed('abandoned'));
    expect(await gateway.confirm('key', reference)).toEqual(failed('abandoned'));
  });

  test('does not guess at what it does not know', async () => {
    expect(await gateway.describe('pm_missing')).toBeUndefined();
    await expect(gateway.lookUp('pi_missing')).rejects.toThrow('pi_missing');
  });
});

describe('Stripe', () => {
  test('refuses card numbers by default, and an amount that is too small', async () => {
    expect(await gateway.create('a', amount, card('4242424242424242'))).toEqual(
      failed('card_number_refused'),
    );
    expect(await gateway.create('b', { ...amount, minor: 1 }, visa)).toEqual(
      failed('gateway_refused'),
    );
  });

  test('spends a PaymentMethod in one attempt, unless it is saved', async () => {
    const once = { paymentMethodId: stripe.enterCard('4242424242424242') };
    const first = await gateway.create('a', amount, once);
    const second = await gateway.create('b', amount, once);
    expect(await gateway.confirm('a', first.reference)).toEqual(succeeded);
    expect(await gateway.confirm('b', second.reference)).toEqual(failed('payment_method_spent'));
    expect(stripe.objects.get(second.reference).status).toBe('canceled');
    expect(await gateway.create('c', amount, once)).toEqual(failed('payment_method_spent'));

    const saved = {
      paymentMethodId: stripe.enterCard('4242424242424242', 'cus_1'),
      customerId: 'cus_1',
    };
    expect(await gateway.create('f', amount, { ...saved, customerId: undefined })).toEqual(
      failed('gateway_refused'),
    );
    for (const key of ['d', 'e']) {
      const { reference } = await gateway.create(key, amount, saved);
      expect(await gateway.confirm(key, reference)).toEqual(succeeded);
    }
  });

  test.each(['401', '403', '429'])('takes a %s for a refusal, and logs it', async (how) => {
    const log = { warn: vi.fn() };
    stripe.fault = { step: 'create', when: 'before', how };
    expect(
      await createStripeGateway(SECRET_KEY, stripe.url, log).create('a', amount, visa),
    ).toEqual(failed('gateway_refused'));
    expect(log.warn.mock.calls).toMatchObject([
      [expect.any(String), { code: 'broken', requestId: 'req_loopback', statusCode: Number(how) }],
    ]);
  });

  test('logs which field was refused', async () => {
    const log = { warn: vi.fn() };
    await createStripeGateway(SECRET_KEY, stripe.url, log).create(
      'a',
      { ...amount, minor: 1 },
      visa,
    );
    expect(log.warn.mock.calls[0][1]).toMatchObject({ code: 'amount_too_small', param: 'amount' });
  });

  test('throws when a key comes back with another amount', async () => {
    await gateway.create('key', amount, visa);
    await expect(gateway.create('key', { ...amount, minor: 100 }, visa)).rejects.toMatchObject({
      type: 'StripeIdempotencyError',
    });
  });

  test.each([
    ['500', 'before', 'pending'],
    ['500', 'after', 'succeeded'],
    ['drop', 'before', 'pending'],
    ['drop', 'after', 'succeeded'],
  ])('charges once through a %s %s charging', async (how, when, status) => {
    const { reference } = await gateway.create('key', amount, visa);
    stripe.fault = { step: 'confirm', when, how };
    await expect(gateway.confirm('key', reference)).rejects.toThrow();
    stripe.fault = undefined;
    expect(await gateway.lookUp(reference)).toEqual({ status });
    expect(await gateway.confirm('key', reference)).toEqual(succeeded);
    expect(stripe.charges).toEqual([4999]);
  });
});
