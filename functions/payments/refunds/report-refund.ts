import {
  failure,
  formatMoney,
  pending,
  success,
  toIdKey,
  type Money,
  type Outcome,
} from 'surehand';
import type { RefundStatus } from '../gateways/gateway.js';
import type { Payment, Refund } from '../ledger.js';
import { REFUND_WATCH_SECONDS as expiresInSeconds } from '../settings.js';
import { chooseWording } from '../wording/choose-wording.js';
import { english } from '../wording/english.js';

/** It says nothing of other refunds, since a changed summary would void an approval. */
export function summarizeRefund(payment: Payment, refunded: Money, locale: string): string {
  const { refund, card, money, sandboxSummary } = chooseWording(locale);
  const [amount, paid] = [money(refunded), money(payment.amount)];
  const how = payment.card ? refund.withCard({ card: card(payment.card) }) : refund.byLink;
  const day = payment.createdAt.toISOString().slice(0, 10);
  const question = refund.summary({ amount, paid, how, day, account: payment.billingId });
  return payment.gateway === 'sandbox' ? `${question} ${sandboxSummary}` : question;
}

/** The outcome and the receipt for what the gateway says. */
export function reportRefund(plan: Refund, locale: string): (found: RefundStatus) => Outcome {
  const { refund, refundFailures, card, money } = chooseWording(locale);
  const to = plan.card ? refund.toCard({ card: card(plan.card) }) : refund.toLinkCard;
  const values = { amount: money(plan.amount), to, account: plan.billingId };
  const Notice = plan.gateway === 'sandbox' ? english.refund.sandbox : undefined;
  const write = (...texts: string[]): { receipt: string } => ({
    receipt: [...texts, ...(Notice ? [refund.sandbox] : [])].join(' '),
  });
  const result = {
    PaymentIdKey: toIdKey('Payment', plan.paymentId),
    Refunded: formatMoney(plan.amount),
    Notice,
  };
  const done = { ...write(refund.refunded(values)), endsTurn: true };
  return (found) => {
    if (found.status === 'succeeded') return success(result, done);
    if (found.status === 'accepted')
      return pending({ ...write(refund.underWay(values)), expiresInSeconds });
    const told = write(refund.failed(values), refundFailures[found.reason], refund.nothingRefunded);
    return failure('refund_failed', english.refundFailures[found.reason], told);
  };
}
