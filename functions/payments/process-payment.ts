import { defineTool, failure, success } from 'surehand';
import { commit } from 'surehand/store';
import * as z from 'zod';
import { payments } from './ledger.js';
import { chargeCard } from './sandbox-gateway.js';

export default defineTool({
  name: 'processPayment',
  description: 'Pays a bill: charges a card for the billing account that was authorized.',
  parameters: z.object({
    amount: z
      .string()
      .regex(/^\d+(\.\d\d)?$/)
      .meta({ examples: ['49.99'], format: 'money' }),
    creditCardNumber: z
      .string()
      .regex(/^\d[\d ]{11,21}\d$/)
      .meta({ examples: ['4242 4242 4242 4242'] }),
    expiryDate: z
      .string()
      .regex(/^\d\d\/\d\d$/)
      .meta({ examples: ['12/30'], format: 'card-expiry' }),
    cvv: z
      .string()
      .regex(/^\d{3,4}$/)
      .meta({ examples: ['123'] }),
  }),
  after: ['processAuthorization'],
  cloud: { firestore: 'write' },
  async run({ amount, creditCardNumber }, { userId, prerequisites, idempotencyKey }) {
    const { billingId } = prerequisites.processAuthorization as { billingId: string };
    const number = creditCardNumber.replaceAll(' ', '');
    const minor = Math.round(Number(amount) * 100);
    if (!(await chargeCard(idempotencyKey, number, minor))) {
      return failure('card_declined', 'The card was declined. Ask for another.');
    }
    const lastFour = number.slice(-4);
    const payment = { userId, billingId, minor, currency: 'USD', lastFour, createdAt: new Date() };
    await commit([payments.set(idempotencyKey, payment)]);
    return success({ billingId, amount, lastFour });
  },
});
