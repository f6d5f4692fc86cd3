import type { OpenTurn } from '../sessions/open-turn.js';
import type { Route } from './end-turn.js';
import type { Closure } from './next-move.js';
import { listEffects, type Ending } from './speaker.js';

/** How a turn's reply and receipts reach the user. Without `hasLeft`, no request waits for them. */
export function chooseRoute(
  turn: OpenTurn,
  { stopped }: Ending,
  { hasLeft, closing, hasQueue }: { hasLeft?: () => boolean; closing?: Closure; hasQueue: boolean },
): Route {
  const isAwaited = hasLeft !== undefined && !hasLeft();
  // Cloud Run does not pass on that a caller has left, and few wait out an outage of the model.
  // The turn that would carry a closed turn's receipts may fail, or never come.
  const mayBeMissed = hasLeft?.() || closing !== undefined || stopped === 'model_unavailable';
  const isOwed =
    !hasLeft ||
    turn.writer.session.taken?.length ||
    (mayBeMissed && listEffects(turn).length + turn.history.turn.receipts.length > 0);
  const isDelivered = Boolean(isOwed && turn.settings.deliver && hasQueue);
  return {
    isDelivered,
    isCarried: isDelivered
      ? isAwaited && closing !== undefined
      : !isAwaited || closing !== undefined,
  };
}
