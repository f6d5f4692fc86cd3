import type { Display, Receipt } from '../client/index.js';
import { button, make, makeName, makeText } from './dom.js';
import type { ChatLabels } from './labels.js';

/** Draws a tool's `display`. A string is shown as text, and nothing leaves the display out. */
export type DisplayRenderer = (display: Display) => Node | string | undefined;

const MARKS = { done: '✓', not_done: '✕', partly_done: '!', pending: '…', unknown: '?' };

export function showSpeaker(role: string, labels: ChatLabels): HTMLElement | false {
  const name = { user: labels.you, model: labels.agent, staff: labels.staff }[role];
  return !!name && make('span', role === 'staff' ? 'speaker' : 'unseen', `${name}: `);
}

/** A file is never drawn or opened. Once the agent holds it, it can be downloaded. */
export function showFile(name: string, labels: ChatLabels, download?: () => unknown): HTMLElement {
  if (!download) return make('span', 'file', makeName(name), ' ');
  const file = button('file', '', download);
  file.append(makeName(name), ' ');
  return Object.assign(file, { ariaLabel: `${labels.download}: ${name}` });
}

export function showUnsent(
  message: HTMLElement,
  labels: ChatLabels,
  retry: () => unknown,
): HTMLElement {
  const mark = make(
    'div',
    'actions',
    ' ',
    labels.notSent,
    ' ',
    button('retry', labels.retry, retry),
  );
  return make('div', 'unsent', message, mark);
}

/** A `stale` one's call has ended in silence. An `earlier` one has come after another call's. */
export function showReceipt(
  { status, text }: Receipt,
  labels: ChatLabels,
  age?: 'stale' | 'earlier',
): HTMLElement {
  const mark = make('span', 'mark', age === 'stale' ? '–' : (MARKS[status] ?? '?'));
  mark.ariaHidden = 'true';
  const titles = { ...labels, not_done: labels.notDone, partly_done: labels.partlyDone };
  const title = age === 'stale' ? labels.ended : (titles[status] ?? labels.unknown);
  const heading = make('strong', '', age === 'earlier' && `${labels.earlier} · `, title, ' ');
  const words = make('p', '', heading, makeText('span', 'text', text));
  return make('div', `receipt ${age === 'stale' ? 'ended' : status}`, mark, words);
}

export function showDisplay(
  display: Display,
  renderers: Record<string, DisplayRenderer>,
  labels: ChatLabels,
  hasEnded: boolean,
): HTMLElement {
  const isCustom = Object.hasOwn(renderers, display.type);
  // Its label, such as "Pay", would ask for what is no longer due.
  if (hasEnded && !isCustom && display.type === 'link')
    return make('div', 'display ended', make('small', '', labels.linkEnded));
  let content: ReturnType<DisplayRenderer>;
  try {
    content = isCustom ? renderers[display.type]?.(display) : showLink(display);
  } catch (error) {
    // A page's broken renderer must not take the receipts with it.
    reportError(error);
  }
  const ended = hasEnded && make('small', '', labels.ended);
  const card = make('div', ended ? 'display ended' : 'display', content, ended);
  card.hidden = !content;
  return card;
}

function showLink({ type, label, url }: Display): HTMLElement | undefined {
  if (type !== 'link' || typeof url !== 'string') return undefined;
  const text = typeof label === 'string' && label.trim() ? label : url;
  if (!/^https?:\/\//i.test(url)) return make('span', '', text);
  return makeLink('link', url, text);
}

export function makeLink(part: string, url: string, ...content: (Node | string)[]): HTMLElement {
  const attributes = { href: url, title: url, target: '_blank', rel: 'noopener noreferrer' };
  return Object.assign(make('a', part, ...content), attributes);
}
