import { defineSideEffect, type StoredDocument, type Write } from 'surehand/store';
import { findGateway } from './gateways/find-gateway.js';
import type { PaymentMethod } from './gateways/gateway.js';
import { isDecline } from './declines.js';
import {
  accounts,
  authorizations,
  payments,
  type Account,
  type Payment,
  type PaymentIntent,
} from './ledger.js';
import { LOCK, minutesFromNow } from './settings.js';

export const charge = defineSideEffect<PaymentIntent, PaymentMethod>({
  collection: payments,
  prepare: ({ id, data }, method) => findGateway(data.gateway).create(id, data.amount, method),
  perform: (reference, { id, data }) => findGateway(data.gateway).confirm(id, reference),
  lookUp: (reference, { data }) => findGateway(data.gateway).lookUp(reference),
  cancel: (reference, { data }) => findGateway(data.gateway).cancel(reference),
  onSettled: release,
});

/** Frees the account, and uses up or reopens the authorization. */
async function release({ data: payment }: StoredDocument<Payment>): Promise<Write[]> {
  const [account, authorization] = await Promise.all([
    accounts.get(payment.billingId),
    authorizations.get(payment.authorizationId),
  ]);
  const state = payment.status === 'succeeded' ? 'used' : 'open';
  return [
    account &&
      accounts.update(account, { pendingPaymentId: null, ...noteOutcome(account.data, payment) }),
    authorization && authorizations.update(authorization, { state }),
  ].filter((write) => write !== undefined);
}

function noteOutcome(account: Account, payment: Payment): Partial<Account> {
  if (payment.status === 'succeeded') {
    return {
      lastPayment: { minor: payment.amount.minor, paidAt: payment.createdAt },
      recentDeclines: [],
    };
  }
  if (!isDecline(payment.reason)) return {};
  const recent = account.recentDeclines.filter((time) => time > minutesFromNow(-LOCK.minutes));
  return recent.length + 1 >= LOCK.declines
    ? { recentDeclines: [], lockedUntil: minutesFromNow(LOCK.minutes) }
    : { recentDeclines: [...recent, new Date()] };
}
