import { parseArgs } from 'node:util';
import * as z from 'zod';
import { describeFailure, describeTrace, describeViolations } from './runner/describe-run.js';
import { range, simulate, type Run } from './runner/simulate.js';

const MOST_LISTED = 8;
const PROGRESS_EVERY = 10_000;

const count = z.coerce.number().int().min(1).max(10_000_000);
const flags = z.object({
  seeds: count.default(1000),
  from: count.default(1),
  seed: count.optional(),
  workers: count.max(256).optional(),
});

function readFlags() {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { seeds: text, from: text, seed: text, workers: text } });
  const { data, error } = flags.safeParse(values);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}

async function showOne(seed: number) {
  const runs: Run[] = [];
  await simulate({ seeds: [seed], workers: 1, keepTraces: true, onRun: (run) => runs.push(run) });
  const [{ trace, violations }] = runs;
  const verdict = `Seed ${seed} ${violations.length > 0 ? 'failed' : 'passed'}.`;
  console.log([...describeTrace(trace), verdict, ...describeViolations(violations)].join('\n'));
  return violations.length === 0;
}

async function playMany(seeds: number[], workers?: number) {
  const reached: Record<string, number> = {};
  const failedSeeds: Record<string, number[]> = {};
  let played = 0;
  let failed = 0;
  const sumUp = () => `${played} seeds in ${Math.round(process.uptime())} s, ${failed} failed.`;

  function onRun(run: Run) {
    played++;
    for (const name of run.reached) reached[name] = (reached[name] ?? 0) + 1;
    // One trace for each check is enough to start on.
    if (run.violations.some(({ check }) => !failedSeeds[check])) {
      console.log(`${describeFailure(run)}\n`);
    }
    for (const { check } of run.violations) (failedSeeds[check] ??= []).push(run.seed);
    if (run.violations.length > 0) failed++;
    if (played % PROGRESS_EVERY === 0 && played < seeds.length) console.log(sumUp());
  }
  await simulate({ seeds, workers, onRun });

  console.log('Runs that met each fault and situation:');
  for (const name of Object.keys(reached).sort()) {
    console.log(`${String(reached[name]).padStart(9)}  ${name}`);
  }
  console.log(`\n${sumUp()}`);
  for (const [check, found] of Object.entries(failedSeeds)) {
    const listed = found.slice(0, MOST_LISTED).join(', ');
    console.log(`${String(found.length).padStart(9)}  ${check}, such as ${listed}`);
  }
  return failed === 0;
}

try {
  const { seed, seeds, from, workers } = readFlags();
  const passed = await (seed ? showOne(seed) : playMany(range(from, seeds), workers));
  process.exitCode = passed ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
