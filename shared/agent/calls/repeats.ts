import type { Receipt } from '../../api/agent-api.js';
import type { Envelope } from '../../result/envelope.js';
import { callId } from '../actions/action.js';
import {
  effectOf,
  listEnded,
  type CallState,
  type Conversation,
  type EndedCall,
} from '../conversation/conversation.js';
import type { Marks } from '../conversation/entry.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { readStillWaiting, type WaitingCall } from '../sessions/waiting-list.js';
import { hasSameGrounds, hasSameInput } from './marks.js';

// A side effect that the model repeats is not run again. If code cannot tell the repeat from a
// wish, because something has happened in between, the user is asked.

export type Repeat =
  /** It gets the first call's answer. */
  | { kind: 'same'; result: Envelope; receipt?: Receipt; repeats?: string }
  | { kind: 'declined' }
  | { kind: 'unsure'; warning: 'again' | 'maybeAgain' };

export function findRepeat(
  { history, writer, manifests }: OpenTurn,
  call: CallState & { marks: Marks },
): Repeat | undefined {
  const isSame = (other: EndedCall | WaitingCall): boolean =>
    hasSameInput(call, other) && hasSameGrounds(call, other);
  const hasOwnSummary = ({ marks }: EndedCall | WaitingCall): boolean =>
    call.marks.summary !== undefined &&
    marks?.basis !== undefined &&
    call.marks.summary !== marks.summary;

  const open = readStillWaiting(writer.session).filter(isSame);
  const begun = open.findLast((one) => one.status === 'pending' && !hasOwnSummary(one));
  if (begun) {
    return {
      kind: 'same',
      result: { ...writeRepeat({ status: 'Pending' }), display: begun.display },
      receipt: begun.receipt,
      repeats: callId(begun),
    };
  }

  // One that was open when the model wrote this call may have ended while a confirmation waited.
  const { turns, exchanges } = history.conversation;
  const firsts = exchanges.flatMap(listEnded).filter((one) => isSame(one) && !hasOwnSummary(one));
  const late = turns
    .flatMap(({ openings }) => openings.filter(({ sequence }) => sequence > call.step))
    .flatMap(({ outcome }) => (outcome?.result.status === 'Success' ? outcome : []))
    .find((outcome) => firsts.some((one) => callId(one) === callId(outcome)));
  if (late) return { kind: 'same', result: writeRepeat(late.result) };

  // Of calls that have ended, only those since the user's last message count.
  const ended = listEnded(exchanges.at(-1));
  const ran = ended.filter(({ outcome }) => !outcome.notRun && effectOf(outcome, manifests));
  const first = ran.findLast(isSame);
  const isInDoubt = open.some(({ status }) => status === 'unknown');
  const isPlain =
    first === ran.at(-1) && (first?.marks?.basis ?? call.marks.basis) === call.marks.basis;
  // This holds whatever a rule objects now, since the first can be the very reason why it does.
  if (first && isPlain && (isInDoubt || !hasOwnSummary(first))) {
    return { kind: 'same', result: writeRepeat(first.outcome.result) };
  }
  const isDeclined = (one: EndedCall): boolean =>
    one.outcome.notRun === 'declined' &&
    hasSameInput(call, one) &&
    (call.marks.summary ? !hasOwnSummary(one) : hasSameGrounds(call, one));
  if (ended.some(isDeclined)) return { kind: 'declined' };
  const news = listNews(history.conversation);
  const heard = firsts.map((one) => news.get(callId(one)));
  if (isInDoubt || heard.includes('partly_done')) return { kind: 'unsure', warning: 'maybeAgain' };
  const isDone = (first && !hasOwnSummary(first)) || heard.includes('done');
  return isDone ? { kind: 'unsure', warning: 'again' } : undefined;
}

/** How each call stands of which the user has heard since they last wrote. */
function listNews({ turns, exchanges }: Conversation): Map<string, Receipt['status']> {
  const since = exchanges.at(-1)?.start ?? 0;
  const told = turns.flatMap(({ openings, results }) => [
    ...openings.map(({ sequence, outcome }) => ({ sequence, receipt: outcome?.receipt })),
    ...results,
  ]);
  const receipts = told.flatMap(({ sequence, receipt }) => (sequence > since && receipt) || []);
  return new Map(receipts.map(({ id, status }) => [id, status]));
}

/** The first call's answer, given to its repeat. */
function writeRepeat(first: Envelope): Envelope {
  if (first.status === 'Pending') {
    const reminder = 'This very call was made earlier and has not ended, so it was not made again.';
    return { status: 'Pending', instructions: [reminder, 'Tell the user that it is still open.'] };
  }
  const advice =
    first.status === 'Success'
      ? 'If the user wants it a second time, ask them to say so, and call again after their next message.'
      : 'It may or may not have taken effect. Tell the user that the outcome is not known yet.';
  const reminder =
    'You made this very call a moment ago, so it was not made again. This is the earlier result.';
  return { ...first, instructions: [reminder, advice] };
}
