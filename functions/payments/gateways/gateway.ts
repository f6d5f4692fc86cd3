import type { CardExpiry, CardNumber, Log, Money } from 'surehand';
import type { FailureReason } from '../declines.js';

export type GatewayName = 'sandbox' | 'stripe';

export type GatewayLog = Pick<Log, 'warn'>;

export interface CardLabel {
  brand: string;
  lastFour: string;
}

export interface FoundCard {
  card: CardLabel;
  /** Whose it is, if it is saved. */
  customerId?: string;
}

/** A saved card can be charged only together with its customer. */
export type PaymentMethod =
  | { card: CardNumber; expiry: CardExpiry; cvv: string }
  | { paymentMethodId: string; customerId?: string };

export interface LinkRequest {
  amount: Money;
  /** What the page says is being paid. */
  description: string;
  expiresAt: Date;
  ticket?: string;
}

export interface NotCharged {
  status: 'failed';
  reason: FailureReason;
}

/** `waiting` means that the payer must pay, or authenticate, at `url`. */
export type ChargeStatus =
  | { status: 'pending' }
  | { status: 'waiting'; until: Date; url: string }
  | { status: 'succeeded' }
  | NotCharged;

export type Created = { reference: string } | NotCharged;

/** `accepted` means that the gateway has the refund, and has not finished it. */
export type RefundStatus =
  | { status: 'accepted' }
  | { status: 'succeeded' }
  | { status: 'failed'; reason: 'refused' | 'not_delivered' };

export interface RefundGateway {
  /** Acts at once. One `key` gives one refund, but only for 24 hours. */
  refund(key: string, reference: string, amount: Money, ticket?: string): Promise<RefundStatus>;
  /** The refund that was made with this `key`, however long ago. */
  findRefund(key: string, reference: string): Promise<RefundStatus | undefined>;
}

/**
 * Every method may be repeated, and throws when it cannot tell what happened. One `key` gives one
 * payment. Its `ticket` comes back in the gateway's webhooks.
 */
export interface Gateway extends RefundGateway {
  describe(paymentMethodId: string): Promise<FoundCard | undefined>;
  /** Creates an unconfirmed payment, which charges nothing. */
  create(key: string, amount: Money, method: PaymentMethod, ticket?: string): Promise<Created>;
  /** Creates a page to pay on. It needs no `confirm`, and only `lookUp` tells its address. */
  createLink(key: string, link: LinkRequest): Promise<Created>;
  confirm(key: string, reference: string): Promise<ChargeStatus>;
  lookUp(reference: string): Promise<ChargeStatus>;
  /** After this the payment can no longer be made. One that has ended stays as it is. */
  cancel(reference: string, reason?: FailureReason): Promise<ChargeStatus>;
}
