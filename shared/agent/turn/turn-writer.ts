import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../http/log.js';
import { HttpProblem, retryAfter } from '../../http/problem.js';
import { ConflictError, type StoredDocument, type Write } from '../../store/store.js';
import type { Runtime } from '../runtime.js';
import { expiryAfter, type Session, type User } from '../sessions/database.js';
import type { Entry, Logged } from '../sessions/entry.js';
import { entryId, toLogged } from '../sessions/entry-log.js';
import { randomId } from '../sessions/ids.js';
import { sessionNotFound } from '../sessions/open-session.js';
import { inSeries } from './in-series.js';

const LEASE_MS = 12_000;
const RENEW_EVERY_MS = 4000;
const ATTEMPTS = { afterConflict: 12, afterFault: 3 };
const NEW_USER: User = { state: '{}', recentMessages: [] };

/** It is applied to the newest user document, again if another session's commit comes between. */
type UserChange = (user: User) => User;

interface Batch {
  session: Session;
  entries: Logged[];
  writes: Write[];
  userChanges: UserChange[];
}

export function sessionBusy(waitMs = 1000): HttpProblem {
  const detail = 'This session is in the middle of a turn.';
  return new HttpProblem(409, 'session_busy', detail, retryAfter(waitMs));
}

/**
 * A turn's only way to the store. Changes gather in memory and go out one commit at a time, each
 * on condition that nobody else has written the session since: so the first commit takes the
 * lease, and an instance that has lost it can commit nothing.
 */
export class TurnWriter {
  readonly sessionId: string;
  /** The working copy. Each commit writes it whole. */
  readonly session: Session;
  readonly #runtime: Runtime;
  readonly #log: Log;
  readonly #leaseId = randomId();
  #revision: string;
  #user: StoredDocument<User> | undefined;
  #pending: Omit<Batch, 'session'> = { entries: [], writes: [], userChanges: [] };
  #commits = 0;
  #queue: Promise<void> = Promise.resolve();
  #renewal: NodeJS.Timeout | undefined;
  #renewing = false;

  constructor(
    runtime: Runtime,
    read: { session: StoredDocument<Session>; user: StoredDocument<User> | undefined },
    log: Log,
  ) {
    this.#runtime = runtime;
    this.#log = log;
    this.sessionId = read.session.id;
    this.session = { ...read.session.data };
    this.#revision = read.session.revision;
    this.#user = read.user;
  }

  /** The user's document as last read or committed. */
  get user(): User {
    return this.#user?.data ?? NEW_USER;
  }

  /** The fields by which a document expires and is deleted with its session. */
  belongings(): { owner: string; sessionId: string; expiresAt: Date } {
    const expiresAt = expiryAfter(this.#runtime.limits.retentionDays);
    return { owner: this.session.owner, sessionId: this.sessionId, expiresAt };
  }

  append(entry: Entry): Logged {
    const sequence = this.session.nextSequence++;
    const document = { ...this.belongings(), createdAt: new Date(), entry: JSON.stringify(entry) };
    const logged = toLogged(sequence, document);
    this.#pending.entries.push(logged);
    this.write(this.#runtime.database.entries.set(entryId(this.sessionId, sequence), document));
    return logged;
  }

  /** Replaces an uncommitted write to the same document. */
  write(write: Write): void {
    const others = this.#pending.writes.filter(
      ({ collection, id }) => collection !== write.collection || id !== write.id,
    );
    this.#pending.writes = [...others, write];
  }

  changeUser(change: UserChange): void {
    this.#pending.userChanges.push(change);
  }

  /** Takes the lease, and keeps it until `release`. */
  async claim(): Promise<void> {
    await this.#enqueue(() => this.#commit({ keepLease: true }));
    this.#renewal = setInterval(() => {
      if (this.#renewing) return;
      this.#renewing = true;
      // After an earlier commit has failed, which the turn reports, there is nothing to keep.
      this.#enqueue(() => this.#renew()).catch(() => clearInterval(this.#renewal));
    }, RENEW_EVERY_MS);
  }

