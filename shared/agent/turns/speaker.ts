import type { StopReason, Usage } from '../../api/agent-api.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import { fillIn } from '../../values/locale.js';
import { actionId, callId } from '../actions/action.js';
import { writeReceipt, type EffectStatus } from '../actions/receipts.js';
import { effectOf } from '../conversation/conversation.js';
import type { ReplyEntry } from '../conversation/entry.js';
import { PARAGRAPH_BREAK } from '../conversation/views.js';
import { describeEarlier, storeWindow } from '../model/earlier.js';
import { writeNote, type ModelAsker, type ModelRequest } from '../model/model-asker.js';
import type { Briefing } from '../model/write-prompt.js';
import { readHandOver } from '../sessions/hand-over.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { randomId } from '../storage/ids.js';
import { askChecked } from './check-reply.js';
import type { Closure, Move } from './next-move.js';
import { writeNotice } from './notices.js';

// The moves in which the agent speaks. Each gives the turn's ending, if it ends it.

/** `usage` is what the last move has spent. */
export type Ending = Omit<ReplyEntry, 'kind' | 'usage'> & { usage?: Usage };

/** With `givesUp`, nobody will try the turn again, so it must end even if the model is down. */
export async function askModel(
  turn: OpenTurn,
  model: ModelAsker,
  briefing: Briefing,
  { textOnly, givesUp }: { textOnly: boolean; givesUp: boolean },
): Promise<Ending | undefined> {
  const { history, writer, cards } = turn;
  const { window: before, nextSequence } = writer.session;
  const { exchanges } = history.conversation;
  const isNews = history.turn.news !== undefined;
  const question: ModelRequest = {
    ...{ exchanges, window: before, nextSequence, briefing, textOnly, isNews },
    describeEarlier: (window) => describeEarlier(turn, window),
    readFile: turn.readFile,
  };
  const { outcome, window, usage } = await askChecked(turn, model, question);
  storeWindow(turn, window);

  const cutShort = (textOnly && !isNews) || undefined;
  if ('problem' in outcome) {
    turn.log.error('No model answered', { code: outcome.problem.code });
    // After a side effect the caller must hear what was done, and not only of the failure.
    if (givesUp || listEffects(turn).length > 0)
      return { ...stop(turn, 'model_unavailable'), cutShort, usage };
    if (usage.steps > 0) history.add({ kind: 'usage', usage });
    throw outcome.problem;
  }
  if ('stopped' in outcome)
    return {
      ...stop(turn, outcome.stopped),
      wasRecitation: outcome.wasRecitation,
      cutShort,
      usage,
    };

  const { parts, text, tools } = outcome;
  const note = writeNote({ ...question, window });
  if (tools.length > 0) return void history.add({ kind: 'step', parts, text, tools, usage, note });
  cards.noteReply([...history.turn.said, text].join(PARAGRAPH_BREAK), { isNews });
  return { text, parts, cutShort, usage, note };
}

export function askPerson(
  { history, writer, phrases, settings }: OpenTurn,
  { call, summary: own, until }: Extract<Move, { kind: 'askPerson' }>,
  toCome: number,
): Ending {
  const { step, index, name } = call;
  const calls = history.conversation.lastStep?.calls ?? [];
  const position = calls.filter((other) => other !== call && other.shown.length > 0).length + 1;
  const count = position + toCome;
  const summary = count > 1 ? `${fillIn(phrases.oneOfSeveral, { position, count })} ${own}` : own;
  // It begins with its action's id, so that an answer reads the action along with the session.
  const confirmation = {
    id: actionId(writer.session.nonce, call) + randomId().slice(0, 16),
    summary,
  };
  const expiresAt = new Date(until ?? Date.now() + settings.limits.confirmationSeconds * 1000);
  writer.update({
    confirmation: { ...confirmation, step, index, expiresAt, answerableByText: true },
  });

  const unanswered = history.turn.results.filter(
    (one) => one.notRun === 'lapsed' && one.name === name,
  );
  const askedAgain = unanswered.length > 0 ? unanswered.slice(0, 1).map(callId) : undefined;
  return { text: summary, confirmation, askedAgain };
}

/** For a caller that shows only replies, the receipts are the reply too. */
export function readReceipts({ history }: OpenTurn): Ending {
  return { text: history.turn.receipts.map(({ text }) => text).join(PARAGRAPH_BREAK) };
}

export function standBy(turn: OpenTurn): Ending {
  return { text: announceHandOver(turn) ?? '', stopped: 'handed_over' };
}

export function close(turn: OpenTurn, closing: Closure | undefined): Ending {
  const text = announceHandOver(turn);
  if (turn.history.turn.news) return { text: text ?? '' };
  // The user may never be sent this turn's notice, so even an effect with no receipt of its own gets one.
  const owed = turn.history.turn.results.flatMap((entry) => {
    if (entry.receipt || entry.notRun || !effectOf(entry, turn.manifests)) return [];
    const { isVague, ...receipt } = writeReceipt(
      entry,
      { response: bareResponse(entry.result) },
      turn.phrases,
    );
    return receipt;
  });
  return {
    ...stop(turn, closing === 'lapsed' ? closing : 'interrupted'),
    owed,
    ...(text && { text }),
  };
}

export function listEffects({ history, manifests }: OpenTurn, except?: number): EffectStatus[] {
  const results = history.turn.results.filter(({ sequence }) => sequence !== except);
  return results.flatMap((result) => effectOf(result, manifests) ?? []);
}

function stop(turn: OpenTurn, stopped: StopReason): Ending {
  // After news the user has asked nothing, so there is nothing to apologize for.
  return {
    text: turn.history.turn.news ? '' : writeNotice(stopped, listEffects(turn), turn.phrases),
    stopped,
  };
}

/** Only in the turn that began it. The model has told of none of that turn's other effects, and never will. */
function announceHandOver(turn: OpenTurn): string | undefined {
  const { since = -1 } = readHandOver(turn.writer.session) ?? {};
  if (since < turn.history.turn.start) return undefined;
  return writeNotice('handed_over', listEffects(turn, since), turn.phrases);
}
