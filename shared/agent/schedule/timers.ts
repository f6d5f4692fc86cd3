import { rootLog } from '../../http/log.js';
import { backOff } from '../storage/backoff.js';
import type { Job } from './job.js';

const SWEEP_EVERY_MS = 180_000;
const RETRY = { firstMs: 1000, longestMs: 60_000, mostAttempts: 60 };

/** For an agent in a server that keeps running. No timer keeps its process alive. */
export class Timers {
  readonly #run: (job: Job) => Promise<void>;
  readonly #sweep: () => Promise<unknown>;
  readonly #coming = new Map<string, Set<number>>();
  #isSweeping = false;

  constructor(run: (job: Job) => Promise<void>, sweep: () => Promise<unknown>) {
    this.#run = run;
    this.#sweep = sweep;
  }

  has({ kind, id }: Job): boolean {
    return this.#coming.has(`${kind} ${id}`);
  }

  set(job: Job, at = Date.now(), attempt = 1): void {
    this.keepSweeping();
    const key = `${job.kind} ${job.id}`;
    const times = this.#coming.get(key) ?? new Set<number>();
    if (times.has(at)) return;
    this.#coming.set(key, times.add(at));
    const fire = (): void => {
      times.delete(at);
      if (times.size === 0) this.#coming.delete(key);
      this.#run(job).catch((error: unknown) => {
        if (attempt >= RETRY.mostAttempts) {
          return rootLog.error('A job is left to the next sweep', { job, error });
        }
        rootLog.warn('A job failed, and is tried again', { job, error });
        this.set(job, Date.now() + backOff(attempt, RETRY), attempt + 1);
      });
    };
    setTimeout(fire, Math.max(0, at - Date.now())).unref();
  }

  runOnce(job: Job): void {
    setImmediate(
      () =>
        void this.#run(job).catch((error: unknown) => rootLog.warn('A job failed', { job, error })),
    );
  }

  /** Another instance may die at any time, and its timers with it. */
  keepSweeping(): void {
    if (this.#isSweeping) return;
    this.#isSweeping = true;
    setInterval(() => {
      this.#sweep().catch((error: unknown) => rootLog.warn('A sweep failed', { error }));
    }, SWEEP_EVERY_MS).unref();
  }
}
