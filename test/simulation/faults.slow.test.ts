import { expect, test } from 'vitest';
import { CHECKS } from './checks/index.js';
import { PLANTED_FAULTS } from './planted/faults.js';
import { range, simulate } from './runner/simulate.js';

const MOST_SEEDS = 2000;
const catchingSeeds = new Set<number>();

/** Plays seeds until each check has failed, and gives the seed on which it first did. */
async function findSeeds({ name, checks }) {
  const found = {};
  function onRun({ seed, violations }) {
    for (const { check } of violations) if (checks.includes(check)) found[check] ??= seed;
    return checks.every((check) => found[check]) ? 'stop' : undefined;
  }
  await simulate({ seeds: range(1, MOST_SEEDS), workers: 1, planted: name, onRun });
  return found;
}

test.for(PLANTED_FAULTS)('caught: $name', { timeout: 600_000 }, async (fault, { annotate }) => {
  const found = await findSeeds(fault);
  await annotate(JSON.stringify(found));
  expect(Object.keys(found).sort()).toEqual(fault.checks.toSorted());

  for (const seed of Object.values(found)) catchingSeeds.add(seed);
});

// Otherwise it may be some other fault that was caught.
test('those seeds pass without the faults', async () => {
  const violations = [];
  await simulate({
    seeds: catchingSeeds,
    workers: 1,
    onRun: (run) => violations.push(...run.violations),
  });
  expect(violations).toEqual([]);
});

test('every check has a fault that it catches', () => {
  const proven = PLANTED_FAULTS.flatMap(({ checks }) => checks);
  expect([...Object.keys(CHECKS), 'ends'].filter((check) => !proven.includes(check))).toEqual([]);
});
