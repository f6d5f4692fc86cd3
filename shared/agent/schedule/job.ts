import * as z from 'zod';
import type { Log } from '../../http/log.js';
import type { Trace } from '../../http/trace.js';

const SLOT_MS = 500;
/** A task may come this much early by the agent's clock. */
export const EARLY_MS = 500;

/** A nudge to look at the store, which holds the truth. So one can be lost, repeated or early. */
export const jobSchema = z.object({
  /** `look` and `wake` name an action, `tend` an item of the inbox, `probe` a deploy's check, and the others a session. */
  kind: z.enum(['look', 'wake', 'tend', 'drain', 'deliver', 'summarize', 'probe']),
  id: z.string().regex(/^[0-9a-f]{32}$/),
});

export type Job = z.infer<typeof jobSchema>;

/** The request or the job that some work is done for. */
export interface Scope {
  log: Log;
  trace: Trace;
}

/** A time just after `waitMs` on which near requests agree, so that a flood of them is one job. */
export function nextSlot(waitMs = 0): number {
  return (Math.floor((Date.now() + waitMs) / SLOT_MS) + 1) * SLOT_MS;
}
