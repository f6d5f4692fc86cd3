import type { HandlerContext } from 'surehand';
import { commit, type StoredDocument } from 'surehand/store';
import { findGateway } from '../gateways/find-gateway.js';
import { payments, refunds, type Payment, type Refund } from '../ledger.js';
import { REFUND_MINUTES } from '../settings.js';
import { isOlderThan, noteOnPayment, refund } from './refund.js';

/** The payment, once the gateway has been asked about those of its refunds that can still change. */
export async function reconcileRefunds(
  payment: StoredDocument<Payment>,
  context: HandlerContext,
): Promise<StoredDocument<Payment>> {
  const ids = payment.data.refunds?.map(({ id }) => id) ?? [];
  if (ids.length === 0) return payment;
  const found = (await refunds.getMany(ids)).filter((each) => each !== undefined);
  await Promise.all(
    found.map((each) =>
      each.data.status === 'pending' ? refund.reconcile(each, context) : recheck(each, context),
    ),
  );
  return (await payments.get(payment.id)) ?? payment;
}

/** A bank can send a refund back after the gateway has called it a success. */
async function recheck(stored: StoredDocument<Refund>, { log }: HandlerContext): Promise<void> {
  const { id, data } = stored;
  if (data.status !== 'succeeded' || !data.reference || isOlderThan(data, REFUND_MINUTES.watch))
    return;
  try {
    const found = await findGateway(data.gateway, log).findRefund(id, data.reference);
    if (found?.status !== 'failed') return;
    const freed = await noteOnPayment({ ...stored, data: { ...data, ...found } });
    await commit([refunds.update(stored, found), ...freed]);
    log.warn('A refund failed after it had succeeded', { id });
  } catch (error) {
    log.warn('A refund could not be checked again', { id, error });
  }
}
