import type { Turn } from '../../api/agent-api.js';
import type { TurnState } from '../conversation/conversation.js';
import { viewTurn } from '../conversation/views.js';
import { callerOf } from '../sessions/access.js';
import { readTurn } from '../sessions/read-turn.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import { expiryAfter } from '../storage/database.js';
import { Snapshot } from '../storage/draft.js';
import { isId } from '../storage/ids.js';
import { Numbers } from '../storage/numbers.js';
import { isProblem } from '../storage/problems.js';
import { admitMessage } from '../turns/accept.js';
import { checkIsNew, chooseCourse } from './choose-course.js';
import type { AttendedInput } from '../sessions/input.js';
import { listRecordIds } from '../turns/request-records.js';
import { loadForTurn, viewFound, type Found } from '../turns/load-turn.js';
import type { Requester, Turns } from '../turns/turns.js';
import type { Jobs } from '../jobs/jobs.js';

/** Gives an input its turn: one that is finished, one that was left unfinished, or a new one. */
export async function takeTurn(
  storage: Storage,
  settings: Settings,
  turns: Turns,
  jobs: Jobs,
  input: AttendedInput,
  requester: Requester,
): Promise<Turn> {
  const { database } = storage;
  const ids = listRecordIds(input, settings);
  const answeredAction = input.kind === 'answer' ? input.confirmationId.slice(0, 32) : '';
  const place = {
    sessionId: input.sessionId,
    ...callerOf(input.actor),
    answeredAction: isId(answeredAction) ? answeredAction : undefined,
  };
  const numbers = new Numbers(input.sessionId);
  requester.feed?.showWith(numbers);
  let mayCatchUp = true;

  /** Gives nothing when something else had to come first. */
  async function attempt(found: Found): Promise<TurnState | undefined> {
    if (mayCatchUp && checkIsNew(input, found)) {
      mayCatchUp = false;
      if (await jobs.catchUp(found, requester)) return undefined;
    }
    const course = chooseCourse(input, found);
    switch (course.kind) {
      case 'replay': {
        const turn = await readTurn(storage, found.session, course.turn);
        await turns.noteSent(found.session, turn, requester);
        return turn;
      }
      case 'begin': {
        if (input.kind === 'message') admitMessage(settings, input, found);
        const { earlier = [] } = input.kind === 'message' ? input : {};
        return turns.run(found, input.actor, requester, { inputs: [...earlier, input] });
      }
      case 'resume':
        return turns.run(found, input.actor, requester, {});
      case 'close':
        await turns.run(
          found,
          input.actor,
          { ...requester, feed: undefined },
          { closing: 'overtaken' },
        );
        return undefined;
    }
  }

  for (;;) {
    const snapshot = new Snapshot(database.store);
    await loadForTurn(snapshot, settings, database, place, ids);
    const found = viewFound(snapshot, database, place, ids);
    const turn = await attempt(found).catch(async (error: unknown) => {
      if (isProblem(error, 'session_busy') && ids.busyId && !found.metBusySession) {
        // So that its retry, from a caller that does not say how old it is, cannot approve anything.
        const record = {
          owner: found.session.data.owner,
          sessionId: place.sessionId,
          fingerprint: '',
          turn: 0,
        };
        await database.store.commit([
          database.requests.set(ids.busyId, { ...record, expiresAt: expiryAfter(1) }),
        ]);
      }
      throw error;
    });
    if (!turn) continue;
    requester.feed?.conclude(turn);
    return numbers.show(viewTurn(turn));
  }
}
