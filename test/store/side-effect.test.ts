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
    effect.run({ id, intent: {}, input: undefined, writes }, context);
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
});
