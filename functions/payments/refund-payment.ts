import { defineTool, fields, type Money } from 'surehand';
import * as z from 'zod';
import { charge } from './charge.js';
import { documentId } from './document-id.js';
import { payments, refunds, type Payment } from './ledger.js';
import { makeRefund } from './refunds/make-refund.js';
import { planRefund } from './refunds/plan-refund.js';
import { reconcileRefunds } from './refunds/reconcile-refunds.js';
import { refund } from './refunds/refund.js';
import { reportRefund } from './refunds/report-refund.js';
import { AMOUNT_LIMITS, CURRENCY, REFUND_BUDGET } from './settings.js';
import { chooseWording } from './wording/choose-wording.js';

export default defineTool({
  name: 'refundPayment',
  description:
    'Refunds a payment, in whole or in part. Staff approve a larger refund after the user has.',
  parameters: z.object({
    paymentIdKey: fields.idKey('Payment', { from: 'listPayments' }),
    amount: fields.money(CURRENCY, { min: 1, max: AMOUNT_LIMITS.max }),
  }),
  budget: { amount: ({ amount }) => amount.minor, currency: CURRENCY, ...REFUND_BUDGET },
  idempotent: true,
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_SECRET_KEY'] },

  async confirm({ paymentIdKey, amount }, context) {
    let payment = await payments.get(paymentIdKey);
    if (payment?.data.userId === context.userId)
      payment = await reconcileRefunds(await charge.reconcile(payment, context), context);
    const plan = planRefund(payment, amount, context.userId);
    if ('error' in plan) return plan;
    const summary = summarize(amount, plan.payment.data, context.locale);
    return { summary, approvers: plan.needsStaff ? ['staff'] : undefined };
  },

  run: ({ paymentIdKey, amount }, context) => makeRefund(paymentIdKey, amount, context),

  async recover(context) {
    const begun = await refunds.get(documentId(context));
    return begun && reportRefund(await refund.reconcile(begun, context), context.locale);
  },

  sweep: (context) => refund.sweep(context),
});

/** It says nothing of other refunds, since a changed summary would void an approval. */
function summarize(amount: Money, payment: Payment, locale: string): string {
  const words = chooseWording(locale);
  const { amount: paid, card, billingId, createdAt, gateway } = payment;
  const question = words.refund.summary({
    amount: words.money(amount),
    paid: words.money(paid),
    how: card ? words.refund.withCard({ card: words.card(card) }) : words.refund.byLink,
    account: billingId,
    day: createdAt.toISOString().slice(0, 10),
  });
  return gateway === 'sandbox' ? `${question} ${words.sandboxSummary}` : question;
}
