import type { Display, Message, Receipt, SentFile } from 'surehand/client';
import { showDisplay } from './displays.js';
import { button, make } from './dom.js';

const RECEIPT_MARKS: Record<Receipt['status'], string> = {
  done: '✓',
  not_done: '✗',
  partly_done: '!',
  pending: '…',
  unknown: '?',
};

/** Adds the messages to `list`, as staff read them in the inbox. */
export function showTranscript(
  list: HTMLElement,
  stored: Message[],
  download: (file: SentFile) => unknown,
): void {
  for (const message of stored) {
    const { role, receipts = [], displays = [], displaysWaitFor = [], cutShort } = message;
    // An outcome's text is its receipt's, and a turn that a tool ended closes with its receipts' texts.
    const repeated = receipts.map(({ text }) => text).join('\n\n');
    const isRepeated = repeated !== '' && `\n\n${message.text}`.endsWith(`\n\n${repeated}`);
    const text = isRepeated ? message.text.slice(0, -repeated.length).trimEnd() : message.text;
    for (const file of message.files ?? [])
      list.append(button(`Download ${file.name}`, () => download(file), 'file'));
    if (text) list.append(make('p', `message ${role}`, text));
    for (const receipt of receipts) showReceipt(list, receipt);
    displays.forEach((display, index) => addDisplay(list, display, displaysWaitFor[index]));
    if (cutShort) list.append(showCutShort());
  }
}

/** Adds a receipt to `list`, and takes away the earlier one that it replaces. */
function showReceipt(list: HTMLElement, { id, status, text }: Receipt): void {
  for (const earlier of list.querySelectorAll<HTMLElement>('.receipt'))
    if (earlier.dataset.id === id) earlier.remove();
  if (status !== 'pending') markEnded(list, id);
  const mark = make('strong', '', `${RECEIPT_MARKS[status]} `);
  mark.role = 'img';
  mark.title = status.replace('_', ' ');
  const receipt = make('p', 'receipt', mark, text);
  Object.assign(receipt.dataset, { id, status });
  list.append(receipt);
}

/** A call that is asked for again gives the same display, which then moves down with its receipt. */
function addDisplay(list: HTMLElement, display: Display, waitsFor?: string | null): void {
  const card = showDisplay(display);
  const shown = (card.dataset.shown = JSON.stringify(display));
  for (const earlier of list.querySelectorAll<HTMLElement>('.display'))
    if (earlier.dataset.shown === shown) earlier.remove();
  if (waitsFor) card.dataset.waitsFor = waitsFor;
  list.append(card);
}

/** A link such as "Pay" must not look due once its call has ended. Staff can still open it. */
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
