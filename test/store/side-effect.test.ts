import { beforeEach, afterEach, describe, expect, test, vi } from 'vitest';
import {
  commit,
  ConflictError,
  defineCollection,
  defineSideEffect,
  type SideEffectState,
} from 'surehand/store';
import { provideLocalStore } from '../../shared/store/local-store.js';
import { testStores } from '../support/stores.js';

const collection = defineCollection<SideEffectState>({ name: 'effects', formatVersion: 1 });
const marks = defineCollection<object>({ name: 'marks', formatVersion: 1 });
const intent = { amount: 5 };
const context = { log: { warn: vi.fn() } };

function define(overrides = {}) {
  const provider = {
    prepare: vi.fn().mockResolvedValue({ reference: 'draft' }),
    perform: vi.fn().mockResolvedValue({ status: 'succeeded' }),
    lookUp: vi.fn().mockResolvedValue({ status: 'pending' }),
    cancel: vi.fn().mockResolvedValue({ status: 'failed', reason: 'abandoned' }),
  };
  const effect = defineSideEffect<object>({ collection, ...provider, ...overrides });
  const run = (id = 'one', writes?) =>
    effect.run({ id, intent, input: undefined, writes }, context);
  return { ...provider, run, sweep: () => effect.sweep(context) };
}

describe.each(testStores)('a side effect on the $name store', ({ create }) => {
  beforeEach(() => {
    const store = create();
    provideLocalStore(() => store);
    vi.useFakeTimers({ toFake: ['Date'] });
  });
  afterEach(() => void vi.useRealTimers());

  test('stores the reference before it acts, and acts once', async () => {
    const { run, perform } = define({ onSettled: async () => [marks.create('done', {})] });
    perform.mockImplementation(async () => {
      expect((await collection.get('one'))?.data.reference).toBe('draft');
      return { status: 'succeeded' };
    });
    expect((await run()).data.status).toBe('succeeded');
    expect((await run()).data.status).toBe('succeeded');
    expect(perform).toHaveBeenCalledOnce();
    expect(await marks.get('done')).toBeDefined();
  });

  test('does nothing when its writes lose', async () => {
    const { run, prepare } = define();
    await commit([marks.create('taken', {})]);
    await expect(run('one', [marks.create('taken', {})])).rejects.toThrow(ConflictError);
    expect(prepare).not.toHaveBeenCalled();
    expect(await collection.get('one')).toBeUndefined();
  });

  test('goes on with the same reference after a timeout', async () => {
    const { run, prepare, perform } = define();
    perform.mockRejectedValueOnce(new Error('timeout'));
    expect((await run()).data.status).toBe('pending');
    expect((await run()).data.status).toBe('succeeded');
    expect(prepare).toHaveBeenCalledOnce();
  });

  test('is left alone for a minute, and is never performed once abandoned', async () => {
    const { run, prepare, perform, sweep } = define();
    const counts: unknown[] = [];
    prepare.mockImplementation(async () => {
      counts.push(await sweep());
      vi.setSystemTime(Date.now() + 60_000);
      counts.push(await sweep());
      return { reference: 'late' };
    });
    expect((await run()).data).toMatchObject({ status: 'failed', reason: 'abandoned' });
    expect(counts).toMatchObject([{ pending: 1 }, { failed: 1 }]);
    expect(perform).not.toHaveBeenCalled();
  });

  test('the sweep reaches every page, past one that cannot be looked up', async () => {
    const { run, perform, lookUp, sweep } = define();
    perform.mockRejectedValue(new Error('timeout'));
    await Promise.all(Array.from({ length: 55 }, (_, index) => run(`effect-${index}`)));
    lookUp.mockRejectedValueOnce(new Error('down')).mockResolvedValueOnce({ status: 'succeeded' });
    expect(await sweep()).toEqual({ pending: 1, succeeded: 1, failed: 53 });
  });

  describe("a provider's answer with extra keys", () => {
    const extra = { amount: 999, createdAt: 1, formatVersion: 7, secret: 'x' };
    const verdict = { ...extra, reference: 'other', reason: 'why' };
    const recorded = { ...intent, createdAt: expect.any(Date), reconcileAfter: expect.any(Date) };

    describe.each([
      ['succeeded', null],
      ['failed', 'why'],
    ])('that says %s', (status, reason) => {
      test.each(['perform', 'lookUp', 'cancel'])('from %s sets only the outcome', async (step) => {
        const onSettled = vi.fn().mockResolvedValue([]);
        const effect = define({ onSettled });
        effect.perform.mockRejectedValue(new Error('timeout'));
        effect[step].mockResolvedValue({ ...verdict, status });
        await effect.run();
        await effect.sweep();
        const data = { ...recorded, status, reason, reference: 'draft' };
        expect((await collection.get('one'))?.data).toEqual(data);
        expect(onSettled.mock.calls.map(([settled]) => settled.data)).toEqual([data]);
      });
    });

    test.each([
      [
        { status: 'failed', reason: 'why' },
        { status: 'failed', reason: 'why', reference: null },
      ],
      [
        { reference: 'draft', reason: null },
        { status: 'succeeded', reason: null, reference: 'draft' },
      ],
    ])('from prepare, %j, leaves the intent', async (answer, state) => {
      const { run } = define({ prepare: async () => ({ ...extra, ...answer }) });
      expect((await run()).data).toEqual({ ...recorded, ...state });
      expect((await collection.get('one'))?.data).toEqual({ ...recorded, ...state });
    });
  });

  test('a draft that calls itself succeeded is still performed', async () => {
    const prepare = async () => ({ reference: 'draft', status: 'succeeded', reason: 'created' });
    const { run, perform } = define({ prepare });
    await run();
    expect(perform).toHaveBeenCalledOnce();
  });

  test('a status that is no verdict leaves it for the sweep', async () => {
    const { run, perform, lookUp, sweep } = define();
    perform.mockResolvedValue({ status: 'processing' });
    expect((await run()).data.status).toBe('pending');
    lookUp.mockResolvedValue({ status: 'succeeded' });
    expect(await sweep()).toEqual({ pending: 0, succeeded: 1, failed: 0 });
  });

  test('is not performed when prepare gives no reference', async () => {
    const { run, perform } = define({ prepare: async () => ({ id: 'draft' }) });
    expect((await run()).data).toMatchObject({ status: 'pending', reference: null });
    expect(perform).not.toHaveBeenCalled();
  });

  test('keeps its intent when a provider changes the document that it is given', async () => {
    const { run, perform } = define();
    perform.mockImplementation(async (_, { data }) => {
      data.amount *= 100;
      return { status: 'succeeded' };
    });
    await run();
    expect((await collection.get('one'))?.data).toMatchObject({ amount: 5, status: 'succeeded' });
  });

  test('settles a document of an older format', async () => {
    await define({ perform: async () => ({ status: 'pending' }) }).run();
    const newer = defineCollection<SideEffectState>({
      name: 'effects',
      formatVersion: 2,
      migrations: { 1: ({ amount, ...state }) => ({ ...state, cents: amount * 100 }) },
    });
    await define({ collection: newer }).run();
    expect((await newer.get('one'))?.data).toMatchObject({ cents: 500, status: 'succeeded' });
  });

  test("writes only to its collection's store", async () => {
    const other = create();
    const { run, perform, sweep } = define({
      collection: collection.in(other),
      onSettled: async ({ id }) => [marks.create(`settled-${id}`, {})],
    });
    await run('one', [marks.create('begun', {})]);
    perform.mockRejectedValue(new Error('timeout'));
    await run('two');

    expect(await sweep()).toEqual({ pending: 0, succeeded: 0, failed: 1 });
    expect((await run('one')).data.status).toBe('succeeded');
    const ids = async (from) => (await from.query({ limit: 9 })).map(({ id }) => id);
    expect(await ids(marks.in(other))).toEqual(['begun', 'settled-one', 'settled-two']);
    expect([await ids(collection), await ids(marks)]).toEqual([[], []]);
  });
});
