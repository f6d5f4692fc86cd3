import type { Store } from '../store.js';
import { withValidation } from '../validation/with-validation.js';
import { DEADLINE_SECONDS } from './watch-attempts.js';

export interface FirestoreStoreOptions {
  /** By default, the project of the environment. */
  projectId?: string;
  databaseId?: string;
  /** @internal `host:port`. `FIRESTORE_EMULATOR_HOST` overrides it. */
  emulatorHost?: string;
}

/**
 * A store on a given Firestore database. It loads Google's client and connects on first use.
 *
 * @example const store = createFirestoreStore({ projectId: 'my-project', databaseId: 'orders' });
 */
export function createFirestoreStore(options: FirestoreStoreOptions = {}): Store {
  let connecting: Promise<Store> | undefined;

  async function operate<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
    connecting ??= import('./connect.js').then(({ connect }) => connect(options));
    return withDeadline(work(await connecting));
  }

  return withValidation({
    getMany: (refs) => operate((store) => store.getMany(refs)),
    query: (collection, query) => operate((store) => store.query(collection, query)),
    commit: (writes) => operate((store) => store.commit(writes)),
  });
}

/** The client would go on trying a read for minutes. */
function withDeadline<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new Error(`Firestore did not answer within ${DEADLINE_SECONDS} seconds.`));
    const timer = setTimeout(giveUp, DEADLINE_SECONDS * 1000);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
