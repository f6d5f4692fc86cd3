import { defineSideEffect, type StoredDocument, type Write } from 'surehand/store';
import { findGateway } from './gateways/find-gateway.js';
import type { PaymentMethod } from './gateways/gateway.js';
import { isDecline, type FailureReason } from './declines.js';
import {
  accounts,
  addToBalance,
  authorizations,
  payments,
  type Account,
  type Payment,
  type PaymentIntent,
} from './ledger.js';
import { LINK_MINUTES, LOCK, minutesFromNow } from './settings.js';

/** A payment by the card that it is run with, or else by a link. */
export const charge = defineSideEffect<PaymentIntent, PaymentMethod | undefined>({
  collection: payments,

  prepare({ id, data }, method, { log }) {
    const { amount, billingId, createdAt, customerId, ticket } = data;
    const gateway = findGateway(data.gateway, log);
    if (method) return gateway.create(id, amount, { ...method, customerId }, ticket);
    const expiresAt = new Date(createdAt.getTime() + LINK_MINUTES * 60_000);
    return gateway.createLink(id, {
      amount,
      description: `Account ${billingId}`,
      expiresAt,
      ticket,
    });
  },

  perform(reference, { id, data }, { log }) {
    const gateway = findGateway(data.gateway, log);
    return data.card ? gateway.confirm(id, reference) : gateway.lookUp(reference);
  },

  async lookUp(reference, { data }, { log }) {
    const gateway = findGateway(data.gateway, log);
    const found = await gateway.lookUp(reference);
    if (found.status !== 'failed' || !data.waitingUrl || !isDecline(found.reason)) return found;
    // A challenge's address holds what it takes to try again, so a failed one is closed for good.
    const closed = await gateway.cancel(reference);
    return closed.status === 'failed' ? found : closed;
  },

  cancel: (reference, { data }, { log }) =>
    findGateway(data.gateway, log).cancel(reference, data.cancelReason as FailureReason),
  onSettled: release,
});

/** Frees the account, notes the outcome on it, and uses up or reopens the authorization. */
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
      ...addToBalance(account, -payment.amount.minor),
      lastPayment: { minor: payment.amount.minor, paidAt: payment.createdAt },
      recentDeclines: [],
      ...(payment.waitingUrl && { paidOnPages: (account.paidOnPages ?? 0) + 1 }),
    };
  }
  if (!isDecline(payment.reason)) return {};
  const recent = account.recentDeclines.filter((time) => time > minutesFromNow(-LOCK.minutes));
  return recent.length + 1 >= LOCK.declines
    ? { recentDeclines: [], lockedUntil: minutesFromNow(LOCK.minutes) }
    : { recentDeclines: [...recent, new Date()] };
}
