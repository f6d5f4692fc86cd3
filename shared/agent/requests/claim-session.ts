import type { Identity } from '../../auth/identity.js';
import type { Scope } from '../schedule/job.js';
import { callerOf, isAnonymous } from '../sessions/access.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { Snapshot } from '../storage/draft.js';
import { sessionBusy, sessionNotFound } from '../storage/problems.js';
import { loadForTurn, viewFound } from '../turns/load-turn.js';
import type { Turns } from '../turns/turns.js';
import type { Jobs } from '../jobs/jobs.js';

/** Gives a guest's session to a user, in a turn of its own after all that the guest has begun. */
export async function claimSession(
  database: Database,
  settings: Settings,
  turns: Turns,
  jobs: Jobs,
  { sessionId, user, guest }: { sessionId: string; user: Identity; guest: Identity },
  { log, trace }: Scope,
): Promise<void> {
  const requester = { log, trace, hasLeft: () => false };
  for (let mayCatchUp = true; ; mayCatchUp = false) {
    const snapshot = new Snapshot(database.store);
    await snapshot.load([database.sessions, sessionId], [database.queues, sessionId]);
    const session = snapshot.peek(database.sessions, sessionId)?.data;
    const isUsers = session?.owner === callerOf(user).owner;
    const isGuests = session?.guest === callerOf(guest).owner;
    const mayClaim = session?.guest ? isGuests && (isUsers || isAnonymous(session)) : isUsers;
    if (!session || !mayClaim) throw sessionNotFound();

    const place = { sessionId, owner: session.owner };
    await loadForTurn(snapshot, settings, database, place, {});
    const found = viewFound(snapshot, database, place, {});
    if (!session.guest) return;
    if (mayCatchUp && (await jobs.catchUp(found, requester))) continue;
    if (session.leaseUntil && +session.leaseUntil > Date.now()) throw sessionBusy();
    const input = { actor: user, sessionId, writtenAt: Date.now(), isRetry: false };
    if (session.openTurn === null) {
      // Its answer has no receipts, so to the turn nobody waits for them.
      const inputs = [{ ...input, kind: 'claim' as const }];
      return void (await turns.run(found, user, { log, trace }, { inputs, givesUp: true }));
    }
    await turns.run(found, guest, requester, { closing: 'overtaken' });
  }
}
