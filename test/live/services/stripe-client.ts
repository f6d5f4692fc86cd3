import { expect } from 'vitest';
import { connectToStripe } from '../../../functions/payments/gateways/stripe-client.js';
import { createStripeGateway } from '../../../functions/payments/gateways/stripe-gateway.js';
import { LINK_MINUTES, minutesFromNow } from '../../../functions/payments/settings.js';

export const VISA = { paymentMethodId: 'pm_card_visa' };
export const LONGEST_TICKET = 't'.repeat(500);
export const SUCCEEDED = { status: 'succeeded' };

export const dollars = (whole) => ({ minor: whole * 100, currency: 'USD' });
// Only a payer's browser would go there.
export const serveWebhook = () =>
  (process.env.SUREHAND_WEBHOOK_URL_STRIPE = 'https://example.com/paid');

export async function openStripe({ id, defer }) {
  const { STRIPE_SECRET_KEY, STRIPE_BASE_URL } = process.env;
  let lastFault;
  const log = { warn: (_message, fault) => (lastFault = fault) };
  const gateway = createStripeGateway(STRIPE_SECRET_KEY, STRIPE_BASE_URL, log);
  const client = await connectToStripe(STRIPE_SECRET_KEY, STRIPE_BASE_URL);
  await client.refunds.list({ limit: 1 });
  let count = 0;
  const newKey = () => `${id}-${++count}`;

  /** Gives the reference with its key, or why Stripe refused. */
  async function track(create) {
    const key = newKey();
    const { reference, ...refusal } = await create(key);
    if (!reference) return { refusal };
    defer(`the payment ${reference}`, async () => {
      const { status } = await gateway.cancel(reference);
      if (status !== 'succeeded' && status !== 'failed') throw new Error(`It is still ${status}.`);
    });
    return { key, reference };
  }
  async function mustTrack(create) {
    const payment = await track(create);
    if (payment.refusal) throw new Error(`Stripe refused it: ${JSON.stringify(lastFault)}`);
    return payment;
  }
  const start = (method = VISA) =>
    mustTrack((key) => gateway.create(key, dollars(10), method, LONGEST_TICKET));

  return {
    gateway,
    client,
    newKey,
    start,
    startLink() {
      serveWebhook();
      const expiresAt = minutesFromNow(LINK_MINUTES);
      const link = { amount: dollars(10), description: id, expiresAt, ticket: LONGEST_TICKET };
      return mustTrack((key) => gateway.createLink(key, link));
    },
    /** How a payment ends, whichever of its two requests ends it. */
    async pay(method, amount = dollars(10)) {
      const { key, reference, refusal } = await track((key) => gateway.create(key, amount, method));
      return refusal ?? gateway.confirm(key, reference);
    },
    async startPaid() {
      const { key, reference } = await start();
      expect(await gateway.confirm(key, reference)).toEqual(SUCCEEDED);
      return reference;
    },
    enterCard: async () =>
      (await client.paymentMethods.create({ type: 'card', card: { token: 'tok_visa' } })).id,
    async saveCard(payment_method) {
      const customer = await client.customers.create({ description: id, payment_method });
      defer(`the customer ${customer.id}`, () => client.customers.del(customer.id));
      return customer.id;
    },
  };
}
