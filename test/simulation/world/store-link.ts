import type { Instance } from './cluster.js';
import { InjectedError } from './world.js';

// Either side of a lease, so that another instance can take the session meanwhile.
const STALL_MS = [5000, 20_000] as const;
// By then all that a dead instance was doing has failed, and only its timers are left.
const DYING_MS = 20_000;

/** An instance's way to the shared store, with its delays and faults. */
export function linkStore(instance: Instance, store, onCommit) {
  const { world, name } = instance;
  const { clock } = world;
  const travel = () =>
    world.strikes('store stalls', name) ? world.pause(...STALL_MS) : world.pause(1, 15);
  let outageUntil = 0;

  async function send(serve, writes?) {
    if (writes && !instance.crashed && world.strikes('crash before a commit', name)) {
      instance.crash();
    }
    instance.requireAlive();
    const leftAt = clock.now;
    await travel();
    if (world.strikes('store outage', name)) outageUntil = clock.now + 500;
    if (clock.now < outageUntil || world.strikes('store fails', name)) {
      throw new InjectedError('the store failed');
    }

    const servedAt = clock.now;
    const [served] = await Promise.allSettled([serve()]);
    const isApplied = writes && served.status === 'fulfilled';
    if (writes)
      world.note(name, `${isApplied ? 'commits' : 'fails to commit'} ${describe(writes)}`);
    if (isApplied) onCommit(writes, leftAt);
    if (isApplied && world.strikes('crash after a commit', name)) instance.crash();
    await travel();
    instance.requireAlive();
    if (isApplied && world.strikes('store answer lost', name)) {
      throw new InjectedError("the store's answer was lost");
    }
    instance.lastAnswer = { servedAt, answeredAt: clock.now };
    if (served.status === 'rejected') throw served.reason;
    return served.value;
  }

  // A job that finds nothing ends, where one that fails would be tried again for an hour.
  const isLongDead = () => clock.now > instance.crashedAt + DYING_MS;
  return {
    getMany: async (refs) =>
      isLongDead() ? refs.map(() => undefined) : send(() => store.getMany(refs)),
    query: async (...asked) => (isLongDead() ? [] : send(() => store.query(...asked))),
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
