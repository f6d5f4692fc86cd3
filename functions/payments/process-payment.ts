import { defineTool, failure, fields, formatMoney, success } from 'surehand';
import { commit } from 'surehand/store';
import * as z from 'zod';
import { payments } from './ledger.js';
import { chargeCard } from './sandbox-gateway.js';

export default defineTool({
  name: 'processPayment',
  description: 'Pays a bill: charges a card for the billing account that was authorized.',
  parameters: z.object({
    amount: fields.money('USD'),
    creditCardNumber: fields.cardNumber(),
    expiryDate: fields.cardExpiry(),
    cvv: fields.cvv(),
  }),
  after: ['processAuthorization'],
  cloud: { firestore: 'write' },
  async run({ amount, creditCardNumber }, { userId, prerequisites, idempotencyKey }) {
    const { billingId } = prerequisites.processAuthorization as { billingId: string };
    const { number, lastFour } = creditCardNumber;
    const { minor } = amount;
    if (!(await chargeCard(idempotencyKey, number, minor))) {
      return failure('card_declined', 'The card was declined. Ask for another.');
    }
    const payment = { userId, billingId, minor, currency: 'USD', lastFour, createdAt: new Date() };
    await commit([payments.set(idempotencyKey, payment)]);
    return success({ billingId, amount: formatMoney(amount), lastFour });
  },
});
