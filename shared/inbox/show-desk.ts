import { button, make } from '../chat/dom.js';
import type { InboxItem } from '../client/index.js';
import type { Desk } from './desk.js';
import { showAudit } from './show-audit.js';
import { showItem } from './show-item.js';
import { createItemList } from './item-list.js';

/** The two pages, and the buttons that choose between them. */
export function showDesk(desk: Desk): HTMLElement[] {
  const [inbox, audit] = [showInbox(desk), make('div', 'audit')];
  const pages = [
    { page: inbox, tab: button('tab', desk.labels.inbox, () => show(inbox)) },
    { page: audit, tab: button('tab', desk.labels.audit, () => show(audit)) },
  ];
  function show(chosen: HTMLElement): void {
    if (chosen === audit && !audit.firstChild) audit.append(...showAudit(desk));
    for (const { page, tab } of pages) {
      page.hidden = page !== chosen;
      tab.ariaPressed = String(page === chosen);
    }
  }
  show(inbox);
  return [make('div', 'tabs', ...pages.map(({ tab }) => tab)), inbox, audit];
}

/** The list beside the chosen item. Where there is room for only one, the item takes the list's place. */
function showInbox(desk: Desk): HTMLElement {
  const { labels, memory } = desk;
  const list = createItemList(desk, choose, (failed) => {
    // The answer that was just given here has come to nothing.
    if (failed.id === memory.chosen?.id && !memory.chosen.failure) open(failed);
  });
  const pane = make('section', 'pane');
  const element = make('div', 'inbox', list.element, pane);
  let reading = new AbortController();

  function open(item: InboxItem | undefined): void {
    const hadFocus = pane.matches(':focus-within');
    reading.abort();
    reading = new AbortController();
    memory.chosen = item;
    element.classList.toggle('has-item', item !== undefined);
    list.mark(item);
    if (!item) return pane.replaceChildren(make('p', 'notice', labels.choose));
    const signal = AbortSignal.any([desk.signal, reading.signal]);
    const onNext = (): void => choose(list.findNext(item));
    const back = button('back', labels.back, () => choose(undefined));
    pane.replaceChildren(
      back,
      ...showItem({ ...desk, signal }, item, { onEnd: list.lookNow, onNext }),
    );
    if (hadFocus) focusItem();
  }

  function focusItem(): void {
    pane.scrollTop = 0;
    pane.querySelector('h2')?.focus();
  }

  function choose(item: InboxItem | undefined): void {
    const last = memory.chosen;
    open(item);
    if (!item) return list.focus(last);
    focusItem();
    pane.scrollIntoView({ block: 'nearest' });
  }

  pane.addEventListener('keydown', ({ key, isComposing }) => {
    if (key === 'Escape' && !isComposing) choose(undefined);
  });
  open(memory.chosen);
  return element;
}
