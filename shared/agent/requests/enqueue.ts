import { toActor } from '../../auth/identity.js';
import { callerOf } from '../sessions/access.js';
import type { Settings } from '../settings.js';
import { expiryAfter, type Database } from '../storage/database.js';
import { Snapshot, type Draft } from '../storage/draft.js';
import { inSeries } from '../storage/in-series.js';
import { sessionBusy } from '../storage/problems.js';
import { addToQueue } from '../storage/queue.js';
import { changeSpending, countMessage } from '../storage/spending.js';
import { admitMessage } from '../turns/accept.js';
import { checkIsNew } from './choose-course.js';
import type { EventInput, MessageInput } from '../sessions/input.js';
import { fingerprintOf, listRecordIds, QUEUED } from '../turns/request-records.js';
import { loadForTurn, viewFound } from '../turns/load-turn.js';

/** Stores an input for a turn of its own, once however often it is sent. */
export async function enqueue(
  database: Database,
  settings: Settings,
  input: MessageInput | EventInput,
): Promise<void> {
  const { limits } = settings;
  const place = { sessionId: input.sessionId, ...callerOf(input.actor) };
  const ids = listRecordIds(input, settings);
  const snapshot = new Snapshot(database.store);

  async function store(draft: Draft): Promise<void> {
    const found = viewFound(snapshot, database, place, ids, draft);
    const { openTurn, taken = [], nonce, owner } = found.session.data;
    if (!checkIsNew(input, found)) {
      // Its first attempt was not queued and did not finish, and no task would take that up.
      if (found.byKey?.turn === openTurn && taken.length === 0) throw sessionBusy();
      return;
    }
    if (input.kind === 'message') {
      admitMessage(settings, input, found);
      await changeSpending(database, owner, (spending) =>
        countMessage(spending, limits.messagesPerMinute),
      )(draft);
    }
    const part = {
      owner,
      sessionId: input.sessionId,
      expiresAt: expiryAfter(limits.retentionDays),
    };
    // A yes whose first attempt met a running turn is older than that turn's summary.
    const writtenAt = found.metBusySession ? 0 : input.writtenAt;
    await addToQueue(
      draft,
      database,
      { ...part, nonce },
      { ...input, writtenAt, actor: toActor(input.actor) },
    );
    if (ids.keyId)
      draft.put(database.requests, ids.keyId, {
        ...part,
        fingerprint: fingerprintOf(input),
        turn: QUEUED,
      });
  }

  // Those that reach one instance together keep the order in which they came.
  await inSeries(`queue ${input.sessionId}`, async () => {
    await loadForTurn(snapshot, settings, database, place, ids);
    await snapshot.commit(store);
  });
}
