import { randomUUID } from 'node:crypto';
import { Firestore, GeoPoint } from '@google-cloud/firestore';
import { describe, expect, inject, test } from 'vitest';
import { createRefusingServer } from '../../infra/build/canaries/refusing-server.js';
import { ConflictError, createFirestoreStore } from '../../shared/store/index.js';
import { call, spyTool, startSession } from '../support/agent.js';
import { relayGrpc, serveGrpc } from '../support/grpc.js';
import '../support/stores.js';

const [INVALID, NOT_FOUND, EXISTS, PRECONDITION, ABORTED, UNAVAILABLE] = [3, 5, 6, 9, 10, 14];
const ref = (id) => ({ collection: 'items', id });
const create = (id, data = {}) => ({ ...ref(id), operation: 'create', data });

test.each([
  [[[EXISTS]], true, 1],
  [[[PRECONDITION]], true, 1],
  [[[ABORTED]], true, 3],
  [[[INVALID]], false, 1],
  [[[NOT_FOUND, 'The database (default) does not exist for project demo']], false, 1],
  [
    [[NOT_FOUND, 'No document: projects/p/databases/d/documents/items/database x does not exist']],
    true,
    1,
  ],
  [[[ABORTED], [EXISTS]], true, 2],
  [[[UNAVAILABLE], [EXISTS]], false, 2],
  [[[UNAVAILABLE], [ABORTED]], false, 3],
])('a commit that is refused with %j is a conflict: %s', async (answers, isConflict, expected) => {
  let requests = 0;
  const emulatorHost = await serveGrpc(
    createRefusingServer(() => answers[requests++] ?? answers.at(-1)),
  );
  const error = await createFirestoreStore({ emulatorHost })
    .commit([create('a')])
    .catch((error) => error);
  expect([error instanceof Error, error instanceof ConflictError, requests]).toEqual([
    true,
    isConflict,
    expected,
  ]);
});

describe.runIf(inject('emulatorHost'))("before Google's emulator", () => {
  const host = inject('emulatorHost');

  /** `next[name]` replaces the answer of the next call of that name, which the emulator has carried out. */
  async function connect() {
    const [projectId, next, names] = [`demo-${randomUUID()}`, {}, []];
    const emulatorHost = await relayGrpc(host, (name, answer, response) => {
      const fault = (names.push(name), next[name]);
      delete next[name];
      return fault && (fault(response, answer), true);
    });
    return { store: createFirestoreStore({ projectId, emulatorHost }), projectId, next, names };
  }
  const drop = (response) => response.stream.session.destroy();
  const cutShort = (response, { body }) => {
    response.setHeader('content-type', 'application/grpc');
    response.write(body.subarray(0, 5 + body.readUInt32BE(1)), () =>
      setTimeout(drop, 50, response),
    );
  };

  test('a commit that is applied, loses its answer and is resent is no conflict', async () => {
    const { store, next, names } = await connect();
    next.Commit = drop;
    await expect(store.commit([create('a', { n: 1 })])).rejects.toThrow('may have been applied');
    expect([names, (await store.getMany([ref('a')]))[0].data]).toMatchObject([
      ['Commit', 'Commit', 'BatchGetDocuments'],
      { n: 1 },
    ]);
  });

  test.each([1, 2, 3])(
    'a turn whose commit number %d does so acts once, and is told',
    async (number) => {
      const { store, next } = await connect();
      const tool = spyTool('pay');
      const { session } = await startSession({ store, tools: [tool], script: [call('pay')] });
      let [commits, isLost] = [0, false];
      const commit = store.commit;
      store.commit = (writes) => {
        if (++commits === number) next.Commit = (response) => ((isLost = true), drop(response));
        return commit(writes);
      };
      const { calls } = await session.send('Pay');
      expect([isLost, tool.runs.length, calls[0].result.status]).toEqual([true, 1, 'Success']);
    },
  );

  test.each([
    ['RunQuery', drop],
    ['RunQuery', cutShort],
    ['BatchGetDocuments', drop],
    ['BatchGetDocuments', cutShort],
  ])('%s is whole after a broken connection', async (name, fault) => {
    const { store, next, names } = await connect();
    const ids = ['a', 'b', 'c'];
    await store.commit(ids.map((id) => create(id)));
    next[name] = fault;
    const found = await (name === 'RunQuery'
      ? store.query('items', { limit: 3 })
      : store.getMany(ids.map(ref)));
    expect([found.map(({ id }) => id), names]).toEqual([ids, ['Commit', name, name]]);
  });

  test('a value that the store has no type for is read, and is never written back as another', async () => {
    const { store, projectId } = await connect();
    const google = new Firestore({ projectId, host, ssl: false, universeDomain: 'googleapis.com' });
    const { writeTime } = await google
      .doc('items/a')
      .set({ place: new GeoPoint(0, 2), link: google.doc('items/b'), bytes: Buffer.from('hi') });
    const [{ data, revision }] = await store.getMany([ref('a')]);
    expect([data.place.longitude, data.link.path, data.bytes]).toEqual([
      2,
      'items/b',
      Buffer.from('hi'),
    ]);
    expect(revision).toBe(`${writeTime.seconds}.${writeTime.nanoseconds}`);
    for (const [name, value] of Object.entries(data)) {
      await expect(store.commit([create('b', { [name]: value })])).rejects.toThrow(
        'not a JSON value or a Date',
      );
    }
  });
});
