import * as z from 'zod';
import type { Outcome } from '../../result/envelope.js';

// What the keeper of a journal and a tool say to each other. One request does one thing.

const part = z.enum(['run', 'undo']);
const orderSchema = z.object({ step: z.string(), part, verb: z.enum(['run', 'find', 'cancel']) });

/** Without an order, the handler only goes on to its next step, or to its end. */
export const assignmentSchema = z.strictObject({
  /** Those that are done, up to the order's. */
  done: z.array(z.object({ name: z.string(), result: z.unknown().optional() })),
  order: orderSchema.optional(),
  /** An earlier attempt may have taken effect, and the effect was idempotent when it began. */
  isRepeat: z.boolean().optional(),
  plan: z.unknown().optional(),
});

const effectShape = z.object({
  canFind: z.boolean(),
  isIdempotent: z.boolean(),
  settleMs: z.number(),
});

const shapeSchema = z.object({
  name: z.string(),
  run: effectShape,
  undo: effectShape.optional(),
  canCancel: z.boolean(),
  isRead: z.boolean().optional(),
  watchMs: z.number().optional(),
});

export const reportSchema = z.object({
  /** The handler has come to a step that has not begun. */
  next: shapeSchema.optional(),
  /** The response's envelope is the handler's own. */
  hasReturned: z.boolean().optional(),
  hasThrown: z.boolean().optional(),
  /** Why no further attempt could help. */
  problem: z.string().optional(),
  plan: z.unknown().optional(),
});

export type Order = z.infer<typeof orderSchema>;
export type Assignment = z.infer<typeof assignmentSchema>;
export type StepShape = z.infer<typeof shapeSchema>;
export type StepReport = z.infer<typeof reportSchema> & {
  /** What came of the order, if the handler got that far. `NoData` is nothing found, and `Unknown` nothing said. */
  finding?: Outcome;
};

export const MOST_STEPS = 50;
/** Of an action's step results together, and of its plan. */
export const MOST_JOURNAL_BYTES = 100_000;
