import type Stripe from 'stripe';
import { isDecline } from '../declines.js';
import type { ChargeStatus, Gateway, NotCharged, PaymentMethod } from './gateway.js';

const BRANDS: Record<string, string> = {
  visa: 'Visa',
  mastercard: 'Mastercard',
  amex: 'American Express',
  discover: 'Discover',
  diners: 'Diners Club',
  jcb: 'JCB',
  unionpay: 'UnionPay',
};

/** Stripe's PaymentIntents. `baseUrl` is for tests. */
export function createStripeGateway(apiKey: string, baseUrl?: string): Gateway {
  let client: Promise<Stripe> | undefined;
  const connect = (): Promise<Stripe> => (client ??= createClient(apiKey, baseUrl));

  async function lookUp(reference: string): Promise<ChargeStatus> {
    return readStatus(await (await connect()).paymentIntents.retrieve(reference));
  }

  /** Stripe refuses to confirm or cancel a payment that has ended, which can then be looked up. */
  async function advance(
    reference: string,
    request: Promise<Stripe.PaymentIntent>,
  ): Promise<ChargeStatus> {
    try {
      return readStatus(await request);
    } catch (error) {
      const fault = error as Stripe.errors.StripeError;
      if (fault.type === 'StripeCardError') return readDecline(fault);
      if (fault.code === 'payment_intent_unexpected_state') return lookUp(reference);
      throw error;
    }
  }

  return {
    lookUp,

    async describe(paymentMethodId) {
      try {
        const { card } = await (await connect()).paymentMethods.retrieve(paymentMethodId);
        return card && { brand: BRANDS[card.brand] ?? 'Card', lastFour: card.last4 };
      } catch (error) {
        if ((error as Stripe.errors.StripeError).code === 'resource_missing') return undefined;
        throw error;
      }
    },

    async create(key, { minor, currency }, method) {
      const stripe = await connect();
      try {
        const intent = await stripe.paymentIntents.create(
          {
            amount: toStripeAmount(minor, currency),
            currency: currency.toLowerCase(),
            payment_method: await toPaymentMethodId(stripe, key, method),
            allowed_payment_method_types: ['card'],
            metadata: { paymentId: key },
          },
          { idempotencyKey: `${key}-create` },
        );
        return { reference: intent.id };
      } catch (error) {
        return readRefusal(error as Stripe.errors.StripeError);
      }
    },

    async confirm(key, reference) {
      const { paymentIntents } = await connect();
      const options = { idempotencyKey: `${key}-confirm` };
      return advance(
        reference,
        paymentIntents.confirm(reference, { error_on_requires_action: true }, options),
      );
    },

    cancel: async (reference) =>
      advance(reference, (await connect()).paymentIntents.cancel(reference)),
  };
}

async function createClient(apiKey: string, baseUrl = 'https://api.stripe.com'): Promise<Stripe> {
  const { default: Client } = await import('stripe');
  const { hostname: host, port, protocol } = new URL(baseUrl);
  const address = {
    host,
    port: port || undefined,
    protocol: protocol === 'http:' ? 'http' : 'https',
  } as const;
  // The default of 80 s would outlast the tool's deadline.
  return new Client(apiKey, { ...address, timeout: 8000, maxNetworkRetries: 1, telemetry: false });
}

/** Where Stripe's unit differs from ISO 4217's. Nothing is rounded: Stripe refuses a fraction. */
function toStripeAmount(minor: number, currency: string): number {
  if (currency === 'MGA') return minor / 100;
  return currency === 'ISK' || currency === 'UGX' ? minor * 100 : minor;
}

async function toPaymentMethodId(
  stripe: Stripe,
  key: string,
  method: PaymentMethod,
): Promise<string> {
  if ('paymentMethodId' in method) return method.paymentMethodId;
  const { card, expiry, cvv } = method;
  const details = { number: card.number, exp_month: expiry.month, exp_year: expiry.year, cvc: cvv };
  return (
    await stripe.paymentMethods.create(
      { type: 'card', card: details },
      { idempotencyKey: `${key}-method` },
    )
  ).id;
}

function readStatus({ status, last_payment_error: fault }: Stripe.PaymentIntent): ChargeStatus {
  if (status === 'succeeded') return { status: 'succeeded' };
  if (status === 'canceled') return { status: 'failed', reason: 'abandoned' };
  return status === 'requires_payment_method' && fault ? readDecline(fault) : { status: 'pending' };
}

/** A reason that is not listed, such as a lost card, is one that the payer must not be told. */
function readDecline(fault: { code?: string; decline_code?: string }): NotCharged {
  return {
    status: 'failed',
    reason: [fault.decline_code, fault.code].find(isDecline) ?? 'generic_decline',
  };
}

function readRefusal(fault: Stripe.errors.StripeError): NotCharged {
  if (/card numbers directly|raw card data/i.test(fault.message))
    return { status: 'failed', reason: 'card_number_refused' };
  if (fault.type === 'StripeCardError') return readDecline(fault);
  // Anything else leaves it unknown, and is logged: a 409 is another attempt at the same payment.
  if (fault.type !== 'StripeInvalidRequestError') throw fault;
  return { status: 'failed', reason: 'gateway_refused' };
}
