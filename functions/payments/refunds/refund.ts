import { defineSideEffect, type StoredDocument, type Write } from 'surehand/store';
import { findGateway } from '../gateways/find-gateway.js';
import type { RefundStatus } from '../gateways/gateway.js';
import {
  accounts,
  addToBalance,
  payments,
  refunds,
  sumRefunds,
  type Refund,
  type RefundIntent,
} from '../ledger.js';
import { minutesFromNow, REFUND_MINUTES } from '../settings.js';

type Verdict =
  | Exclude<RefundStatus, { status: 'accepted' }>
  | { status: 'pending' }
  | { status: 'waiting'; until: Date };

/**
 * A request for a refund cannot be cancelled. So it is sent only in the refund's first minutes, and
 * the refund counts as failed only long after that. `REFUND_MINUTES` has both times.
 */
export const refund = defineSideEffect<RefundIntent>({
  collection: refunds,

  async prepare({ id, data }, _input, { log }) {
    try {
      const gateway = findGateway(data.gateway, log);
      return { reference: await gateway.findRefundable(data.paymentReference) };
    } catch (error) {
      log.warn('The payment of a refund could not be read', { id, error });
      return { status: 'failed', reason: 'unreachable' };
    }
  },

  async perform(reference, { id, data }, { log }) {
    const gateway = findGateway(data.gateway, log);
    const found = await gateway.findRefund(id, reference);
    if (found || isOlderThan(data, REFUND_MINUTES.send)) return toVerdict(found);
    return toVerdict(await gateway.refund(id, reference, data.amount, data.ticket));
  },

  lookUp: async (reference, { id, data }, { log }) =>
    toVerdict(await findGateway(data.gateway, log).findRefund(id, reference)),

  async cancel(reference, { id, data }, { log }) {
    if (data.waitingUntil || !isOlderThan(data, REFUND_MINUTES.giveUp))
      return { status: 'pending' };
    const found = await findGateway(data.gateway, log).findRefund(id, reference);
    return found ? toVerdict(found) : { status: 'failed', reason: 'abandoned' };
  },

  onSettled: noteOnPayment,
});

/** Marks the refund's share of its payment as paid back, or frees it. What is paid back is owed again. */
export async function noteOnPayment({ id, data }: StoredDocument<Refund>): Promise<Write[]> {
  const [payment, account] = await Promise.all([
    payments.get(data.paymentId),
    accounts.get(data.billingId),
  ]);
  if (!payment) return [];
  const shares = (payment.data.refunds ?? []).flatMap((share) => {
    if (share.id !== id) return [share];
    return data.status === 'failed' ? [] : [{ ...share, status: data.status }];
  });
  const paidBack =
    sumRefunds({ ...payment.data, refunds: shares }, 'succeeded') -
    sumRefunds(payment.data, 'succeeded');
  const writes = [payments.update(payment, { refunds: shares })];
  if (account?.data.balance !== undefined && paidBack !== 0)
    writes.push(accounts.update(account, addToBalance(account.data, paidBack)));
  return writes;
}

export function isOlderThan({ createdAt }: Refund, minutes: number): boolean {
  return createdAt <= minutesFromNow(-minutes);
}

/** `waiting` records that the gateway has the refund, after which it is never sent again. */
function toVerdict(found: RefundStatus | undefined): Verdict {
  if (found?.status !== 'accepted') return found ?? { status: 'pending' };
  return { status: 'waiting', until: minutesFromNow(REFUND_MINUTES.watch) };
}
