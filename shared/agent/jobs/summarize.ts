import type { Log } from '../../http/log.js';
import type { StoredDocument } from '../../store/store.js';
import { fold } from '../conversation/fold.js';
import { findUsable } from '../model/earlier.js';
import type { Gemini } from '../model/gemini.js';
import { writeSummary } from '../model/write-summary.js';
import { isAnonymous, isLive } from '../sessions/access.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import { expiryAfter } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Snapshot } from '../storage/draft.js';
import { spendTokens } from '../turns/token-limit.js';

const MOST = { entries: 200, characters: 4_000_000, requests: 5 };

const underWay = new Set<string>();

/** Brings a session's summary up to its window. The log stays, so after a failure the next turn has this done again. */
export async function summarize(
  storage: Storage,
  gemini: Gemini,
  settings: Settings,
  sessionId: string,
  log: Log,
): Promise<void> {
  const { database, entryLog, retentionDays } = storage;
  const { sessions, summaries, store } = database;

  /** Says whether there may be more to do. */
  async function addStretch(): Promise<boolean> {
    const snapshot = new Snapshot(store);
    await snapshot.load([sessions, sessionId], [summaries, sessionId]);
    const [session, stored] = [
      snapshot.peek(sessions, sessionId),
      snapshot.peek(summaries, sessionId),
    ];
    if (!session || !isLive(session.data)) return false;
    const { owner, nonce, window, largestEntry = 100_000 } = session.data;
    const before = findUsable(stored?.data, session.data);
    const from = before?.end ?? (await findLasting(session));
    if (from >= window.start && (before || window.start === 0)) return false;

    const count = Math.min(MOST.entries, Math.ceil(MOST.characters / largestEntry));
    const end = Math.min(window.start, from + count);
    const entries = await entryLog.read(session, from, end);
    const { text, usage } = await writeSummary(gemini, before?.text ?? '', fold(entries).turns);
    const ends = [...(before?.text ? [before] : []), ...entries].map(({ expiresAt }) => +expiresAt);
    const expiresAt = new Date(Math.min(+expiryAfter(retentionDays), ...ends));
    const summary = { owner, sessionId, nonce, expiresAt, start: before?.start ?? from, end };
    await snapshot.commit(async (draft) => {
      const spender = { owner, nonce, isGuest: isAnonymous(session.data) };
      await spendTokens(database, settings, spender, `summary ${end}`, usage)(draft);
      if (draft.guess(summaries, sessionId) === stored?.data)
        draft.put(summaries, sessionId, { ...summary, text });
    });

    // A deletion that began meanwhile may have passed this by.
    const current = (await sessions.get(sessionId))?.data;
    if (current?.nonce !== nonce || !isLive(current))
      await store.commit([summaries.delete(sessionId)]);
    return true;
  }

  /** A summary expires with its oldest message, so a new one begins with those that will last a while. */
  async function findLasting(session: StoredDocument<SessionDocument>): Promise<number> {
    let { forgottenBefore: low = 0, start: high } = session.data.window;
    for (let middle = low; low < high; middle = Math.floor((low + high) / 2)) {
      const [entry] = await entryLog.read(session, middle, middle + 1);
      if (entry && entry.expiresAt > expiryAfter(retentionDays / 10)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  if (underWay.has(sessionId)) return;
  underWay.add(sessionId);
  try {
    for (let requests = 1; (await addStretch()) && requests < MOST.requests; requests++);
  } catch (error) {
    log.warn('A summary was not written', { session: sessionId, error });
  } finally {
    underWay.delete(sessionId);
  }
}
