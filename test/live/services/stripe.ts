import { expect } from 'vitest';
import { createStripeGateway } from '../../../functions/payments/gateways/stripe-gateway.js';
import { LINK_MINUTES } from '../../../functions/payments/settings.js';
import { SECRET_KEY, startStripeServer } from '../../functions/stripe-server.js';
import { requireVariables, type Service } from '../service.js';
import {
  dollars,
  LONGEST_TICKET,
  openStripe,
  serveWebhook,
  SUCCEEDED,
  VISA,
} from './stripe-client.js';

const CHALLENGED = { paymentMethodId: 'pm_card_authenticationRequired' };
const DECLINES = {
  pm_card_visa_chargeDeclined: 'generic_decline',
  pm_card_visa_chargeDeclinedInsufficientFunds: 'insufficient_funds',
  pm_card_visa_chargeDeclinedLostCard: 'generic_decline',
  pm_card_chargeDeclinedExpiredCard: 'expired_card',
  pm_card_chargeDeclinedIncorrectCvc: 'incorrect_cvc',
};

const failed = (reason) => ({ status: 'failed', reason });

export const stripe: Service<Awaited<ReturnType<typeof openStripe>>> = {
  name: 'stripe',
  title: 'Stripe',
  redirects: ['STRIPE_BASE_URL'],
  plan(environment, id) {
    requireVariables(environment, 'STRIPE_SECRET_KEY');
    const key = environment.STRIPE_SECRET_KEY;
    if (!/^[sr]k_test_\w+$/.test(key)) {
      const what = /k_live_/i.test(key) ? 'a live key, which moves real money' : 'no test key';
      throw new Error(
        `STRIPE_SECRET_KEY is ${what}. Give one that starts with sk_test_ or rk_test_.`,
      );
    }
    return `In test mode, it will create about 20 payments and links marked ${id}, with a few refunds and cards, and a customer. It cancels what is open and deletes the customer. Stripe lets nobody delete the rest, and sends its events to the account's test webhooks.`;
  },
  async standIn(defer) {
    const server = await startStripeServer();
    defer('a loopback server', server.close);
    return {
      met: 'a fake',
      environment: { STRIPE_SECRET_KEY: SECRET_KEY, STRIPE_BASE_URL: server.url },
    };
  },
  open: openStripe,
  assumptions: {
    async 'A payment charges nothing until it is confirmed.'({ gateway, start }) {
      const { key, reference } = await start();
      expect(await gateway.lookUp(reference)).toEqual({ status: 'pending' });
      expect(await gateway.confirm(key, reference)).toEqual(SUCCEEDED);
      expect(await gateway.lookUp(reference)).toEqual(SUCCEEDED);
    },

    async 'One key gives one payment, and is refused with another amount.'({ gateway, start }) {
      const { key, reference } = await start();
      expect(await gateway.create(key, dollars(10), VISA, LONGEST_TICKET)).toEqual({ reference });
      const other = gateway.create(key, dollars(11), VISA, LONGEST_TICKET);
      expect(await other.catch(({ type }) => type)).toBe('StripeIdempotencyError');
    },

    async 'Confirming again, under the same key or another, finds the payment made.'({
      gateway,
      start,
      newKey,
    }) {
      const { key, reference } = await start();
      for (const each of [key, key, newKey()])
        expect(await gateway.confirm(each, reference)).toEqual(SUCCEEDED);
    },

    async 'A declined card gives its reason, at once and when it is looked up.'({
      gateway,
      start,
    }) {
      for (const [paymentMethodId, reason] of Object.entries(DECLINES)) {
        const { key, reference } = await start({ paymentMethodId });
        const outcomes = [await gateway.confirm(key, reference), await gateway.lookUp(reference)];
        expect([paymentMethodId, ...outcomes]).toEqual([
          paymentMethodId,
          failed(reason),
          failed(reason),
        ]);
      }
    },

    async "With a page to return to, a bank's challenge is a link, and can be cancelled."({
      gateway,
      start,
    }) {
      serveWebhook();
      const { key, reference } = await start(CHALLENGED);
      expect(await gateway.confirm(key, reference)).toMatchObject({ status: 'waiting' });
      expect(await gateway.cancel(reference)).toEqual(failed('abandoned'));
    },

    async "With no page to return to, a bank's challenge is a decline."({ pay }) {
      delete process.env.SUREHAND_WEBHOOK_URL_STRIPE;
      expect(await pay(CHALLENGED)).toEqual(failed('authentication_required'));
    },

    async 'A cancelled payment can never be confirmed.'({ gateway, start }) {
      const { key, reference } = await start();
      expect(await gateway.cancel(reference)).toEqual(failed('abandoned'));
      expect(await gateway.confirm(key, reference)).toEqual(failed('abandoned'));
    },

    async 'Cancelling a payment that was made is refused, and leaves it made.'({
      gateway,
      startPaid,
    }) {
      expect(await gateway.cancel(await startPaid())).toEqual(SUCCEEDED);
    },

    async 'An amount that is too small is refused for certain.'({ pay }) {
      expect(await pay(VISA, { minor: 1, currency: 'USD' })).toEqual(failed('gateway_refused'));
    },

    async 'A wrong key is refused for certain.'({ newKey }) {
      const stranger = createStripeGateway('sk_test_wrong', process.env.STRIPE_BASE_URL);
      expect(await stranger.create(newKey(), dollars(10), VISA)).toEqual(failed('gateway_refused'));
    },

    async 'A card tells its brand and last digits, and an unknown id is reported missing.'({
      gateway,
      enterCard,
    }) {
      const card = { brand: 'Visa', lastFour: '4242' };
      expect(await gateway.describe(await enterCard())).toEqual({ card });
      expect(await gateway.describe('pm_missing')).toBeUndefined();
    },

    async 'A card that is not saved works once, and Stripe says that it is spent.'({
      pay,
      enterCard,
    }) {
      const card = { paymentMethodId: await enterCard() };
      expect([await pay(card), await pay(card)]).toEqual([
        SUCCEEDED,
        failed('payment_method_spent'),
      ]);
    },

    async 'A saved card names its customer, and works again and again, but only with them.'({
      gateway,
      pay,
      enterCard,
      saveCard,
    }) {
      const paymentMethodId = await enterCard();
      const customerId = await saveCard(paymentMethodId);
      expect(await gateway.describe(paymentMethodId)).toMatchObject({ customerId });
      const saved = { paymentMethodId, customerId };
      expect([await pay(saved), await pay(saved)]).toEqual([SUCCEEDED, SUCCEEDED]);
      expect(await pay({ paymentMethodId })).toEqual(failed('gateway_refused'));
    },

    async 'A link has an address for as long as was asked, and can be ended early, even twice.'({
      gateway,
      startLink,
    }) {
      const { reference } = await startLink();
      const link = await gateway.lookUp(reference);
      expect(link).toMatchObject({ status: 'waiting' });
      expect(Math.round((link.until - Date.now()) / 60_000)).toBe(LINK_MINUTES);
      expect(await gateway.cancel(reference)).toEqual(failed('expired'));
      expect(await gateway.cancel(reference)).toEqual(failed('expired'));
    },

    async 'A payment, a link and a refund each keep a ticket of 500 characters for the webhook.'({
      gateway,
      client,
      newKey,
      startPaid,
      startLink,
    }) {
      const [payment, link] = [await startPaid(), await startLink()];
      await gateway.refund(newKey(), payment, dollars(1), LONGEST_TICKET);
      const objects = [
        await client.paymentIntents.retrieve(payment),
        await client.checkout.sessions.retrieve(link.reference),
        ...(await client.refunds.list({ payment_intent: payment })).data,
      ];
      expect(objects.map(({ metadata }) => metadata.ticket)).toEqual(Array(3).fill(LONGEST_TICKET));
    },

    async 'One key gives one refund, which can be found by that key at once.'({
      gateway,
      client,
      newKey,
      startPaid,
    }) {
      const [key, payment] = [newKey(), await startPaid()];
      expect(await gateway.findRefund(key, payment)).toBeUndefined();
      expect(await gateway.refund(key, payment, dollars(4))).toEqual(SUCCEEDED);
      expect(await gateway.refund(key, payment, dollars(4))).toEqual(SUCCEEDED);
      expect(await gateway.findRefund(key, payment)).toEqual(SUCCEEDED);
      expect((await client.refunds.list({ payment_intent: payment })).data).toHaveLength(1);
    },

    async 'Refunds can add up to the payment, and to no more.'({ gateway, newKey, startPaid }) {
      const payment = await startPaid();
      const outcomes = [];
      for (const whole of [6, 5, 4, 1])
        outcomes.push(await gateway.refund(newKey(), payment, dollars(whole)));
      expect(outcomes).toEqual([SUCCEEDED, failed('refused'), SUCCEEDED, failed('refused')]);
    },
  },
};
