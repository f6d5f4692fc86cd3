import type { Log } from '../../http/log.js';
import { HttpProblem } from '../../http/problem.js';
import type { StoredDocument, Write } from '../../store/store.js';
import type { Entry, Logged } from '../conversation/entry.js';
import { entryId, toLogged } from '../conversation/entry-log.js';
import { expiryAfter, type Database } from '../storage/database.js';
import type { SessionDocument, SessionPart } from '../storage/documents.js';
import { Draft, type Change, type Ledger, type Snapshot } from '../storage/draft.js';
import { inSeries } from '../storage/in-series.js';
import { sessionBusy, sessionNotFound } from '../storage/problems.js';
import type { Storage } from './storage.js';
import { outlastWaiting } from './waiting-list.js';

const LEASE_MS = 12_000;
const RENEW_EVERY_MS = 4000;
// A tool's answer goes out with the turn's next commit, or on its own if the model takes longer than this.
const EVIDENCE_WAIT_MS = 200;
// A commit holds 10 MiB, which many large lookups would pass.
const MOST_UNSAVED_CHARACTERS = 1_000_000;

/**
 * A turn's only way to the store. Changes gather in memory and go out one commit at a time, each
 * on condition that nobody else has written the session since: so the first commit takes the
 * lease, and an instance that has lost it can commit nothing.
 */
export class SessionWriter implements Ledger {
  readonly sessionId: string;
  readonly database: Database;
  readonly #storage: Storage;
  readonly #snapshot: Snapshot;
  readonly #firstRevision: string;
  readonly #log: Log;
  readonly #stop = new AbortController();
  /** It is committed alone if the session is deleted or taken over first. */
  readonly #evidence = new Set<Change<unknown>>();
  #session: SessionDocument;
  #entries: Logged[] = [];
  #changes: Change<unknown>[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #renewal: NodeJS.Timeout | undefined;
  #soon: NodeJS.Timeout | undefined;
  #isRenewing = false;

  constructor(
    storage: Storage,
    snapshot: Snapshot,
    session: StoredDocument<SessionDocument>,
    log: Log,
  ) {
    this.sessionId = session.id;
    this.database = storage.database;
    this.#storage = storage;
    this.#snapshot = snapshot;
    this.#firstRevision = session.revision;
    this.#session = session.data;
    this.#log = log;
  }

  /** With the changes that have yet to be committed. */
  get session(): Readonly<SessionDocument> {
    return this.#session;
  }

  /** Aborts, with the problem to answer, once the session is deleted or another instance has it. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  belongings(): SessionPart {
    const expiresAt = expiryAfter(this.#storage.retentionDays);
    return { owner: this.#session.owner, sessionId: this.sessionId, expiresAt };
  }

  update(changes: Partial<SessionDocument>): void {
    this.#session = { ...this.#session, ...changes };
  }

  append(entry: Entry): Logged {
    const sequence = this.#session.nextSequence;
    const document = { ...this.belongings(), createdAt: new Date(), entry: JSON.stringify(entry) };
    // Read back as any other instance would, so that all go on from the same entry.
    const logged = toLogged(sequence, document) as Logged;
    const { largestEntry = Infinity } = this.#session;
    this.update({
      nextSequence: sequence + 1,
      ...(logged.size > largestEntry && { largestEntry: logged.size }),
    });
    this.#entries.push(logged);
    this.write(this.database.entries.set(entryId(this.sessionId, sequence), document));
    return logged;
  }

  write(write: Write): void {
    this.change((draft) => draft.write(write));
  }

  change(change: Change<unknown>): void {
    this.#changes.push(change);
  }

  /** What a change would find, after those that have yet to be committed. */
  preview<Result>(change: Change<Result>): Promise<Result> {
    return this.#enqueue(async () => {
      const draft = new Draft(this.#snapshot);
      for (const earlier of this.#changes) await earlier(draft);
      return change(draft);
    });
  }

