import type Stripe from 'stripe';
import { isDecline } from '../declines.js';
import { findPageUrl } from './find-page-url.js';
import type { ChargeStatus, Gateway, GatewayLog, PaymentMethod } from './gateway.js';
import {
  readDecline,
  readIntent,
  readRefusal,
  readSession,
  type StripeFault,
} from './stripe-answers.js';
import { connectToStripe } from './stripe-client.js';
import { createStripeRefunds } from './stripe-refunds.js';
import { isSession, toMetadata, toStripeAmount } from './stripe-requests.js';

const BRANDS: Record<string, string> = {
  visa: 'Visa',
  mastercard: 'Mastercard',
  amex: 'American Express',
  discover: 'Discover',
  diners: 'Diners Club',
  jcb: 'JCB',
  unionpay: 'UnionPay',
};

/** Stripe's PaymentIntents for cards, and its Checkout Sessions for links. `baseUrl` is for tests. */
export function createStripeGateway(apiKey: string, baseUrl?: string, log?: GatewayLog): Gateway {
  async function send<Answer>(request: (stripe: Stripe) => Promise<Answer>): Promise<Answer> {
    try {
      return await request(await connectToStripe(apiKey, baseUrl));
    } catch (error) {
      // The message is left out, since it can quote what was sent.
      const { type, code, decline_code, param, statusCode, requestId } = error as StripeFault;
      const fault = { type, code, declineCode: decline_code, param, statusCode, requestId };
      log?.warn('A request to Stripe failed', fault);
      throw error;
    }
  }

  function lookUp(reference: string): Promise<ChargeStatus> {
    return isSession(reference)
      ? send((stripe) => stripe.checkout.sessions.retrieve(reference)).then(readSession)
      : send((stripe) => stripe.paymentIntents.retrieve(reference)).then(readIntent);
  }

  async function cancel(reference: string): Promise<ChargeStatus> {
    try {
      return isSession(reference)
        ? readSession(await send((stripe) => stripe.checkout.sessions.expire(reference)))
        : readIntent(await send((stripe) => stripe.paymentIntents.cancel(reference)));
    } catch (error) {
      // Stripe refuses to cancel what has ended, which can then be looked up.
      if ((error as StripeFault).statusCode !== 400) throw error;
      const found = await lookUp(reference);
      // A declined payment can be tried again until it is cancelled.
      return found.status === 'failed' && isDecline(found.reason) ? { status: 'pending' } : found;
    }
  }

  return {
    ...createStripeRefunds(send),
    lookUp,
    cancel,

    async describe(paymentMethodId) {
      try {
        const { card, customer } = await send((stripe) =>
          stripe.paymentMethods.retrieve(paymentMethodId),
        );
        if (!card) return undefined;
        return {
          card: { brand: BRANDS[card.brand] ?? 'Card', lastFour: card.last4 },
          customerId: typeof customer === 'string' ? customer : customer?.id,
        };
      } catch (error) {
        if ((error as StripeFault).code === 'resource_missing') return undefined;
        throw error;
      }
    },

    create: (key, amount, method, ticket) =>
      send(async (stripe) =>
        stripe.paymentIntents.create(
          {
            amount: toStripeAmount(amount),
            currency: amount.currency.toLowerCase(),
            ...(await toPayer(stripe, key, method)),
            allowed_payment_method_types: ['card'],
            metadata: toMetadata({ paymentId: key }, ticket),
          },
          { idempotencyKey: `${key}-create` },
        ),
      ).then(({ id }) => ({ reference: id }), readRefusal),

    createLink(key, { amount, description, expiresAt, ticket }) {
      const price = {
        currency: amount.currency.toLowerCase(),
        unit_amount: toStripeAmount(amount),
        product_data: { name: description },
      };
      return send((stripe) =>
        stripe.checkout.sessions.create(
          {
            mode: 'payment',
            // Some accounts have it on, and Stripe would then be the seller and add tax.
            managed_payments: { enabled: false },
            line_items: [{ quantity: 1, price_data: price }],
            allowed_payment_method_types: ['card'],
            success_url: findPageUrl('stripe'),
            expires_at: Math.floor(expiresAt.getTime() / 1000),
            client_reference_id: key,
            metadata: toMetadata({ paymentId: key }, ticket),
            payment_intent_data: { metadata: toMetadata({ paymentId: key }) },
          },
          { idempotencyKey: `${key}-link` },
        ),
      ).then(({ id }) => ({ reference: id }), readRefusal);
    },

    async confirm(key, reference) {
      const returnUrl = findPageUrl('stripe');
      const challenge = returnUrl ? { return_url: returnUrl } : { error_on_requires_action: true };
      const options = { idempotencyKey: `${key}-confirm` };
      try {
        return readIntent(
          await send((stripe) => stripe.paymentIntents.confirm(reference, challenge, options)),
        );
      } catch (error) {
        const fault = error as StripeFault;
        if (fault.type === 'StripeCardError') return readDecline(fault);
        if (fault.code === 'payment_intent_unexpected_state') return lookUp(reference);
        // Another attempt may have got through, so a refusal counts only once the payment is cancelled.
        const refusal = readRefusal(fault);
        const outcome = await cancel(reference);
        return outcome.status === 'failed' ? refusal : outcome;
      }
    },
  };
}

async function toPayer(
  stripe: Stripe,
  key: string,
  method: PaymentMethod,
): Promise<{ payment_method: string; customer?: string }> {
  if ('paymentMethodId' in method) {
    return { payment_method: method.paymentMethodId, customer: method.customerId };
  }
  const { card, expiry, cvv } = method;
  const details = { number: card.number, exp_month: expiry.month, exp_year: expiry.year, cvc: cvv };
  const { id } = await stripe.paymentMethods.create(
    { type: 'card', card: details },
    { idempotencyKey: `${key}-method` },
  );
  return { payment_method: id };
}
