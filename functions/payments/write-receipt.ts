import { formatMoney } from 'surehand';
import { describeFailure } from './declines.js';
import { describeCard, SANDBOX_NOTICE } from './describe-payment.js';
import type { Payment } from './ledger.js';

/** What the person is told of a payment. It comes from the ledger, whatever the model says. */
export function writeReceipt(payment: Payment): string {
  const outcome = describeOutcome(payment);
  return payment.gateway === 'sandbox' ? `${outcome} ${SANDBOX_NOTICE}` : outcome;
}

function describeOutcome({ status, reason, amount, card, billingId }: Payment): string {
  const what = `${formatMoney(amount)} with ${describeCard(card)} for account ${billingId}`;
  switch (status) {
    case 'succeeded':
      return `Paid ${what}.`;
    case 'failed':
      return `The payment of ${what} did not go through. ${describeFailure(reason)}`;
    case 'pending':
      return `It is not known yet whether the payment of ${what} went through. Please ask about it before you pay again.`;
  }
}
