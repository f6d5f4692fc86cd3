import { expect } from 'vitest';
import { ConflictError, createFirestoreStore } from '../../../shared/store/index.js';
import { measureDocument } from '../../../shared/store/validation/clean-document.js';
import { openEmulator } from '../../support/emulator.js';
import { fetchGoogleToken, requireVariables, type Service } from '../service.js';

const NEEDS_INDEX = 'A query that needs a composite index is refused until it has one.';
const NO_DATABASE = 'A commit to a database that does not exist fails, and not as a conflict.';

const databaseOf = (environment) => environment.SUREHAND_DATABASE ?? '(default)';

async function open({ id, defer }) {
  if (!process.env.FIRESTORE_EMULATOR_HOST) await fetchGoogleToken();
  const connect = (databaseId) =>
    createFirestoreStore({ projectId: process.env.GOOGLE_CLOUD_PROJECT, databaseId });
  const store = connect(databaseOf(process.env));
  await store.getMany([{ collection: id, id: 'none' }]);
  let count = 0;

  /** A new collection that holds `documents`, by id. */
  async function fill(documents = {}) {
    const collection = `${id}-${++count}`;
    const written = new Set();
    const commit = (...writes) => {
      for (const write of writes) written.add(write.id);
      return store.commit(writes.map((write) => ({ collection, ...write })));
    };
    defer(`the collection ${collection}`, () => commit(...[...written].map((id) => remove(id))));
    const read = (...ids) => store.getMany(ids.map((id) => ({ collection, id })));
    return {
      collection,
      commit,
      read,
      revisions: await commit(...Object.entries(documents).map(([id, data]) => create(id, data))),
      readData: async (...ids) => (await read(...ids)).map((found) => found?.data),
      find: async (query) =>
        (await store.query(collection, { limit: 100, ...query })).map(({ id }) => id).join(''),
    };
  }
  await fill({ a: {} });
  return { id, fill, connect };
}

const create = (id, data = {}) => ({ operation: 'create', id, data });
const set = (id, data, ifRevision?) => ({ operation: 'set', id, data, ifRevision });
const update = (id, data, ifRevision?) => ({ operation: 'update', id, data, ifRevision });
const remove = (id, ifRevision?) => ({ operation: 'delete', id, ifRevision });
const outcomeOf = (commit) =>
  commit.then(
    () => 'applied',
    (error) => (error instanceof ConflictError ? 'conflict' : error.message),
  );

const LISTED = {
  a: { kind: 'x', rank: 2, open: true, tags: ['p', 'q'] },
  b: { kind: 'x', rank: 1, open: true, tags: ['q'] },
  c: { kind: 'y', rank: 2, open: true, tags: [] },
  d: { kind: 'x', rank: 2, open: false, tags: ['q'] },
};

