import type { CardExpiry, CardNumber, Money } from 'surehand';
import type { FailureReason } from '../declines.js';

export type GatewayName = 'sandbox' | 'stripe';

export interface CardLabel {
  brand: string;
  lastFour: string;
}

export type PaymentMethod =
  { card: CardNumber; expiry: CardExpiry; cvv: string } | { paymentMethodId: string };

export interface NotCharged {
  status: 'failed';
  reason: FailureReason;
}

export type ChargeStatus = { status: 'pending' } | { status: 'succeeded' } | NotCharged;

/** Every method may be repeated, and throws when it cannot tell what happened. */
export interface Gateway {
  describe(paymentMethodId: string): Promise<CardLabel | undefined>;
  /** Creates an unconfirmed payment, which charges nothing. One `key` gives one payment. */
  create(
    key: string,
    amount: Money,
    method: PaymentMethod,
  ): Promise<{ reference: string } | NotCharged>;
  confirm(key: string, reference: string): Promise<ChargeStatus>;
  lookUp(reference: string): Promise<ChargeStatus>;
  /** After this the payment can no longer be confirmed. One that has ended stays as it is. */
  cancel(reference: string): Promise<ChargeStatus>;
}
