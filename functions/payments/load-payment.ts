import type { HandlerContext } from 'surehand';
import type { StoredDocument } from 'surehand/store';
import { charge } from './charge.js';
import { payments, type Payment } from './ledger.js';
import { followEarlierRefunds } from './refunds/earlier-refunds.js';

/** It gives one answer for "not yours" and "not there", so that payments cannot be probed. */
export async function loadPayment(
  id: string,
  context: HandlerContext,
): Promise<StoredDocument<Payment> | undefined> {
  const payment = await payments.get(id);
  return payment?.data.userId === context.userId ? refreshPayment(payment, context) : undefined;
}

/** The payment, once the gateway has been asked about what is still open. */
export async function refreshPayment(
  stored: StoredDocument<Payment>,
  context: HandlerContext,
): Promise<StoredDocument<Payment>> {
  const payment = await charge.reconcile(stored, context);
  return (
    ((await followEarlierRefunds(payment.data, context)) && (await payments.get(payment.id))) ||
    payment
  );
}