export const firestore: Service<Awaited<ReturnType<typeof open>>> = {
  name: 'firestore',
  title: 'Firestore',
  redirects: ['FIRESTORE_EMULATOR_HOST'],
  plan(environment, id) {
    requireVariables(environment, 'GOOGLE_CLOUD_PROJECT');
    return `It will create about 550 documents in the collections ${id}-* of the database ${databaseOf(environment)} in ${environment.GOOGLE_CLOUD_PROJECT}, and delete them.`;
  },
  async standIn(defer, given) {
    const { host, stop, missing } = await openEmulator(given);
    if (missing) return { missing };
    if (stop) defer('the Firestore emulator', stop);
    return { met: 'the emulator', environment: { FIRESTORE_EMULATOR_HOST: host } };
  },
  open,
  // The emulator has no indexes, and makes any database that it is asked for.
  realOnly: [NEEDS_INDEX, NO_DATABASE],
  assumptions: {
    async 'Documents read back as written, in the order asked, with a gap for a missing one.'({
      fill,
    }) {
      const data = {
        text: 'é😀',
        price: 1.5,
        count: -3,
        none: null,
        at: new Date(),
        list: [{ on: true }],
      };
      const { readData } = await fill({ a: data, b: {} });
      expect(await readData('b', 'missing', 'a')).toEqual([{}, undefined, data]);
    },

    async "A commit gives the revision that a read gives, and it is the next write's condition."({
      fill,
    }) {
      const { commit, read, revisions } = await fill({ a: { step: 1 } });
      const [second] = await commit(update('a', { step: 2 }, revisions[0]));
      expect(second).not.toBe(revisions[0]);
      expect(await read('a')).toMatchObject([{ revision: second }]);
      await commit(remove('a', second));
    },

    async 'One commit can delete a document on a condition and write it anew.'({ fill }) {
      const { commit, read, revisions } = await fill({ a: { old: true } });
      const [revision] = await commit(set('a', { step: 2 }, revisions[0]));
      expect(await read('a')).toEqual([{ id: 'a', revision, data: { step: 2 } }]);
    },

    async 'An update replaces whole top-level fields, and takes a dot in a name literally.'({
      fill,
    }) {
      const { commit, readData } = await fill({ a: { kept: 1, map: { old: 1 } } });
      await commit(update('a', { map: { fresh: 2 }, 'map.fresh': 3 }));
      expect(await readData('a')).toEqual([{ kept: 1, map: { fresh: 2 }, 'map.fresh': 3 }]);
    },

    async 'Creating what exists, or changing what is gone, is a conflict.'({ fill }) {
      const { commit, revisions } = await fill({ a: {} });
      for (const write of [create('a'), update('b', { step: 1 }), set('b', {}, revisions[0])])
        expect(await outcomeOf(commit(write))).toBe('conflict');
    },

    async 'A stale revision is a conflict, and nothing of its commit is written.'({ fill }) {
      const {
        commit,
        readData,
        revisions: [stale],
      } = await fill({ a: { step: 1 } });
      await commit(update('a', { step: 2 }));
      for (const write of [
        set('a', {}, stale),
        update('a', { step: 3 }, stale),
        remove('a', stale),
      ])
        expect(await outcomeOf(commit(create('b'), write))).toBe('conflict');
      expect(await readData('a', 'b')).toEqual([{ step: 2 }, undefined]);
    },

    async 'Of commits that race for one document, one wins and the others are conflicts.'({
      fill,
    }) {
      const { commit, revisions } = await fill({ a: { by: 0 } });
      for (const write of [
        (by) => update('a', { by }, revisions[0]),
        (by) => create('b', { by }),
      ]) {
        const outcomes = await Promise.all([1, 2, 3].map((by) => outcomeOf(commit(write(by)))));
        expect(outcomes.sort()).toEqual(['applied', 'conflict', 'conflict']);
      }
    },

    async 'Deleting a document that does not exist is no error.'({ fill }) {
      expect(await outcomeOf((await fill()).commit(remove('a')))).toBe('applied');
    },

    async 'A commit may hold more than 500 writes.'({ fill }) {
      const many = Array.from({ length: 501 }, (_, index) => [`n${index}`, {}]);
      expect((await fill(Object.fromEntries(many))).revisions).toHaveLength(501);
    },

    async 'The largest and deepest documents, and the longest id, that Surehand allows are taken.'({
      fill,
    }) {
      const { collection, commit } = await fill();
      const room = 2 ** 20 - measureDocument({ collection, id: 'large' }, { text: '' });
      const nest = (levels) => (levels === 0 ? 1 : { in: nest(levels - 1) });
      const writes = [
        create('large', { text: 'x'.repeat(room) }),
        create('deep', nest(21)),
        create('i'.repeat(1500)),
      ];
      for (const write of writes) expect(await outcomeOf(commit(write))).toBe('applied');
    },

    async 'Filters for equality need no composite index, and their results are ordered by id.'({
      fill,
    }) {
      const { find } = await fill(LISTED);
      const where = [
        ['kind', '==', 'x'],
        ['tags', 'array-contains', 'q'],
      ];
      expect(await find({ where, after: { id: 'a' } })).toBe('bd');
      expect(await find({ where: [...where, ['open', '==', true]] })).toBe('ab');
    },

    async 'A filter may list 30 alternatives.'({ fill }) {
      const { find } = await fill(LISTED);
      const others = Array.from({ length: 29 }, (_, index) => `other ${index}`);
      expect(await find({ where: [['kind', 'in', [...others, 'y']]] })).toBe('c');
      expect(await find({ where: [['tags', 'array-contains-any', [...others, 'p']]] })).toBe('a');
    },

    async 'An order by one field needs no composite index, and pages through ties in either direction.'({
      fill,
    }) {
      const { find } = await fill(LISTED);
      const query = { orderBy: 'rank', after: { id: 'c', value: 2 } };
      expect(await find(query)).toBe('d');
      expect(await find({ ...query, descending: true })).toBe('ab');
    },

    async 'A range of dates leaves out documents whose field is null or missing.'({ fill }) {
      const due = (time) => ({ dueAt: new Date(time) });
      const { find } = await fill({
        a: due(2000),
        b: due(1000),
        c: due(3000),
        d: { dueAt: null },
        e: {},
      });
      expect(await find({ orderBy: 'dueAt', where: [['dueAt', '<=', new Date(2000)]] })).toBe('ba');
    },

    async [NEEDS_INDEX]({ fill }) {
      const { find } = await fill(LISTED);
      const query = find({ where: [['kind', '==', 'x']], orderBy: 'rank' });
      expect(await query.then(() => 'answered', String)).toMatch(/requires an index/);
    },

    async [NO_DATABASE]({ id, connect }) {
      const commit = connect(`${id}-missing`).commit([{ collection: id, ...remove('a') }]);
      expect(await outcomeOf(commit)).toMatch(/does not exist/);
    },
  },
};
