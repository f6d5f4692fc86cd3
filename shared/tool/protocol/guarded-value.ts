import * as z from 'zod';

const scalar = z.union([z.string(), z.number()]);

/** A value that `from` guards. Only the agent has the conversation in which to look for it. */
export const guardedValueSchema = z.object({
  /** As `from` writes it. */
  path: z.string(),
  sources: z.array(z.string()),
  value: scalar,
  /** For an amount of money. */
  currency: z.string().optional(),
  /** For a date or a time, as it stood before its repair. */
  written: z.string().optional(),
});

export type Scalar = z.infer<typeof scalar>;
export type GuardedValue = z.infer<typeof guardedValueSchema>;
