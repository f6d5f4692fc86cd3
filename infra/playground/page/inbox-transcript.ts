import type { Display, Message, Receipt } from 'surehand/client';
import { showDisplay } from './displays.js';
import { make } from './dom.js';

const RECEIPT_MARKS: Record<Receipt['status'], string> = {
  done: '✓',
  not_done: '✗',
  partly_done: '!',
  pending: '…',
  unknown: '?',
};

/** Adds the messages to `list`, as staff read them in the inbox. */
export function showTranscript(list: HTMLElement, stored: Message[]): void {
  for (const { role, text, receipts = [], displays = [], cutShort } of stored) {
    // Such an event's text is its receipt's.
    const isOutcome = role === 'event' && receipts.length > 0;
    if (text && !isOutcome) list.append(make('p', `message ${role}`, text));
    for (const receipt of receipts) showReceipt(list, receipt);
    // A display does not name its call, so that is known only where there is one of each.
    const owner = receipts.length === 1 && displays.length === 1 ? receipts[0] : undefined;
    const waitsFor = owner?.status === 'pending' ? owner.id : undefined;
    for (const display of displays) addDisplay(list, display, waitsFor);
    if (cutShort) list.append(showCutShort());
  }
}

/** Adds a receipt to `list`, and takes away the earlier one that it replaces. */
function showReceipt(list: HTMLElement, { id, status, text }: Receipt): void {
  for (const earlier of list.querySelectorAll<HTMLElement>('.receipt'))
    if (earlier.dataset.id === id) earlier.remove();
  if (status === 'done' || status === 'not_done') markEnded(list, id);
  const mark = make('strong', '', `${RECEIPT_MARKS[status]} `);
  mark.role = 'img';
  mark.title = status.replace('_', ' ');
  const receipt = make('p', 'receipt', mark, text);
  Object.assign(receipt.dataset, { id, status });
  list.append(receipt);
}

/** A call that is asked for again gives the same display, which then moves down with its receipt. */
function addDisplay(list: HTMLElement, display: Display, waitsFor?: string): void {
  const card = showDisplay(display);
  const shown = (card.dataset.shown = JSON.stringify(display));
  for (const earlier of list.querySelectorAll<HTMLElement>('.display'))
    if (earlier.dataset.shown === shown) earlier.remove();
  if (waitsFor) card.dataset.waitsFor = waitsFor;
  list.append(card);
}

/** A link such as "Pay" must not look due once its call has ended. It still opens. */
function markEnded(list: HTMLElement, receiptId: string): void {
  for (const card of list.querySelectorAll<HTMLElement>('.display:not(.ended)')) {
    if (card.dataset.waitsFor !== receiptId) continue;
    card.classList.add('ended');
    card.append(make('small', '', 'No longer waiting'));
  }
}

function showCutShort(): HTMLElement {
  return make(
    'p',
    'cut-short',
    make('strong', '', 'Cut short: '),
    'The agent reached its step limit, so some work may be left undone.',
  );
}
