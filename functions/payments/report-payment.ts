import {
  pending,
  success,
  toIdKey,
  unknownOutcome,
  type Outcome,
  type HandlerContext,
} from 'surehand';
import type { StoredDocument } from 'surehand/store';
import { explainFailure } from './declines.js';
import { describePayment } from './describe-payment.js';
import type { Payment } from './ledger.js';
import { chooseWording } from './wording/choose-wording.js';
import { english } from './wording/english.js';
import { writeReceipt } from './write-receipt.js';

/** A call's outcome, from its payment in the ledger. */
export function reportPayment(payment: StoredDocument<Payment>, context: HandlerContext): Outcome {
  const { status, card, gateway } = payment.data;
  const receipt = writeReceipt(payment.data, context.locale);
  if (card) context.erase('CVV');
  // A pending payment may have been paid, and is settled without the card.
  if (card && status !== 'failed') context.erase('CARD');
  if (status === 'succeeded') {
    const result = { IdKey: toIdKey('Payment', payment.id), ...describePayment(payment) };
    return success(result, { receipt, endsTurn: true });
  }
  const outcome = reportUnpaid(payment.data, receipt, context.locale);
  if (gateway === 'sandbox') outcome.instructions?.push(english.payment.sandbox);
  return outcome;
}

function reportUnpaid(payment: Payment, receipt: string, locale: string): Outcome {
  const { status, reason, card, amount, gateway, waitingUrl: url } = payment;
  if (status === 'failed') {
    return explainFailure(reason, {
      receipt,
      spendsMethod: payment.byPaymentMethod && !payment.customerId && gateway === 'stripe',
    });
  }
  if (!url) {
    const instructions = ['The payment is pending. listPayments shows how it ends.'];
    return unknownOutcome({ instructions, receipt });
  }
  const words = chooseWording(locale);
  const [label, task] = card
    ? [words.payment.bankLabel, 'confirm the payment with their bank']
    : [words.link.label({ amount: words.money(amount) }), 'pay'];
  return pending({
    instructions: [
      `The user is shown a link, which you cannot see. Ask them to open it and ${task}.`,
    ],
    receipt,
    display: { type: 'link', label, url },
  });
}
