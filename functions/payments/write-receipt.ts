import { describeFailure } from './declines.js';
import type { CardLabel } from './gateways/gateway.js';
import type { Payment } from './ledger.js';
import { chooseWording, type LocalWording } from './wording/choose-wording.js';

/** What the person is told of a payment. It comes from the ledger, whatever the model says. */
export function writeReceipt(payment: Payment, locale: string): string {
  const words = chooseWording(locale);
  const outcome = payment.card
    ? describeCharge(payment, payment.card, words)
    : describeLink(payment, words);
  return payment.gateway === 'sandbox' ? `${outcome} ${words.payment.sandbox}` : outcome;
}

function describeCharge(payment: Payment, card: CardLabel, words: LocalWording): string {
  const { status, reason, amount, billingId, waitingUrl } = payment;
  const values = { amount: words.money(amount), card: words.card(card), account: billingId };
  switch (status) {
    case 'succeeded':
      return words.payment.paid(values);
    case 'failed':
      return `${words.payment.failed(values)} ${describeFailure(reason, words)}`;
    case 'pending':
      return waitingUrl ? words.payment.challenged(values) : words.payment.unknown(values);
  }
}

function describeLink(payment: Payment, words: LocalWording): string {
  const { status, reason, amount, billingId, waitingUrl } = payment;
  const values = { amount: words.money(amount), account: billingId };
  switch (status) {
    case 'succeeded':
      return words.link.paid(values);
    case 'failed':
      if (reason === 'expired' || reason === 'replaced' || reason === 'cancelled')
        return words.link[reason](values);
      return `${words.link.failed(values)} ${describeFailure(reason, words)}`;
    case 'pending':
      return waitingUrl ? words.link.ready(values) : words.link.notReady(values);
  }
}
