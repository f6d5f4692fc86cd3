import { defineTool, fields } from 'surehand';
import * as z from 'zod';
import { documentId } from './document-id.js';
import { findGateway } from './gateways/find-gateway.js';
import { loadPayment } from './load-payment.js';
import { bookRefund, checkRefund } from './refunds/book-refund.js';
import { recoverEarlierRefund } from './refunds/earlier-refunds.js';
import { reportRefund, summarizeRefund } from './refunds/report-refund.js';
import { AMOUNT_LIMITS, CURRENCY, REFUND_BUDGET, REFUND_WATCH_SECONDS } from './settings.js';

export default defineTool({
  name: 'refundPayment',
  description:
    'Refunds a payment, in whole or in part. Staff approve a larger refund after the user has.',
  parameters: z.object({
    paymentIdKey: fields.idKey('Payment', { from: 'listPayments' }),
    amount: fields.money(CURRENCY, { min: 1, max: AMOUNT_LIMITS.max }),
  }),
  budget: { amount: ({ amount }) => amount.minor, currency: CURRENCY, ...REFUND_BUDGET },
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_SECRET_KEY'] },
  // Only for refunds that were stored before this tool had steps.
  recover: recoverEarlierRefund,

  async confirm({ paymentIdKey: paymentId, amount }, context) {
    const payment = (await loadPayment(paymentId, context))?.data;
    const checked = checkRefund(payment, amount);
    if ('error' in checked) return checked;
    const { billingId, card, gateway, reference, needsStaff } = checked;
    const summary = summarizeRefund(checked, amount, context.locale);
    const plan = { paymentId, amount, billingId, card, gateway, reference };
    return { summary, plan, approvers: needsStaff ? ['staff'] : undefined };
  },

  async run(_args, context) {
    const { step, plan, ticket, approvals, locale } = context;
    const [id, gateway] = [documentId(context), findGateway(plan.gateway, context.log)];
    const report = reportRefund(plan, locale);
    const undo = { run: () => bookRefund(id, plan, 'failed'), idempotent: true };
    const reserve = { run: () => bookRefund(id, plan, 'pending', approvals.length > 1) };
    await step('reserve the amount', { ...reserve, idempotent: true, undo });
    await step('refund at the gateway', {
      run: (key) => gateway.refund(key, plan.reference, plan.amount, ticket).then(report),
      find: (key) => gateway.findRefund(key, plan.reference).then((one) => one && report(one)),
      idempotent: true,
      watchSeconds: REFUND_WATCH_SECONDS,
    });
    await step('book it', { run: () => bookRefund(id, plan, 'succeeded'), idempotent: true, undo });
    return report({ status: 'succeeded' });
  },
});
