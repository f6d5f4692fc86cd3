import { rejects } from 'node:assert';
import { createFirestoreStore } from '../../../shared/store/firestore/firestore-store.js';
import { listen } from './listen.js';
import { createRefusingServer } from './refusing-server.js';

const [UNAVAILABLE, ALREADY_EXISTS] = [14, 6];

/** A commit that is sent again must not report its own first attempt as a conflict. */
export default async function checkFirestore(): Promise<void> {
  const statuses = [UNAVAILABLE];
  const server = createRefusingServer(() => [statuses.shift() ?? ALREADY_EXISTS]);
  const store = createFirestoreStore({ projectId: 'canary', emulatorHost: await listen(server) });
  const create = (): Promise<string[]> =>
    store.commit([{ operation: 'create', collection: 'birds', id: 'one', data: { songs: 1 } }]);
  await rejects(create(), /may have been applied/);
  await rejects(create(), { name: 'ConflictError' });
}
