import type { Delivery } from '../../api/agent-api.js';
import type { Actions } from '../actions/actions.js';
import type { TurnState } from '../conversation/conversation.js';
import { findGivenLinks } from '../conversation/given-links.js';
import { addUsage, NO_USAGE } from '../conversation/usage.js';
import { allDisplays, allReceipts, PARAGRAPH_BREAK, viewTurn } from '../conversation/views.js';
import { storeWindow } from '../model/earlier.js';
import { moveWindow } from '../model/move-window.js';
import { hasProofLapsed } from '../sessions/access.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import type { SessionWriter } from '../sessions/session-writer.js';
import { deriveId } from '../storage/ids.js';
import { strikeFromQueue } from '../storage/queue.js';
import { orderedId, positionOf } from '../storage/waiting-documents.js';
import { listEffects, type Ending } from './speaker.js';
import { countTokens } from './token-limit.js';
import type { Closure } from './next-move.js';

const MOST_CARRIED = { receipts: 20, displays: 5 };

/** How a reply reaches the user, other than in its own response. */
export interface WayOut {
  isDelivered: boolean;
  /** The next reply has its receipts. */
  isCarried: boolean;
}

/** Logs the reply, with all that belongs in the commit that ends a turn. */
export function endTurn(
  turn: OpenTurn,
  actions: Actions,
  { usage = NO_USAGE, ...ending }: Ending,
  wayOut: WayOut,
): void {
  const { history, writer } = turn;
  const { database, sessionId } = writer;
  const previous = history.conversation.turns.at(-2);
  const unsent = previous?.reply?.unsent ? previous : undefined;
  const [receipts, displays] = unsent ? [allReceipts(unsent), allDisplays(unsent)] : [[], []];
  const { exchanges } = history.conversation;
  storeWindow(turn, moveWindow(exchanges, writer.session.window, { makesRoom: true }));
  history.add({
    kind: 'reply',
    ...ending,
    links: findGivenLinks(history.conversation, ending.text),
    usage: addUsage(history.turn.usage, usage),
    unsent: wayOut.isCarried || undefined,
    carried: receipts.length > 0 ? receipts.slice(-MOST_CARRIED.receipts) : undefined,
    carriedDisplays: displays.length > 0 ? displays.slice(-MOST_CARRIED.displays) : undefined,
  });
  const { results, openings } = history.turn;
  countTokens(turn, history.turn);
  if (wayOut.isDelivered) oweDelivery(writer, history.turn);

  for (const { tells, result, receipt } of [
    ...openings.flatMap(({ outcome }) => outcome ?? []),
    ...results,
  ]) {
    const status = receipt?.status ?? (result.status === 'Pending' ? 'pending' : undefined);
    if (tells) writer.change(actions.change(tells.id, { type: 'told', news: tells.news, status }));
  }
  // Until now an input has stayed in the queue, where a task or the sweep would find it.
  const { taken = [], turnOwner } = writer.session;
  for (const id of taken) writer.write(database.queuedInputs.delete(id));
  if (taken.length > 0) writer.change(strikeFromQueue(database, sessionId, taken.map(positionOf)));
  writer.update({ openTurn: null, taken: undefined, ...(turnOwner && { turnOwner: null }) });
}

function oweDelivery(writer: SessionWriter, turn: TurnState): void {
  const { reply, receipts, displays, confirmation } = viewTurn(turn);
  const written = turn.openings.find(({ isForUser }) => isForUser);
  const text = [written?.text, reply].filter(Boolean).join(PARAGRAPH_BREAK);
  if (text === '' && receipts.length === 0 && displays.length === 0) return;

  const { sessionId, session, database } = writer;
  // A guest whose proof has lapsed still hears of what they asked for, and of nothing else.
  const isAnswer = turn.openings.some(
    ({ role, outcome, handBack }) => role !== 'event' || (outcome ?? handBack),
  );
  const delivery: Delivery = {
    id: deriveId('delivery', session.nonce, turn.start),
    sessionId,
    replyTo: hasProofLapsed(session) && !isAnswer ? undefined : session.replyTo,
    text,
    role: written?.role === 'staff' ? 'staff' : undefined,
    receipts,
    displays,
    confirmation,
  };
  const document = { dueAt: new Date(), attempts: 0, delivery: JSON.stringify(delivery) };
  writer.write(
    database.deliveries.set(orderedId(sessionId, turn.start), {
      ...writer.belongings(),
      ...document,
    }),
  );
}

/** How a turn's reply and receipts reach the user. Without `hasLeft`, no request waits for them. */
export function chooseWayOut(
  turn: OpenTurn,
  { stopped }: Ending,
  { hasLeft, closing, hasQueue }: { hasLeft?: () => boolean; closing?: Closure; hasQueue: boolean },
): WayOut {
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