  /** When this resolves, all that was changed so far is stored. */
  flush(): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#pending.writes.length > 0) await this.#commit({ keepLease: true });
    });
  }

  release(): Promise<void> {
    clearInterval(this.#renewal);
    return this.#enqueue(() => this.#commit({ keepLease: false }));
  }

  /** Once one piece of work has failed, all later ones fail with it. */
  #enqueue(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue.then(work));
  }

  /** A fault of the store does not end the turn: the changes go out with the next commit. */
  async #renew(): Promise<void> {
    const carried = this.#pending;
    try {
      await this.#commit({ keepLease: true });
    } catch (error) {
      if (error instanceof HttpProblem) throw error;
      this.#log.warn('A lease was not renewed', { error });
      const newer = this.#pending;
      this.#pending = carried;
      carried.entries.push(...newer.entries);
      carried.userChanges.push(...newer.userChanges);
      for (const write of newer.writes) this.write(write);
    }
    this.#renewing = false;
  }

  #commit({ keepLease }: { keepLease: boolean }): Promise<void> {
    const batch = { ...this.#pending, session: { ...this.session } };
    this.#pending = { entries: [], writes: [], userChanges: [] };
    const send = (): Promise<void> => this.#send(batch, keepLease);
    // One user's sessions take turns on this instance, so as not to race for the user's document.
    return batch.userChanges.length > 0 ? inSeries(this.session.owner, send) : send();
  }

  async #send(batch: Batch, keepLease: boolean): Promise<void> {
    const lastWrite = `${this.#leaseId}-${++this.#commits}`;
    for (let attempt = 1; ; attempt++) {
      const user = batch.userChanges.reduce((changed, change) => change(changed), this.user);
      const session = {
        ...batch.session,
        lastWrite,
        lastUsedAt: new Date(),
        expiresAt: this.belongings().expiresAt,
        leaseUntil: keepLease ? new Date(Date.now() + LEASE_MS) : null,
      };
      try {
        await this.#apply(session, batch.userChanges.length > 0 ? user : undefined, batch.writes);
        break;
      } catch (error) {
        if (await this.#wentThrough(lastWrite)) break;
        const conflict = error instanceof ConflictError;
        if (attempt >= ATTEMPTS[conflict ? 'afterConflict' : 'afterFault']) throw error;
        if (!conflict) this.#log.warn('A commit failed, and is tried again', { error });
        if (attempt > 1) await sleep(Math.random() * 20 * attempt);
      }
    }
    this.#runtime.entryLog.keep({ id: this.sessionId, data: this.session }, batch.entries);
  }

  async #apply(session: Session, user: User | undefined, others: Write[]): Promise<void> {
    const { store, sessions, users } = this.#runtime.database;
    const { owner } = session;
    const writes = [sessions.update({ id: this.sessionId, revision: this.#revision }, session)];
    if (user) writes.push(this.#user ? users.update(this.#user, user) : users.create(owner, user));
    const [sessionRevision = '', userRevision = ''] = await store.commit([...writes, ...others]);
    this.#revision = sessionRevision;
    if (user) this.#user = { id: owner, revision: userRevision, data: user };
  }

  /** A commit that failed may have been applied, have lost only the user's document, or be fenced. */
  async #wentThrough(lastWrite: string): Promise<boolean> {
    const { store, sessions, users } = this.#runtime.database;
    const refs = [sessions.ref(this.sessionId), users.ref(this.session.owner)];
    const read = await store.getMany(refs).catch(() => undefined);
    // Sending it again is safe: if it was applied, its condition now fails, and this is asked anew.
    if (!read) return false;
    const session = sessions.open(read[0]);
    if (!session || session.data.deleting) throw sessionNotFound();
    // The last write may also be a renewal of ours whose answer was lost.
    const isOurs = session.data.lastWrite.startsWith(this.#leaseId);
    if (!isOurs && session.revision !== this.#revision) throw sessionBusy();
    this.#revision = session.revision;
    this.#user = users.open(read[1]);
    return session.data.lastWrite === lastWrite;
  }
}
