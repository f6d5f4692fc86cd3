import * as z from 'zod';
import { rolesSchema } from '../../result/envelope-schema.js';

/** What a call counts against a budget, with that budget's limits. */
const chargeSchema = z.object({
  name: z.string(),
  amount: z.number().nonnegative(),
  most: z.number().nonnegative(),
  hours: z.number().positive(),
  currency: z.string().optional(),
  logOnly: z.boolean().optional(),
});

/** What a plan found, beside its summary. The call runs only while this still holds. */
export const termsSchema = z.object({
  /** Digests of what `confirm` gave. */
  version: z.string().optional(),
  plan: z.string().optional(),
  charge: chargeSchema.optional(),
  /** A digest of what `lock` gave. */
  lock: z.string().optional(),
  /** Staff with one of these roles must approve after the user has. */
  approvers: rolesSchema.optional(),
  /** How long the last of those who must approve has to do so. */
  expiresInSeconds: z.number().positive().optional(),
});

export type Charge = z.infer<typeof chargeSchema>;
export type Terms = z.infer<typeof termsSchema>;
