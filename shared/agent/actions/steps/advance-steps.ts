import { bareResponse } from '../../../tool/protocol/protocol.js';
import { decideNext, isInDoubt, settleByWord, stands } from '../../../tool/steps/journal.js';
import { EARLY_MS } from '../../schedule/job.js';
import { canCancel, type ActionEvent, type Advance, type EventOf } from '../action.js';
import { end, enter, isTooSoon, LASTS_MS, markSent, noteResolution, refuse } from '../stages.js';
import { goOn, type Stepped } from './go-on.js';
import { isNews, takeReply } from './take-reply.js';
import { watch } from './watching.js';

/**
 * The part of `advance` for an action whose steps have begun. Its journal says what comes next.
 * It gives nothing for an event that does not apply.
 */
export function advanceSteps(
  action: Stepped,
  event: ActionEvent,
  now: number,
): Advance | undefined {
  const { stage, journal, attempts: attempt, since: sentAt } = action;
  const isWaiting = stage === 'pending' || stage === 'unknown';
  const isDue = now + EARLY_MS >= action.dueAt;
  const next = decideNext(journal, stage === 'sent' ? sentAt : now);
  const order = next.kind === 'order' ? next.order : undefined;
  const lose = (): Advance =>
    takeReply(action, { type: 'answer', attempt, answer: 'lost', order, sentAt }, now);

  switch (event.type) {
    case 'go': {
      if (!isWaiting) return undefined;
      if (order?.verb !== 'run') return goOn(action, now);
      const sent = markSent(action, now);
      // The user's lock lasts while the steps follow each other, and is not taken a second time.
      const busyUntil = now < (action.busyUntil ?? 0) ? sent.busyUntil : undefined;
      return { action: { ...sent, busyUntil }, effect: { kind: 'send', order } };
    }
    case 'answer':
    case 'found':
      return isNews(action, event) ? takeReply(action, event, now) : undefined;
    case 'resume':
      if (stage === 'sent') return lose();
      return isWaiting && action.dueAt <= now ? goOn(action, now) : undefined;
    case 'look':
      if (stage === 'sent') return isDue ? lose() : undefined;
      if (stage === 'ended') return isDue || event.isWakeup ? watch(action) : undefined;
      if (stage === 'stuck' ? !event.isWakeup : isTooSoon(action, event, now)) return undefined;
      if (order?.verb === 'find') return { action, effect: { kind: 'recover', order } };
      return isWaiting && isDue ? goOn(action, now) : undefined;
    case 'withdraw':
      if (event.reason !== 'withdrawn' || !isWaiting || !order || !canCancel(action))
        return undefined;
      return { action, effect: { kind: 'cancel', order: { ...order, verb: 'cancel' } } };
    case 'resolve':
      return stage === 'stuck' ? resolve(action, event, now) : undefined;
    default:
      return undefined;
  }
}

function resolve(before: Stepped, event: EventOf<'resolve'>, now: number): Advance | undefined {
  const { happened, result } = event;
  if (isInDoubt(before.journal) !== (happened !== undefined)) return undefined;
  const action = noteResolution(before, event, now);
  if (happened !== undefined) {
    const journal = settleByWord(action.journal, happened, result);
    // Its item closes in any case, so what comes next is left to a look.
    return {
      action: { ...enter(action, 'pending', now, now + LASTS_MS.sending), dueAt: now, journal },
    };
  }
  if (!stands(action.journal)) return { action: refuse(action, 'failed', now) };
  const response = bareResponse({
    status: 'Unknown',
    instructions: ['Only part of this was done.', 'A member of staff has looked into it.'],
  });
  return { action: end(action, { response, isPartlyDone: true }, now) };
}