  async stage<Result>(change: Change<Result>, { isEvidence = false } = {}): Promise<Result> {
    if (isEvidence) this.#evidence.add(change);
    const result = await this.preview(change);
    this.change(change);
    if (isEvidence) this.#soon ??= setTimeout(() => this.#renew(), EVIDENCE_WAIT_MS);
    return result;
  }

  /** When this resolves, all that was changed so far is stored, and the lease is still ours. */
  commit<Result>(change: Change<Result>): Promise<Result> {
    return this.#enqueue(() => this.#send(change, { keepLease: true }));
  }

  /** Takes the lease, and keeps it until `release`. */
  async claim(): Promise<void> {
    this.#storage.running.add(this.#session.nonce, this.#stop);
    await this.commit(() => {});
    this.#renewal = setInterval(() => this.#renew(), RENEW_EVERY_MS);
  }

  async flushIfLarge(): Promise<void> {
    const unsaved = this.#entries.reduce((sum, { size }) => sum + size, 0);
    if (unsaved > MOST_UNSAVED_CHARACTERS) await this.commit(() => {});
  }

  /** Follows every `claim`, even one that failed. */
  async release(): Promise<void> {
    clearInterval(this.#renewal);
    clearTimeout(this.#soon);
    this.#storage.running.remove(this.#stop);
    try {
      await this.#enqueue(() => this.#send(() => {}, { keepLease: false }));
    } catch (error) {
      for (const change of this.#evidence) await this.#snapshot.commit(change);
      throw error;
    }
  }

  /** Once one piece of work has failed, all later ones fail with it. */
  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#queue.then(() => (this.signal.throwIfAborted(), work()));
    this.#queue = done;
    done.catch((error: unknown) => this.#stop.abort(error));
    return done;
  }

  /** A fault of the store does not end the turn: the changes go out with the next commit. */
  #renew(): void {
    if (this.#isRenewing) return;
    this.#isRenewing = true;
    const renewed = this.#enqueue(async () => {
      await this.#send(() => {}, { keepLease: true }).catch((error: unknown) => {
        if (error instanceof HttpProblem) throw error;
        this.#log.warn('A lease was not renewed', { error });
      });
      this.#isRenewing = false;
    });
    // After an earlier commit has failed, which the turn reports, there is nothing to keep.
    renewed.catch(() => clearInterval(this.#renewal));
  }

  async #send<Result>(
    last: Change<Result>,
    { keepLease }: { keepLease: boolean },
  ): Promise<Result> {
    clearTimeout(this.#soon);
    this.#soon = undefined;
    const [session, entries, changes] = [this.#session, [...this.#entries], [...this.#changes]];
    const change: Change<Result> = async (draft) => {
      this.#requireLease();
      draft.put(this.database.sessions, this.sessionId, {
        ...session,
        lastUsedAt: new Date(),
        expiresAt: outlastWaiting(session, expiryAfter(this.#storage.retentionDays)),
        leaseUntil: keepLease ? new Date(Date.now() + LEASE_MS) : null,
      });
      for (const earlier of changes) await earlier(draft);
      return last(draft);
    };
    // One user's sessions take turns on this instance, so as not to race for the user's documents.
    const result = await inSeries(session.owner, () => this.#snapshot.commit(change));
    this.#entries.splice(0, entries.length);
    for (const stored of this.#changes.splice(0, changes.length)) this.#evidence.delete(stored);
    this.#storage.entryLog.keep({ id: this.sessionId, data: session }, entries);
    return result;
  }

  #requireLease(): void {
    const { data, revision } = this.#snapshot.peek(this.database.sessions, this.sessionId) ?? {};
    // Under another nonce, the session was deleted and its key has begun a new one.
    if (data?.nonce !== this.#session.nonce || data.deleting) throw sessionNotFound();
    const isOurs = data.lastWrite.startsWith(this.#snapshot.id);
    if (!isOurs && revision !== this.#firstRevision) throw sessionBusy();
  }
}
