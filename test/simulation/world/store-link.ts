import type { Store, Write } from '../../../shared/store/store.js';
import type { Instance } from './instance.js';
import { InjectedError } from './world.js';

// Longer than a lease, so that another instance can take the session meanwhile.
const STALL_MS = [10_000, 20_000] as const;

/** Hears of each commit that was applied. `cutOff` says that its answer was late or never came. */
export type CommitListener = (writes: Write[], facts: { leftAt: number; cutOff: boolean }) => void;

/** An instance's way to the shared store, with its delays and faults. */
export function linkStore(instance: Instance, store: Store, onCommit: CommitListener): Store {
  const { world, name } = instance;
  let outageUntil = 0;

  async function send<Answer>(serve: () => Promise<Answer>, writes?: Write[]) {
    if (writes && !instance.crashed && world.strikes('crash before a commit', name)) {
      instance.crash();
    }
    instance.requireAlive();
    const leftAt = world.clock.now;
    await (world.strikes('store stalls', name) ? world.pause(...STALL_MS) : world.pause(1, 15));
    if (world.strikes('store outage', name)) outageUntil = world.clock.now + 500;
    if (world.clock.now < outageUntil || world.strikes('store fails', name)) {
      throw new InjectedError('the store failed');
    }

    const servedAt = world.clock.now;
    const [served] = await Promise.allSettled([serve()]);
    const applied = served.status === 'fulfilled' ? writes : undefined;
    if (writes) world.note(name, `${applied ? 'commits' : 'fails to commit'} ${describe(writes)}`);
    if (applied && world.strikes('crash after a commit', name)) instance.crash();
    const lost = applied && world.strikes('store answer lost', name);
    const stalls = world.strikes('store stalls', name);
    await (stalls ? world.pause(...STALL_MS) : world.pause(1, 15));

    if (applied) onCommit(applied, { leftAt, cutOff: lost || stalls || instance.crashed });
    instance.requireAlive();
    if (lost) throw new InjectedError("the store's answer was lost");
    world.noteStoreAnswer(servedAt);
    if (served.status === 'rejected') throw served.reason;
    return served.value;
  }

  return {
    getMany: (refs) => send(() => store.getMany(refs)),
    query: (collection, query) => send(() => store.query(collection, query)),
    commit: (writes) => send(() => store.commit(writes), writes),
  };
}

/** Only for the trace: a log entry by its kind, and any other write by its collection. */
function describe(writes) {
  const names = writes.map(({ operation, collection, data }) => {
    const name = /"kind":"(\w+)"/.exec(data?.entry)?.[1] ?? collection.replace('surehand', '');
    return operation === 'delete' ? `-${name}` : name;
  });
  return [...new Set(names)].join(' ');
}
