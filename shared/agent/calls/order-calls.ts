import type { Manifests } from '../../tool/protocol/manifest.js';
import type { CallState } from '../conversation/conversation.js';

/** The model's order, except that a prerequisite which it wrote too late is moved ahead. */
export function orderCalls(calls: CallState[], manifests: Manifests): CallState[] {
  const ordered = new Set<CallState>();
  function visit(call: CallState): void {
    if (ordered.has(call)) return;
    // Calls of one tool never pass each other. `checkTools` has ruled out a cycle.
    const before = calls.slice(0, call.index).findLast(({ name }) => name === call.name);
    if (before) visit(before);
    for (const name of manifests.get(call.name)?.after ?? []) {
      const sources = calls.filter((source) => source.name === name);
      const earlier = sources.filter(({ index }) => index < call.index);
      (earlier.length > 0 ? earlier : sources).forEach(visit);
    }
    ordered.add(call);
  }
  calls.forEach(visit);
  return [...ordered];
}
