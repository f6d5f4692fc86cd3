import { beforeAll, expect, test } from 'vitest';
import { SITUATIONS } from './checks/coverage.js';
import { describeFailure } from './runner/describe-run.js';
import { range, simulate } from './runner/simulate.js';
import { FAULTS } from './world/world.js';

// Any change to the engine changes what a seed plays, so the sample goes on until it has met all.
const SEEDS = { least: 60, most: 600 };
const REPLAYED = 6;

const runs = [];
const unreached = new Set([...FAULTS, ...Object.keys(SITUATIONS)]);

beforeAll(async () => {
  function onRun(run) {
    runs.push(run);
    for (const name of run.reached) unreached.delete(name);
    if (runs.length >= SEEDS.least && unreached.size === 0) return 'stop';
  }
  await simulate({ seeds: range(1, SEEDS.most), keepTraces: true, onRun });
});

test('the sample breaks no check', () => {
  const failure = runs.find(({ violations }) => violations.length > 0);
  if (failure) expect.fail(describeFailure(failure));
});

test('it meets every fault, and reaches every situation', () => {
  expect([...unreached]).toEqual([]);
});

test('a seed gives the same trace in another thread, whatever ran before it', async () => {
  const last = runs.slice(-REPLAYED).reverse();
  const again = [];
  const seeds = last.map(({ seed }) => seed);
  await simulate({ seeds, workers: 1, keepTraces: true, onRun: (run) => again.push(run) });
  expect(again).toEqual(last);
  expect(again[0].trace).not.toEqual(again[1].trace);
});
