import type { Collection } from './collection.js';
import { ConflictError, type StoredDocument, type Write } from './store.js';
import { readPrepared, readVerdict, type Prepared, type Verdict } from './verdict.js';

// Until this has passed, the call that began an effect may still be at work on it.
const GRACE_MS = 60_000;
const SWEEP_PAGE = 50;
const MOST_CONFLICTS = 8;

/** The fields that a side effect keeps in its document, beside your own. */
export interface SideEffectState {
  status: 'pending' | 'succeeded' | 'failed';
  /** The provider's id. It is stored before the provider is told to act. */
  reference: string | null;
  /** Why it failed: the provider's reason, or `abandoned`. */
  reason: string | null;
  createdAt: Date;
  reconcileAfter: Date;
}

type Effect<Intent> = StoredDocument<Intent & SideEffectState>;
type Context = { log: { warn(message: string, fields?: Record<string, unknown>): void } };

export interface SideEffectDefinition<Intent, Input> {
  /** Its store also takes `writes` and `onSettled`'s, since a commit cannot span two. */
  collection: Collection<Intent & SideEffectState>;
  /** Creates something at the provider that does nothing yet. Pass `effect.id` as its key. */
  prepare(effect: Effect<Intent>, input: Input): Promise<Prepared>;
  /** Makes it happen. This may be repeated for one reference. */
  perform(reference: string, effect: Effect<Intent>): Promise<Verdict>;
  lookUp(reference: string, effect: Effect<Intent>): Promise<Verdict>;
  /** Makes sure that it never happens, unless it already has. */
  cancel(reference: string, effect: Effect<Intent>): Promise<Verdict>;
  /** Writes to commit together with the outcome. It is called again after a conflict. */
  onSettled?(effect: Effect<Intent>): Promise<Write[]>;
}

export interface SideEffect<Intent, Input> {
  /**
   * Records `intent` with `writes`, then acts; for an `id` that is on record, goes on from there.
   * `input` is never stored. It throws only before anything was done: `ConflictError` if `writes` lost.
   */
  run(
    request: { id: string; intent: Intent; input: Input; writes?: Write[] },
    context: Context,
  ): Promise<Effect<Intent>>;
  /** Asks the provider about a pending effect, and cancels one that was given up. It never acts. */
  reconcile(effect: Effect<Intent>, context: Context): Promise<Effect<Intent>>;
  /** Reconciles every pending effect, and counts how they stand then. */
  sweep(context: Context): Promise<Record<SideEffectState['status'], number>>;
}

/**
 * Something at another service that must happen at most once, with an outcome that can always be
 * found out: record the intent, prepare, store the reference, perform, store the outcome.
 */
export function defineSideEffect<Intent extends object, Input = undefined>(
  definition: SideEffectDefinition<Intent, Input>,
): SideEffect<Intent, Input> {
  const { collection } = definition;
  type Current = Effect<Intent>;

  /** Applies `changes` if `effect` is still current. Either way, gives what is stored now. */
  async function change(effect: Current, changes: Partial<SideEffectState>): Promise<Current> {
    const changed = { ...effect, data: { ...effect.data, ...changes } };
    const others = changes.status ? await definition.onSettled?.(changed) : [];
    try {
      const [revision = ''] = await collection.store.commit([
        collection.update(effect, changes as Partial<Current['data']>),
        ...(others ?? []),
      ]);
      return { ...changed, revision };
    } catch (error) {
      const stored = error instanceof ConflictError && (await collection.get(effect.id));
      if (!stored) throw error;
      return stored;
    }
  }

  async function settle(effect: Current, answer: Verdict): Promise<Current> {
    const verdict = readVerdict(answer);
    let current = effect;
    for (let tries = 0; verdict.status !== 'pending' && tries < MOST_CONFLICTS; tries++) {
      // A verdict that was reached without a reference is void once another attempt has stored one.
      if (current.data.status !== 'pending' || current.data.reference !== effect.data.reference)
        break;
      current = await change(current, verdict);
    }
    return current;
  }

  async function act(effect: Current, input: Input): Promise<Current> {
    let current = effect;
    if (current.data.reference === null) {
      const prepared = readPrepared(await definition.prepare(current, input));
      if ('status' in prepared) return settle(current, prepared);
      current = await change(current, prepared);
    }
    const { status, reference } = current.data;
    if (status !== 'pending' || reference === null) return current;
    return settle(current, await definition.perform(reference, current));
  }

  async function record(id: string, intent: Intent, writes: Write[]): Promise<Current> {
    const createdAt = new Date();
    const reconcileAfter = new Date(createdAt.getTime() + GRACE_MS);
    const data = {
      ...intent,
      status: 'pending' as const,
      reference: null,
      reason: null,
      createdAt,
      reconcileAfter,
    };
    try {
      const [revision = ''] = await collection.store.commit([
        collection.create(id, data),
        ...writes,
      ]);
      return { id, revision, data };
    } catch (error) {
      const stored = await collection.get(id);
      if (!stored) throw error;
      return stored;
    }
  }

  async function giveUp(effect: Current): Promise<Current> {
    const stored = (await collection.get(effect.id)) ?? effect;
    return stored.data.status === 'pending'
      ? change(stored, { reconcileAfter: new Date() })
      : stored;
  }

  async function reconcile(effect: Current, { log }: Context): Promise<Current> {
    const { status, reference, reconcileAfter } = effect.data;
    if (status !== 'pending') return effect;
    const abandoned = reconcileAfter.getTime() <= Date.now();
    try {
      if (reference === null) {
        return abandoned ? await settle(effect, { status: 'failed', reason: 'abandoned' }) : effect;
      }
      let verdict = await definition.lookUp(reference, effect);
      if (verdict.status === 'pending' && abandoned)
        verdict = await definition.cancel(reference, effect);
      return await settle(effect, verdict);
    } catch (error) {
      log.warn('A side effect could not be reconciled', { id: effect.id, error });
      return effect;
    }
  }

  return {
    reconcile,
    async run({ id, intent, input, writes = [] }, { log }) {
      const effect = await record(id, intent, writes);
      if (effect.data.status !== 'pending') return effect;
      try {
        return await act(effect, input);
      } catch (error) {
        log.warn("A side effect's outcome is unknown", { id, error });
        return giveUp(effect).catch(() => effect);
      }
    },
    async sweep(context) {
      const counts = { pending: 0, succeeded: 0, failed: 0 };
      let page: Current[] = [];
      do {
        const last = page.at(-1);
        const after = last && { id: last.id };
        page = await collection.query({
          where: [['status', '==', 'pending']],
          after,
          limit: SWEEP_PAGE,
        });
        const reconciled = await Promise.all(page.map((effect) => reconcile(effect, context)));
        for (const { data } of reconciled) counts[data.status]++;
      } while (page.length === SWEEP_PAGE);
      return counts;
    },
  };
}
