import type { ResultEntry } from '../conversation/entry.js';
import type { Manifests } from './order-calls.js';

export type Effect = 'done' | 'unknown';

/** What a call did to the world, if anything. A repeat stands for the call that it repeats. */
export function effectOf(
  { name, result, notRun }: Pick<ResultEntry, 'name' | 'result' | 'notRun'>,
  manifests: Manifests,
): Effect | undefined {
  if (manifests.get(name)?.readOnly || (notRun && notRun !== 'repeat')) return undefined;
  if (result.status === 'Success') return 'done';
  // A handler that threw may have done its work first.
  const threw = result.status === 'Error' && result.error.code === 'internal';
  return threw || result.status === 'Unknown' ? 'unknown' : undefined;
}
