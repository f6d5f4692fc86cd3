import { failure, type Failure, type Money, type Outcome, type HandlerContext } from 'surehand';
import { ConflictError } from 'surehand/store';
import { documentId } from '../document-id.js';
import { payments, refunds } from '../ledger.js';
import { planRefund, type RefundPlan } from './plan-refund.js';
import { refund } from './refund.js';
import { reportRefund } from './report-refund.js';

const MOST_CONFLICTS = 8;

/** Begins this call's refund, or goes on with it. */
export async function makeRefund(
  paymentId: string,
  amount: Money,
  context: HandlerContext,
): Promise<Outcome> {
  const id = documentId(context);
  for (let tries = 0; tries < MOST_CONFLICTS; tries++) {
    const plan = planRefund(await payments.get(paymentId), amount, context.userId);
    // It is read after the plan, whose refusal may be due to another attempt at this very refund.
    const begun = await refunds.get(id);
    if (begun) {
      return reportRefund(
        await refund.run({ id, intent: begun.data, input: undefined }, context),
        context.locale,
      );
    }
    if ('error' in plan) return plan;
    // `confirm` saw an earlier total, and another refund may have been reserved since.
    if (plan.needsStaff && !context.approvals.some(({ by }) => by !== context.userId))
      return needsStaffNow();
    try {
      return await reserveAndSend(id, plan, amount, context);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }
  const message = 'Other refunds of that payment are being made, so this one was not.';
  return failure('payment_busy', message, { instructions: ['Offer to try again in a minute.'] });
}

/** The reservation holds only if the payment is still as the plan saw it. */
async function reserveAndSend(
  id: string,
  { payment, paymentReference }: RefundPlan,
  amount: Money,
  context: HandlerContext,
): Promise<Outcome> {
  const { userId, billingId, card, gateway, refunds: shares = [] } = payment.data;
  const intent = {
    userId,
    billingId,
    card,
    gateway,
    paymentId: payment.id,
    paymentReference,
    amount,
    ticket: context.ticket || undefined,
  };
  const share = { id, minor: amount.minor, status: 'pending' as const };
  const writes = [payments.update(payment, { refunds: [...shares, share] })];
  return reportRefund(
    await refund.run({ id, intent, input: undefined, writes }, context),
    context.locale,
  );
}

function needsStaffNow(): Failure {
  const message =
    'Another refund of that payment came first, so this one now needs the approval of staff. It was not made.';
  return failure('needs_staff', message, {
    instructions: ['If the user still wants it, call refundPayment again. It will go to staff.'],
  });
}
