// The bundle's entry. It plays each seed that it is sent, and answers with the result.
import { parentPort, workerData } from 'node:worker_threads';
import { PLANTED_FAULTS } from '../planted/faults.js';
import { runSeed } from '../run-seed.js';

// An injected error's stack tells nothing, and the engine's own needs only its top.
Error.stackTraceLimit = 3;

const planted = PLANTED_FAULTS.find(({ name }) => name === workerData.planted);
globalThis.plantedAdvance = planted?.advance;

parentPort!.on('message', async (seed: number) => {
  const run = await runSeed(seed, planted);
  const isWanted = workerData.keepTraces || run.violations.length > 0;
  parentPort!.postMessage({ ...run, seed, trace: isWanted ? run.trace : [] });
});
