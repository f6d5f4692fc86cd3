import { openCallId } from '../../../shared/agent/actions/tickets.js';
import type { Store } from '../../../shared/store/store.js';
import type { StoredSpending } from '../world/record.js';
import type { World } from '../world/world.js';

/** Records, at the moment of each commit, the user's spending and how each call ended. */
export function watchStore(world: World, store: Store): Store {
  const { versions, endings, lateEndings } = world.record.spending;
  const liveNonces = new Map<string, string>();
  const nonceOfOpenCall = new Map<string, string>();

  function noteSession({ id, data }) {
    if (!data || data.deleting) liveNonces.delete(id);
    else if (data.nonce) liveNonces.set(id, data.nonce);
  }

  function noteSpending({ id, data }) {
    const budgets = Object.values<Pick<StoredSpending, 'spends'>>(
      JSON.parse(data?.budgets ?? '{}'),
    );
    const spends = budgets.flatMap((budget) => budget.spends);
    versions.push({ at: world.clock.now, id, data, spends });
    world.note('store', `holds ${spends.map(({ amount }) => amount).join(' + ') || 'nothing'}`);
  }

  function noteEntry({ data }) {
    const entry = JSON.parse(data?.entry ?? '{}');
    if (entry.kind !== 'result') return;
    const callId = openCallId(liveNonces.get(data.sessionId)!, entry);
    endings.push({ at: world.clock.now, callId, tool: entry.name, result: entry.result });
  }

  function noteOpenCall({ id, operation, data }) {
    if (data?.nonce) nonceOfOpenCall.set(id, data.nonce);
    if (operation !== 'delete') return;
    const afterDeletion = ![...liveNonces.values()].includes(nonceOfOpenCall.get(id)!);
    lateEndings.push({ afterDeletion });
  }

  const watchers = {
    surehandSessions: noteSession,
    surehandSpending: noteSpending,
    surehandEntries: noteEntry,
    surehandOpenCalls: noteOpenCall,
  };
  return {
    ...store,
    async commit(writes) {
      const revisions = await store.commit(writes);
      for (const write of writes) watchers[write.collection]?.(write);
      return revisions;
    },
  };
}
