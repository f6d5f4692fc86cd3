import type { Display, Receipt } from '../client/index.js';
import { make } from './dom.js';
import type { ChatLabels } from './labels.js';

/** Draws a tool's `display`. A string is shown as text, and nothing leaves the display out. */
export type DisplayRenderer = (display: Display) => Node | string | undefined;

const MARKS = { done: '✓', not_done: '✕', partly_done: '!', pending: '…', unknown: '?' };

export function showMessage(role: string, text: string, labels: ChatLabels): HTMLElement {
  const name = { user: labels.you, model: labels.agent, staff: labels.staff }[role];
  const speaker = name && make('span', role === 'staff' ? 'speaker' : 'unseen', `${name}: `);
  const body = make('span', 'text', role === 'user' ? maskPlaceholders(text) : text);
  body.dir = 'auto';
  return make('p', `message ${role}`, speaker, body);
}

/** The agent stores placeholders where a card was typed, which mean nothing to whoever typed it. */
function maskPlaceholders(text: string): string {
  return text
    .replace(/<CARD_\d+> \(([^()]+) ending (\d{4})\)/g, '$1 •••• $2')
    .replace(/<(CARD_\d+|CVV_\d+|INVALID_CARD)>/g, '•••');
}

export function showReceipt({ status, text }: Receipt, labels: ChatLabels): HTMLElement {
  const mark = make('span', 'mark', MARKS[status] ?? '?');
  mark.ariaHidden = 'true';
  const titles = { ...labels, not_done: labels.notDone, partly_done: labels.partlyDone };
  const title = titles[status] ?? labels.unknown;
  const words = make('p', '', make('strong', '', title, ' '), make('span', 'text', text));
  return make('div', `receipt ${status}`, mark, words);
}

export function showDisplay(
  display: Display,
  renderers: Record<string, DisplayRenderer>,
  endedLabel?: string,
): HTMLElement {
  let content: ReturnType<DisplayRenderer>;
  try {
    content = Object.hasOwn(renderers, display.type)
      ? renderers[display.type]?.(display)
      : showLink(display);
  } catch (error) {
    // A page's broken renderer must not take the receipts with it.
    reportError(error);
  }
  const ended = endedLabel && make('small', '', endedLabel);
  const card = make('div', ended ? 'display ended' : 'display', content, ended);
  card.hidden = !content;
  return card;
}

function showLink({ type, label, url }: Display): HTMLElement | undefined {
  if (type !== 'link' || typeof url !== 'string') return undefined;
  const text = typeof label === 'string' && label.trim() ? label : url;
  if (!/^https?:\/\//i.test(url)) return make('span', '', text);
  const link = make('a', 'link', text);
  return Object.assign(link, {
    href: url,
    title: url,
    target: '_blank',
    rel: 'noopener noreferrer',
  });
}
