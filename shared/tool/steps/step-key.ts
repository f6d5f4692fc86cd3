import { createHash } from 'node:crypto';

/** A step has two effects: itself, and its undo. */
export type StepPart = 'run' | 'undo';

/** The same for every attempt at one effect, and another for any other. */
export function stepKey(idempotencyKey: string, name: string, part: StepPart): string {
  const parts = JSON.stringify([idempotencyKey, name, part]);
  return createHash('sha256').update(parts).digest('hex').slice(0, 32);
}
