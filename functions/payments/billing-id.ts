import * as z from 'zod';

export const billingId = z
  .string()
  .regex(/^B-\d{4,}$/)
  .meta({ description: 'It is printed on the bill.', examples: ['B-1001'] });

/** The agent gives a call the authorization whose arguments it includes. */
export const authorizedBillingId = billingId
  .optional()
  .describe('The authorized account. Give it when you have authorized several.');
