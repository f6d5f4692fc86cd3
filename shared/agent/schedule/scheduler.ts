import type { Log } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import { isDeployed, requireSetting } from '../../http/settings.js';
import { createTask } from './cloud-tasks.js';
import type { Job } from './job.js';
import type { Timers } from './timers.js';

// Neither a timer nor a task can be set a month ahead. A job that comes early sets the next.
const LONGEST_SLEEP_MS = 7 * 86_400_000;

/** Runs jobs later: by Cloud Tasks if there is a queue, and else by timers. */
export class Scheduler {
  readonly #timers: Timers | undefined;

  constructor(timers?: Timers) {
    this.#timers = timers;
  }

  /** `none` is a deployed agent with no queue, whose CPU stops between requests. */
  get kind(): 'queue' | 'timers' | 'none' {
    // The settings may be loaded after the agent is defined.
    if (process.env.SUREHAND_QUEUE) return 'queue';
    return this.#timers && !isDeployed() ? 'timers' : 'none';
  }

  /** Without `at` it runs at once. The same job for the same time runs only once. */
  async schedule(job: Job, at?: number): Promise<void> {
    const latest = (Math.floor(Date.now() / LONGEST_SLEEP_MS) + 2) * LONGEST_SLEEP_MS;
    const time = at && Math.min(at, latest);
    if (this.kind === 'queue') await createTask(requireSetting('SUREHAND_QUEUE'), job, time);
    if (this.kind === 'timers') this.#timers?.set(job, time);
  }

  /** For work that is already stored, so that the sweep makes up for a failure. */
  async nudge(log: Log, job: Job, at?: number): Promise<void> {
    await this.schedule(job, at).catch((error: unknown) => {
      log.error('A task was not created, and is left to the sweep', { job, error });
    });
  }

  /** For work that any later turn begins again. With no queue, it goes on whenever there is CPU. */
  async begin(log: Log, job: Job): Promise<void> {
    if (this.kind === 'queue') return this.nudge(log, job);
    this.#timers?.runOnce(job);
  }

  /** Timers die with their process. This sets one unless one for the job is coming. */
  revive(job: Job): void {
    if (this.kind === 'timers' && !this.#timers?.has(job)) this.#timers?.set(job);
  }

  require(): void {
    if (this.kind === 'none') throw queueNotConfigured();
  }
}

export function queueNotConfigured(): HttpProblem {
  const detail = 'This needs a task queue. Give the agent cloud: { queue: true }, and deploy it.';
  return new HttpProblem(501, 'queue_not_configured', detail);
}
