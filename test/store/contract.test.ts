import { beforeEach, describe, expect, test } from 'vitest';
import { ConflictError } from '../../shared/store/index.js';
import type { DocumentData, Query, Store, Write } from '../../shared/store/index.js';
import { testStores } from '../support/stores.js';

const ref = (id: string) => ({ collection: 'items', id });
const write = (operation: Write['operation'], id: string, data = {}, ifRevision?: string) =>
  ({ ...ref(id), operation, data, ifRevision }) as Write;
const nest = (levels: number): unknown => (levels === 0 ? 1 : { a: nest(levels - 1) });

describe.each(testStores)('$name store', ({ create }) => {
  let store: Store;
  beforeEach(() => void (store = create()));
  const get = async (id: string) => (await store.getMany([ref(id)]))[0];
  const fill = (documents: Record<string, DocumentData>) =>
    store.commit(Object.entries(documents).map(([id, data]) => write('set', id, data)));
  const find = async (query: Partial<Query>) =>
    (await store.query('items', { limit: 50, ...query })).map(({ id }) => id).join('');

  test('gives back what was written, in the order asked', async () => {
    const id = "é ?#%'😀";
    const data = {
      text: 'a\0"]}😀',
      values: [0, -1.5, 2 ** 53, 1e300, null, false, '', {}, { at: new Date(-1), list: [] }],
      deep: nest(20),
    };
    const [revision] = await fill({ [id]: { ...data, gone: undefined, cut: '\ud83d' } });
    const document = { id, revision, data: { ...data, cut: '\uFFFD' } };
    const found = await store.getMany([ref(id), ref('none'), ref(id)]);
    expect(found).toStrictEqual([document, undefined, document]);
  });

  test('an update replaces top-level fields, and takes dots literally', async () => {
    await fill({ a: { map: { x: 1 }, kept: 1 } });
    await store.commit([write('update', 'a', { map: { y: 2 }, 'map.z': 3 })]);
    expect((await get('a'))?.data).toEqual({ map: { y: 2 }, 'map.z': 3, kept: 1 });
  });

  test('a failed condition is a conflict, and writes nothing', async () => {
    const [stale] = await fill({ a: { n: 1 } });
    await fill({ a: { n: 2 } });
    for (const failing of [
      write('create', 'a'),
      write('update', 'database x does not exist', { n: 3 }),
      write('update', 'a', { n: 3 }, stale),
      write('update', 'a', { n: 3 }, 'nonsense'),
      write('set', 'a', { n: 3 }, stale),
      write('delete', 'a', {}, stale),
      write('delete', 'none', {}, stale),
    ]) {
      await expect(store.commit([write('set', 'b'), failing])).rejects.toThrow(ConflictError);
    }
    expect(await find({})).toBe('a');
    expect((await get('a'))?.data).toEqual({ n: 2 });
  });

  test('each revision is the condition for the next write', async () => {
    const [first] = await fill({ a: { old: 1 } });
    expect(await fill({ a: { old: 1 } })).toEqual([first]);
    const [second] = await store.commit([write('set', 'a', { n: 1 }, first)]);
    expect(await get('a')).toEqual({ id: 'a', revision: second, data: { n: 1 } });
    expect(await store.commit([write('delete', 'a', {}, second)])).toEqual(['']);
    expect(await find({ where: [['n', '==', 1]] })).toBe('');
  });

  test.each(['create', 'update'] as const)('one racing %s wins', async (operation) => {
    const [revision] = operation === 'update' ? await fill({ a: { n: -1 } }) : [];
    const results = await Promise.allSettled(
      Array.from({ length: 10 }, (_, n) => store.commit([write(operation, 'a', { n }, revision)])),
    );
    const lost = results.filter(
      (r) => r.status === 'rejected' && r.reason instanceof ConflictError,
    );
    expect(lost).toHaveLength(9);
    expect((await get('a'))?.data.n).toBe(results.findIndex((r) => r.status === 'fulfilled'));
  });

  test('orders by type, then value, and keeps a range to one type', async () => {
    const values = [
      null,
      false,
      true,
      -2,
      -1.5,
      0,
      10,
      new Date(0),
      '',
      'a',
      '\uFFFD',
      '😀',
      [1],
      {},
    ];
    const ids = 'nmlkjihgfedcba';
    await fill({ z: {}, ...Object.fromEntries(values.map((v, index) => [ids[index], { v }])) });
    expect(await find({ orderBy: 'v' })).toBe(ids);
    expect(await find({ orderBy: 'v', where: [['v', '>', -2]] })).toBe('jih');
    expect(await find({ orderBy: 'v', where: [['v', '<=', 'a']] })).toBe('fe');
    expect(await find({ where: [['v', '==', null]] })).toBe('n');
  });

  test('filters, and pages through ties', async () => {
    await fill({
      a: { kind: 'x', n: 2, tags: ['p', 'q'] },
      b: { kind: 'x', n: 1, tags: ['q'] },
      c: { kind: 'y', n: 2, tags: 'q' },
      d: { kind: 'x', n: 2, tags: [] },
    });
    expect(await find({ after: { id: 'a' }, limit: 2 })).toBe('bc');
    expect(await find({ where: [['kind', 'in', ['y', 'x']]], after: { id: 'a' } })).toBe('bcd');
    expect(await find({ where: [['tags', 'array-contains-any', ['p', 'q']]] })).toBe('ab');
    const both: Query['where'] = [
      ['tags', 'array-contains', 'q'],
      ['kind', '==', 'x'],
    ];
    expect(await find({ where: both, orderBy: 'n' })).toBe('ba');
    expect(await find({ orderBy: 'n', after: { id: 'a', value: 2 } })).toBe('cd');
    expect(await find({ orderBy: 'n', descending: true, after: { id: 'd', value: 2 } })).toBe(
      'cab',
    );
  });

  test.each<[string, DocumentData, string]>([
    ['a/b', {}, 'contains "/"'],
    ['__a__', {}, 'reserved'],
    ['é'.repeat(751), {}, '1,500 bytes'],
    ['a', { map: { __x__: 1 } }, 'reserved'],
    ['a', { list: [[1]] }, 'array directly inside'],
    ['a', { list: [undefined] }, '"list.0" in items/a is undefined'],
    ['a', { map: new Map() }, 'is a Map'],
    ['a', { at: new Date(NaN) }, 'is no date'],
    ['a', { deep: nest(21) }, 'deeper than 20'],
    ['a', { a: 'x'.repeat(600_000), b: 'x'.repeat(600_000) }, 'too large'],
  ])('refuses bad document %#', async (id, data, message) => {
    await expect(fill({ [id]: data })).rejects.toThrow(message);
  });

  test.each<[Partial<Query>, string]>([
    [{ where: [['n', 'in', Array.from({ length: 31 }, (_, n) => n)]] }, 'limit is 30'],
    [{ where: [['n', 'in', []]] }, 'needs a list'],
    [{ where: [['n', '>', 1]] }, 'needs orderBy'],
    [{ orderBy: 'n', after: { id: 'a' } }, 'after needs'],
    [{ limit: 0 }, 'limit must'],
  ])('refuses bad query %#', async (query, message) => {
    await expect(find(query)).rejects.toThrow(message);
  });
});
