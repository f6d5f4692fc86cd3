import { failure, formatMoney, type Failure, type Money } from 'surehand';
import { commit, ConflictError } from 'surehand/store';
import { accounts, addToBalance, payments, sumRefunds } from '../ledger.js';
import type { Payment, Refund, RefundShare } from '../ledger.js';
import { REFUND_WITHOUT_STAFF } from '../settings.js';

type Refundable = Payment & { reference: string; needsStaff: boolean };

export function checkRefund(payment: Payment | undefined, amount: Money): Refundable | Failure {
  if (!payment) return failure('not_found', 'That payment was not found. listPayments has them.');
  const { status, reference, amount: paid } = payment;
  if (status !== 'succeeded' || !reference || paid.currency !== amount.currency)
    return failure('not_refundable', `That payment of ${formatMoney(paid)} is "${status}".`);
  const taken = sumRefunds(payment);
  const left = formatMoney({ ...paid, minor: paid.minor - taken });
  if (taken + amount.minor > paid.minor)
    return failure('refund_too_large', `Only ${left} of that payment can still be refunded.`);
  return { ...payment, reference, needsStaff: taken + amount.minor > REFUND_WITHOUT_STAFF };
}

/** Sets a refund's share of its payment. What is paid back is owed again. It may be repeated. */
export async function bookRefund(
  id: string,
  { paymentId, billingId, amount }: Refund,
  status: RefundShare['status'] | 'failed',
  hasStaffApproval = false,
): Promise<Failure | void> {
  for (;;) {
    const [payment, account] = await Promise.all([
      payments.get(paymentId),
      accounts.get(billingId),
    ]);
    const own = payment?.data.refunds?.find((share) => share.id === id);
    if (!payment || (own && status === 'pending')) return;
    // `confirm` saw an earlier total, and another refund may have been reserved since.
    const checked = status === 'pending' ? checkRefund(payment.data, amount) : undefined;
    if (checked && 'error' in checked) return checked;
    if (checked?.needsStaff && !hasStaffApproval)
      return failure('needs_staff', 'Another refund came first. Ask again, and it goes to staff.');

    const refunds = (payment.data.refunds ?? []).filter((share) => share !== own);
    if (status !== 'failed') refunds.push({ id, minor: amount.minor, status });
    const owed = (+(status === 'succeeded') - +(own?.status === 'succeeded')) * amount.minor;
    const owing =
      account && owed ? [accounts.update(account, addToBalance(account.data, owed))] : [];
    try {
      return void (await commit([payments.update(payment, { refunds }), ...owing]));
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }
}
