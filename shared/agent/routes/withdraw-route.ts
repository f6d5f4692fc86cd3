import { HttpProblem } from '../../http/problem.js';
import type { Filter } from '../../store/store.js';
import { actionId, callId } from '../actions/action.js';
import type { Jobs } from '../jobs/jobs.js';
import { endHandOver } from '../sessions/hand-over.js';
import { requireSession } from '../sessions/access.js';
import { readWaiting } from '../sessions/waiting-list.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { Snapshot } from '../storage/draft.js';
import { unsealItem } from '../storage/items.js';
import { cannotOpen } from '../storage/problems.js';
import { itemClosed } from './find-items.js';
import type { RouteContext, Routes } from './route.js';

/** The owner takes back a call that has not ended, or ends a hand-over. */
export function withdrawRoutes(
  database: Database,
  settings: Settings,
  jobs: Jobs,
): Routes<`${string}/waiting/{waitingId}`> {
  const { store, sessions, inbox } = database;

  async function withdraw(context: RouteContext): Promise<void> {
    const { sessionId, id: waitingId, log } = context;
    const { data: session } = requireSession(await sessions.get(sessionId), context);
    const call = readWaiting(session).find((open) => callId(open) === waitingId);
    const event = { type: 'withdraw', reason: 'withdrawn' } as const;
    const action = call && (await jobs.move(actionId(session.nonce, call), event, context));
    if (action?.standing?.isKnown) return;

    const where: Filter<'sessionId' | 'nonce' | 'waitingId'>[] = [
      ['sessionId', '==', sessionId],
      ['nonce', '==', session.nonce],
      ['waitingId', '==', waitingId.slice(0, 100)],
    ];
    const [found] = await inbox.query({ where, limit: 1 });
    if (!found) {
      throw call
        ? new HttpProblem(
            409,
            'not_with_staff',
            'This call has begun, and could not be called off.',
          )
        : new HttpProblem(404, 'waiting_not_found', 'Nothing with that id is waiting.');
    }
    await new Snapshot(store).commit(async (draft) => {
      const item = (await draft.read(inbox, found.id)) ?? found.data;
      if (item.closed?.how === 'withdrawn') return;
      // The user is not told which member of staff it was.
      if (item.closed || item.kind !== 'hand_over')
        throw itemClosed(item.closed && { how: item.closed.how });
      const content = unsealItem(found.id, item);
      if (!content) throw cannotOpen(log, 'An item of the inbox');
      await endHandOver(
        draft,
        database,
        settings,
        { id: found.id, item, content },
        { how: 'withdrawn' },
      );
    });
    await jobs.drainNow(sessionId, context);
  }

  return {
    async 'DELETE /sessions/{sessionId}/waiting/{waitingId}'(context) {
      await withdraw(context);
      return { status: 204 };
    },
  };
}
