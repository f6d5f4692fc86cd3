import type Stripe from 'stripe';
import type { RefundGateway, RefundStatus } from './gateway.js';
import type { StripeFault } from './stripe-answers.js';
import { isSession, toMetadata, toStripeAmount } from './stripe-requests.js';

type Send = <Answer>(request: (stripe: Stripe) => Promise<Answer>) => Promise<Answer>;

const REFUSED = { status: 'failed', reason: 'refused' } as const;

/** Stripe's Refunds. Each carries its key in `metadata`, which outlasts an idempotency key. */
export function createStripeRefunds(send: Send): RefundGateway {
  async function findIntent(reference: string): Promise<string> {
    if (!isSession(reference)) return reference;
    const { payment_intent: intent } = await send((stripe) =>
      stripe.checkout.sessions.retrieve(reference),
    );
    if (!intent) throw new Error(`The Checkout Session ${reference} has no PaymentIntent.`);
    return typeof intent === 'string' ? intent : intent.id;
  }

  async function findRefund(key: string, reference: string): Promise<RefundStatus | undefined> {
    const query = { payment_intent: await findIntent(reference), limit: 100 };
    return send(async (stripe) => {
      for await (const refund of stripe.refunds.list(query)) {
        if (refund.metadata?.refundId === key) return readRefund(refund);
      }
      return undefined;
    });
  }

  return {
    findRefund,

    async refund(key, reference, amount, ticket) {
      try {
        const request = {
          payment_intent: await findIntent(reference),
          amount: toStripeAmount(amount),
          reason: 'requested_by_customer',
          metadata: toMetadata({ refundId: key }, ticket),
        };
        const options = { idempotencyKey: `${key}-refund` };
        return readRefund(await send((stripe) => stripe.refunds.create(request, options)));
      } catch (error) {
        const { type, statusCode } = error as StripeFault;
        if (statusCode === 401 || statusCode === 403) return REFUSED;
        // A 409 or a 429 is about one request, and another attempt may still get through.
        const isRefused =
          type === 'StripeCardError' ||
          (type === 'StripeInvalidRequestError' && statusCode !== 409);
        if (!isRefused) throw error;
        // Stripe's client may have sent it twice.
        return (await findRefund(key, reference)) ?? REFUSED;
      }
    },
  };
}

function readRefund({ status }: Stripe.Refund): RefundStatus {
  if (status === 'succeeded') return { status };
  const hasFailed = status === 'failed' || status === 'canceled';
  return hasFailed ? { status: 'failed', reason: 'not_delivered' } : { status: 'accepted' };
}
