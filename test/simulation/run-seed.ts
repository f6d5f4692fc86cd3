// Loaded on first use, it would draw on the chance of a thread's first run.
import '@google/genai';
import { SITUATIONS } from './checks/coverage.js';
import { findViolations } from './checks/index.js';
import { play } from './play.js';
import { enterWorld, replaceGlobals } from './world/replace-globals.js';
import { World } from './world/world.js';

const MOST_TIMERS = 100_000;

replaceGlobals();

/** Plays one run to its end, and checks it. A thread can play only one at a time. */
export async function runSeed(seed: number, planted) {
  const world = new World(seed, planted);
  enterWorld(world);
  let hang = 'Somebody was still waiting when nothing more could happen.';
  play(world).then(
    () => (hang = ''),
    (error) => (hang = error.stack),
  );
  if (!(await world.clock.run(MOST_TIMERS))) hang = 'It never came to rest.';

  const { record, trace } = world;
  const situations = hang ? [] : Object.keys(SITUATIONS).filter((name) => SITUATIONS[name](record));
  return {
    violations: hang ? [{ check: 'ends', detail: hang }] : findViolations(record),
    reached: [...record.struck, ...situations],
    trace,
    // Differs between two plays of a seed if the product drew more often in one.
    nextDraw: world.entropy.fraction(),
  };
}
