import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { runSeed } from '../run-seed.js';
import { bundle } from './bundle.js';

const ENVIRONMENT = { METADATA_SERVER_DETECTION: 'none', GOOGLE_CLOUD_PROJECT: 'demo-surehand' };

export type Run = Awaited<ReturnType<typeof runSeed>> & { seed: number };

export interface SimulateOptions {
  seeds: Iterable<number>;
  workers?: number;
  /** The name of a planted fault. */
  planted?: string;
  /** Otherwise only a run that failed has its trace. */
  keepTraces?: boolean;
  /** Gets each run as it ends. After it gives `'stop'`, no further seed is begun. */
  onRun(run: Run): unknown;
}

/** Plays the seeds in worker threads, each of which has the fake clock to itself. */
export async function simulate(options: SimulateOptions) {
  const { workers = availableParallelism(), planted, keepTraces, onRun } = options;
  const seeds = options.seeds[Symbol.iterator]();
  let stopped = false;

  async function work(file: string) {
    const worker = new Worker(file, {
      workerData: { keepTraces, planted },
      env: ENVIRONMENT,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 96, stackSizeMb: 1 },
    });
    try {
      for (let next = seeds.next(); !next.done && !stopped; next = seeds.next()) {
        worker.postMessage(next.value);
        const [run] = await once(worker, 'message').catch((cause) => {
          stopped = true;
          throw new Error(`Seed ${next.value} ended its thread: ${cause.stack}`, { cause });
        });
        if (onRun(run) === 'stop') stopped = true;
      }
    } finally {
      await worker.terminate();
    }
  }

  const folder = await mkdtemp(join(tmpdir(), 'surehand-simulation-'));
  try {
    const file = join(folder, 'worker.mjs');
    await writeFile(file, await bundle({ wrapsAdvance: planted !== undefined }));
    await Promise.all(Array.from({ length: workers }, () => work(file)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function range(first: number, count: number) {
  return Array.from({ length: count }, (_, index) => first + index);
}
