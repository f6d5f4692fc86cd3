import { once } from 'node:events';
import { inLane } from './lanes.js';
import type { App } from './load-app.js';
import { playScenario, type Run } from './play-scenario.js';
import type { Scenario } from './scenario.js';

/** Each has had its retries, so the runs that are left would only wait out the same outage. */
const MOST_FAULTS_IN_A_ROW = 5;

export interface Played {
  /** The runs that have ended. */
  runs: Map<Scenario, Run[]>;
  /** Why the others have not. */
  stopped?: string;
}

/** Plays each scenario `repeat` times. Whatever stops it, it gives the runs that have ended. */
export async function playAll(options: {
  scenarios: Scenario[];
  repeat: number;
  concurrency: number;
  personModel: string;
  loadApp: () => Promise<App>;
  signal: AbortSignal;
}): Promise<Played> {
  const { scenarios, repeat, concurrency, personModel, loadApp, signal } = options;
  const jobs = scenarios.flatMap((scenario) => Array<Scenario>(repeat).fill(scenario));
  const queue = jobs.entries();
  const ended: (Run | undefined)[] = [];
  let [count, faultsInARow] = [0, 0];
  let stopped: string | undefined;

  async function work(): Promise<void> {
    for (const [index, scenario] of queue) {
      if (stopped || signal.aborted) return;
      const run = await inLane(async () => playScenario(await loadApp(), scenario, personModel));
      ended[index] = run;
      console.error(`[${++count}/${jobs.length}] ${scenario.name}: ${nameOutcome(run)}`);
      faultsInARow = run.fault ? faultsInARow + 1 : 0;
      if (faultsInARow === MOST_FAULTS_IN_A_ROW)
        stopped ??= `${faultsInARow} runs in a row met a fault. ${run.fault}`;
    }
  }
  function stop(reason: unknown): void {
    stopped ??= reason instanceof Error ? reason.message : String(reason);
  }

  const lanes = jobs.slice(0, concurrency).map(() => work().catch(stop));
  // A stray error of a tool's would end the process, and all results with it.
  const crash = new Promise<void>((resolve) =>
    process.on('uncaughtException', (error) => resolve(stop(`Nothing caught this: ${error}`))),
  );
  await Promise.race([Promise.all(lanes), crash, signal.aborted || once(signal, 'abort')]);
  if (signal.aborted) stop('It was interrupted.');
  const runs = scenarios.map((scenario, index): [Scenario, Run[]] => [
    scenario,
    ended.slice(index * repeat, (index + 1) * repeat).filter((run) => run !== undefined),
  ]);
  return { runs: new Map(runs), stopped };
}

export function nameOutcome({ fault, failures }: Run): 'passed' | 'failed' | 'fault' {
  if (fault) return 'fault';
  return failures.length > 0 ? 'failed' : 'passed';
}
