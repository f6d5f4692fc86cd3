import { fields } from 'surehand';
import * as z from 'zod';
import { authorizedBillingId } from './billing-id.js';
import type { PaymentMethod } from './gateways/gateway.js';
import { AMOUNT_LIMITS, CURRENCY } from './settings.js';

const CARD_FIELDS = ['creditCardNumber', 'expiryDate', 'cvv'] as const;

export const paymentParameters = z
  .object({
    amount: fields.money(CURRENCY, AMOUNT_LIMITS),
    billingId: authorizedBillingId,
    creditCardNumber: fields.cardNumber().optional(),
    expiryDate: fields.cardExpiry().optional(),
    cvv: fields.cvv().optional(),
    paymentMethodId: z
      .string()
      .regex(/^pm_\w{1,200}$/)
      .optional()
      .describe("From the gateway's own card form."),
  })
  .superRefine((args, context) => {
    // With a payment method every card field is one too many, and without it each is needed.
    const hasMethod = args.paymentMethodId !== undefined;
    const message = hasMethod
      ? 'leave it out when paymentMethodId is given'
      : 'it is needed unless paymentMethodId is given';
    for (const name of CARD_FIELDS) {
      if ((args[name] !== undefined) === hasMethod)
        context.addIssue({ code: 'custom', path: [name], message });
    }
  })
  .describe('Give either creditCardNumber, expiryDate and cvv, or paymentMethodId.');

export function toPaymentMethod(args: z.output<typeof paymentParameters>): PaymentMethod {
  const { creditCardNumber: card, expiryDate: expiry, cvv, paymentMethodId = '' } = args;
  return card && expiry && cvv ? { card, expiry, cvv } : { paymentMethodId };
}
