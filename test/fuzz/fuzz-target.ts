import { createRandom } from './random.js';
import type { Target } from './targets.js';

/** Throws at the first input that crashes the target or breaks its invariant. */
export function fuzzTarget(target: Target, seed: number, count: number): void {
  const random = createRandom(seed);
  for (let round = 0; round < count; round += 1) {
    const length = 1 + random.below(random.pick([4, 8, 24]));
    const text = Array.from({ length }, () => random.pick(target.pieces)).join('');
    try {
      target.check(text);
    } catch (cause) {
      throw new Error(`${target.name} fails on ${JSON.stringify(text)} (seed ${seed})`, { cause });
    }
  }
}
