import type { Money } from 'surehand';
import { defineCollection, type SideEffectState } from 'surehand/store';
import type { CardLabel, GatewayName } from './gateways/gateway.js';

export interface Account {
  userId: string;
  active: boolean;
  /** What is owed, in minor units. Below 0 it is a credit. Without one it is not known, and stays so. */
  balance?: number;
  /** The gateway's customer whose saved cards may pay this account. Without one, none may. */
  customerId?: string;
  /** An account has one payment under way at most. */
  pendingPaymentId: string | null;
  lastPayment: { minor: number; paidAt: Date } | null;
  recentDeclines: Date[];
  lockedUntil: Date | null;
  /** How many payments were finished on a page, outside any conversation. */
  paidOnPages?: number;
}

export interface Authorization {
  userId: string;
  billingId: string;
  state: 'open' | 'reserved' | 'used';
  expiresAt: Date;
  /** The account's count when this was given. */
  paidOnPages?: number;
}

export interface PaymentIntent {
  userId: string;
  billingId: string;
  authorizationId: string;
  amount: Money;
  /** A payment link has none. */
  card?: CardLabel;
  /** The card came as a paymentMethodId. */
  byPaymentMethod?: boolean;
  /** The card is saved, for this customer of the gateway. */
  customerId?: string;
  gateway: GatewayName;
  /** Of the call that began it. Kept, so that every attempt sends the gateway the same request. */
  ticket?: string;
  /** Those that have not failed. Kept here, so that one conditional write guards their total. */
  refunds?: RefundShare[];
}

export type Payment = PaymentIntent & SideEffectState;

export interface RefundShare {
  id: string;
  minor: number;
  status: 'pending' | 'succeeded';
}

export interface Refund extends Pick<PaymentIntent, 'billingId' | 'amount' | 'card' | 'gateway'> {
  paymentId: string;
}

/** By billing ID. */
export const accounts = defineCollection<Account>({ name: 'accounts', formatVersion: 1 });

export const authorizations = defineCollection<Authorization>({
  name: 'authorizations',
  formatVersion: 1,
  unindexed: ['expiresAt'],
  expiresBy: 'expiresAt',
});

/** They never expire. */
export const payments = defineCollection<Payment>({
  name: 'payments',
  formatVersion: 1,
  indexes: [{ equals: ['userId'], orderBy: 'createdAt', descending: true }],
  unindexed: ['reconcileAfter'],
});

/** In minor units. Without a `status`, refunds that are under way count too. */
export function sumRefunds(payment: Payment, status?: RefundShare['status']): number {
  return (payment.refunds ?? [])
    .filter((share) => !status || share.status === status)
    .reduce((sum, { minor }) => sum + minor, 0);
}

export function addToBalance({ balance, active }: Account, minor: number): Partial<Account> {
  // An update must name a field.
  return balance === undefined ? { active } : { balance: balance + minor };
}

export function newAccount(userId: string, balance = 0): Account {
  return {
    userId,
    active: true,
    balance,
    pendingPaymentId: null,
    lastPayment: null,
    recentDeclines: [],
    lockedUntil: null,
  };
}
