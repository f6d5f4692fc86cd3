import { setTimeout as sleep } from 'node:timers/promises';
import type { Collection } from '../../store/collection/collection.js';
import { ConflictError, type Store, type StoredDocument, type Write } from '../../store/store.js';
import { backOff } from './backoff.js';
import { randomId } from './ids.js';
import { sessionBusy } from './problems.js';

// Optimistic transactions: a change is a function, which runs again if another commit comes first.

const ATTEMPTS = { afterConflict: 20, afterFault: 3, forEvidence: 10 };
const PAUSE = { firstMs: 20, longestMs: 4000 };

export type Change<Result = void> = (draft: Draft) => Result | Promise<Result>;

/** Where changes go: into a commit of their own, or into those of a turn. */
export interface Ledger {
  /** Once this resolves, the change is stored. */
  commit<Result>(change: Change<Result>): Promise<Result>;
  /** The change may be stored later, and is then made again. Evidence must not be lost meanwhile. */
  stage<Result>(change: Change<Result>, options?: { isEvidence?: boolean }): Promise<Result>;
}

export type Place = [collection: Pick<Collection<object>, 'name' | 'ref' | 'open'>, id: string];

const keyOf = ([{ name }, id]: Place): string => `${name}/${id}`;

/** Documents as one request last saw them. */
export class Snapshot implements Ledger {
  /** Begins the `lastWrite` of every document that it puts. */
  readonly id = randomId();
  readonly #store: Store;
  readonly #known = new Map<string, StoredDocument<object> | undefined>();
  #commits = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** In one round trip. */
  async load(...places: Place[]): Promise<void> {
    const read = await this.#store.getMany(places.map(([collection, id]) => collection.ref(id)));
    places.forEach((place, index) => this.#known.set(keyOf(place), place[0].open(read[index])));
  }

  has(...place: Place): boolean {
    return this.#known.has(keyOf(place));
  }

  peek<Data extends object>(
    collection: Collection<Data>,
    id: string,
  ): StoredDocument<Data> | undefined {
    return this.#known.get(keyOf([collection, id])) as StoredDocument<Data> | undefined;
  }

  /** The ids of the documents that it holds of a collection. */
  list({ name }: Place[0]): string[] {
    return [...this.#known].flatMap(([key, stored]) =>
      stored && key.startsWith(`${name}/`) ? stored.id : [],
    );
  }

  stage<Result>(change: Change<Result>, { isEvidence = false } = {}): Promise<Result> {
    return this.commit(change, isEvidence ? ATTEMPTS.forEvidence : undefined);
  }

  async commit<Result>(change: Change<Result>, faults = ATTEMPTS.afterFault): Promise<Result> {
    const tried = new Map<unknown, Result>();
    for (let attempt = 1; ; attempt++) {
      const draft = new Draft(this, `${this.id}-${++this.#commits}`);
      const result = await change(draft);
      tried.set(draft.stamp, result);
      try {
        await this.#send(draft);
        return result;
      } catch (error) {
        // A commit that failed may have been applied all the same, which its stamp then shows.
        const isRead = await this.load(...draft.places.values()).then(
          () => true,
          () => false,
        );
        for (const key of draft.places.keys()) {
          const { lastWrite } = (this.#known.get(key)?.data ?? {}) as { lastWrite?: string };
          if (tried.has(lastWrite)) return tried.get(lastWrite) as Result;
        }
        const isConflict = isRead && error instanceof ConflictError;
        if (!isConflict && --faults === 0) throw error;
        if (attempt === ATTEMPTS.afterConflict) throw sessionBusy();
        const pauseMs = backOff(attempt, isConflict ? { ...PAUSE, longestMs: 200 } : PAUSE);
        if (attempt > 1) await sleep(Math.random() * pauseMs);
      }
    }
  }

  async #send({ writes, edits }: Draft): Promise<void> {
    if (writes.size === 0) return;
    const revisions = await this.#store.commit([...writes.values()]);
    for (const [index, [key, { id }]] of [...writes].entries()) {
      const [data, revision = ''] = [edits.get(key), revisions[index]];
      if (edits.has(key)) this.#known.set(key, data && { id, revision, data });
    }
  }
}

/** What changes have made of a snapshot so far. */
export class Draft {
  readonly stamp: string;
  readonly places = new Map<string, Place>();
  readonly edits = new Map<string, object | undefined>();
  readonly writes = new Map<string, Write>();
  readonly #snapshot: Snapshot;

  constructor(snapshot: Snapshot, stamp = '') {
    this.#snapshot = snapshot;
    this.stamp = stamp;
  }

  async read<Data extends object>(
    collection: Collection<Data>,
    id: string,
    { anew = false } = {},
  ): Promise<Data | undefined> {
    const isEdited = this.edits.has(keyOf([collection, id]));
    if (!isEdited && (anew || !this.#snapshot.has(collection, id))) {
      await this.#snapshot.load([collection, id]);
    }
    return this.guess(collection, id);
  }

  /** Takes a document that was not read for absent. If it is not, a `put` conflicts, and finds out. */
  guess<Data extends object>(collection: Collection<Data>, id: string): Data | undefined {
    const key = keyOf([collection, id]);
    this.places.set(key, [collection, id]);
    if (this.edits.has(key)) return this.edits.get(key) as Data | undefined;
    return this.#snapshot.peek(collection, id)?.data;
  }

  /** Replaces or deletes a document, on condition that it is as the snapshot has it. */
  put<Data extends object>(
    collection: Collection<Data>,
    id: string,
    given: Data | undefined,
  ): void {
    const key = keyOf([collection, id]);
    const stored = this.#snapshot.peek(collection, id);
    const data = given && { ...given, lastWrite: this.stamp };
    this.places.set(key, [collection, id]);
    this.edits.set(key, data);
    if (data) this.write(stored ? collection.set(stored, data) : collection.create(id, data));
    else if (stored) this.write(collection.delete(stored));
    else this.writes.delete(key);
  }

  write(write: Write): void {
    this.writes.set(`${write.collection}/${write.id}`, write);
  }
}
