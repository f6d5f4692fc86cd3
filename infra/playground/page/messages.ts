import type { Confirmation, Message, Receipt } from 'surehand/client';
import { make } from './dom.js';

const RECEIPT_MARKS: Record<Receipt['status'], string> = {
  done: '✓',
  not_done: '✗',
  pending: '…',
  unknown: '?',
};

/** Adds the messages to `list`, less the summary of `waiting`, which has a card of its own. */
export function showTranscript(list: HTMLElement, stored: Message[], waiting?: Confirmation): void {
  for (const message of stored) {
    const { role, receipts = [], cutShort } = message;
    const isAsking = waiting && message === stored.at(-1) && message.text.endsWith(waiting.summary);
    const text = isAsking ? message.text.slice(0, -waiting.summary.length).trimEnd() : message.text;
    if (text) list.append(showMessage(role, text));
    for (const receipt of receipts) showReceipt(list, receipt);
    if (cutShort) list.append(showCutShort());
  }
}

export function showMessage(role: Message['role'], text: string): HTMLElement {
  return make('p', `message ${role}`, text || undefined);
}

/** Adds a receipt to `list`, and takes away the earlier one that it replaces. */
export function showReceipt(list: HTMLElement, { id, status, text }: Receipt): void {
  for (const earlier of list.querySelectorAll<HTMLElement>('.receipt'))
    if (earlier.dataset.id === id) earlier.remove();
  const mark = make('strong', '', `${RECEIPT_MARKS[status]} `);
  mark.role = 'img';
  mark.title = status.replace('_', ' ');
  const receipt = make('p', 'receipt', mark, text);
  Object.assign(receipt.dataset, { id, status });
  list.append(receipt);
}

function showCutShort(): HTMLElement {
  return make(
    'p',
    'cut-short',
    make('strong', '', 'Cut short: '),
    'The agent reached its step limit, so some work may be left undone.',
  );
}
