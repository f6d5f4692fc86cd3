import { backOff } from '../storage/backoff.js';
import type { Fault } from './classify-fault.js';

// A quota that names no delay is waited out over the turn's time. An outage is better reported.
const MOST_ATTEMPTS: Record<string, number> = { retry: 4, wait: 12 };
const BACKOFF = { firstMs: 250, longestMs: 16_000 };

export interface NextAttempt {
  model: string;
  delayMs: number;
}

/** After a fault, the model that can be asked soonest is next. One that cannot recover drops out. */
export class ModelRota {
  readonly #models: Map<string, { faults: number; readyAt: number }>;

  constructor(models: string[]) {
    this.#models = new Map(models.map((model) => [model, { faults: 0, readyAt: 0 }]));
  }

  next(failed: string, { remedy, waitMs = 0, silent }: Fault): NextAttempt | undefined {
    const faults = (this.#models.get(failed)?.faults ?? 0) + 1;
    const pauseMs = Math.max(waitMs, backOff(faults, BACKOFF) * (1 + Math.random() / 2));
    if (faults >= (MOST_ATTEMPTS[remedy ?? ''] ?? 0)) this.#models.delete(failed);
    else this.#models.set(failed, { faults, readyAt: Date.now() + (silent ? 0 : pauseMs) });
    const [first] = [...this.#models].sort(([, one], [, other]) => one.readyAt - other.readyAt);
    return first && { model: first[0], delayMs: Math.max(0, first[1].readyAt - Date.now()) };
  }
}
