// Runs that go on together share a process, in which tools find their store in one global place.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { provideLocalStore } from '../../shared/store/local-store.js';
import type { Store } from '../../shared/store/store.js';

type Lane = { store?: Store };

const lanes = new AsyncLocalStorage<Lane>();
const outside: Lane = {};
const findLane = (): Lane => lanes.getStore() ?? outside;

/** All that `work` starts has a store apart from that of any other lane, and never Firestore. */
export function inLane<Result>(work: () => Result): Result {
  return lanes.run({}, () => {
    renewStore();
    return work();
  });
}

/** Gives this lane an empty store. */
export function renewStore(): Store {
  provideLocalStore(() => (findLane().store ??= createEmbeddedStore(':memory:')));
  return (findLane().store = createEmbeddedStore(':memory:'));
}
