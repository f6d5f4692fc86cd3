import type { Confirmation, Waiting } from '../client/index.js';
import { findStalled, hasArrived, isTakingTurn } from './chat-state.js';
import type { Conversation } from './conversation.js';
import { answerButton, button, make, makeName, makeText, type Item } from './dom.js';
import type { ChatLabels } from './labels.js';

/** What follows the transcript: how things stand, and what the user can do about it. */
export function listPrompts(conversation: Conversation, labels: ChatLabels): Item[] {
  const { state } = conversation;
  const { turn, confirmation, notice, unanswered, failure, waiting, busy } = state;
  const items: Item[] = [];
  const add = (key: string, draw: Item['draw']): void => void items.push({ key, draw });

  if (notice) add(notice, () => make('p', 'notice', labels[notice]));
  const isLost = unanswered.some((sent) => sent.text === undefined && !hasArrived(state, sent));
  if (isLost && !busy) add('unsent', () => make('p', 'notice', labels.unsent));
  // After an answer that may have arrived, the only safe thing to offer is the same answer again.
  if (confirmation && !busy && !isTakingTurn(state) && !turn?.answer) {
    add(`ask ${confirmation.id}`, () => showConfirmation(confirmation, conversation, labels));
  }
  for (const open of waiting) {
    if (open.status !== 'with_staff' && open.status !== 'handed_over') continue;
    add(`wait ${open.id}`, () => showWaiting(open, conversation, labels));
  }
  const isStalled = findStalled(state) !== undefined;
  if (failure || isStalled) {
    const label = failure?.label ?? 'unanswered';
    const about = failure?.file ? [makeName(failure.file), ': '] : [];
    const mayRetry = isStalled || failure?.retry !== undefined;
    const retry = (): unknown =>
      (conversation.state.failure?.retry ?? (() => conversation.resume(labels.retry)))();
    add(`fail ${label} ${mayRetry} ${failure?.file}`, () =>
      make(
        'div',
        'failure',
        make('p', '', ...about, labels[label], ' '),
        mayRetry && button('retry', labels.retry, retry),
      ),
    );
  } else if (state.isLoading || busy || isTakingTurn(state)) {
    const doing = state.isLoading ? 'loading' : turn?.phase === 'retrying' ? 'retrying' : 'working';
    add(doing, () => make('p', 'progress', labels[doing]));
  }
  return items;
}

function showConfirmation(
  { id, summary }: Confirmation,
  conversation: Conversation,
  labels: ChatLabels,
): HTMLElement {
  const card = make(
    'div',
    'confirmation',
    make('strong', '', labels.asking, ' '),
    makeText('p', 'summary', `${summary} `),
    make(
      'div',
      'actions',
      answerButton('approve', labels.approve, () => conversation.answer(id, true)),
      ' ',
      answerButton('decline', labels.decline, () => conversation.answer(id, false)),
    ),
    make('small', '', ' ', labels.typingCancels),
  );
  return Object.assign(card, { role: 'group', ariaLabel: labels.asking });
}

function showWaiting(
  { id, status, text }: Waiting,
  conversation: Conversation,
  labels: ChatLabels,
): HTMLElement {
  const isHandOver = status === 'handed_over';
  const words = makeText('p', '', `${isHandOver ? labels.handedOver : (text ?? labels.pending)} `);
  const label = isHandOver ? labels.handBack : labels.withdraw;
  const withdraw = button('withdraw', label, () => conversation.withdraw(id));
  return make('div', 'waiting', words, withdraw);
}
