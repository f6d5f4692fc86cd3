import { button, createList, make, makeName, makeText, type Item } from '../chat/dom.js';
import type { InboxItem, InboxList } from '../client/index.js';
import type { Desk } from './desk.js';
import { keepLooking } from './keep-looking.js';
import { showKind } from './show-facts.js';
import { showTime } from './show-parts.js';

const PAUSE_MS = 5000;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export interface ItemList {
  element: HTMLElement;
  lookNow: () => void;
  mark(item: InboxItem | undefined): void;
  focus(item: InboxItem | undefined): void;
  findNext(item: InboxItem): InboxItem | undefined;
}

/** What was approved and not done, and then what waits. It is one stop for Tab, and arrows move in it. */
export function createItemList(
  desk: Desk,
  choose: (item: InboxItem) => void,
  onFailed: (item: InboxItem) => void,
): ItemList {
  const { client, labels, memory } = desk;
  const rows = Object.assign(make('div', 'rows'), { role: 'group', ariaLabel: labels.inbox });
  const spoken = Object.assign(make('p', 'unseen'), { role: 'status' });
  const drawRows = createList(rows);
  const listButtons = (): HTMLButtonElement[] => [...rows.querySelectorAll('button')];
  let items: InboxItem[] = [];
  let pages = 1;

  async function read(list: (cursor?: string) => Promise<InboxList>): Promise<InboxList> {
    let found = await list();
    for (let page = 1; page < pages && found.nextCursor; page++) {
      const next = await list(found.nextCursor);
      found = { ...next, items: [...found.items, ...next.items] };
    }
    return found;
  }

  async function look(): Promise<void> {
    const [failed, open] = await Promise.all([
      read((cursor) => client.listFailed({ cursor })),
      read((cursor) => client.listInbox({ cursor })),
    ]);
    if (desk.signal.aborted) return;
    items = [...failed.items, ...open.items];
    const entries: Item[] = items.map((item) => ({
      key: `${item.id} ${item.failure?.at}`,
      draw: () => showRow(item),
    }));
    if (failed.nextCursor || open.nextCursor)
      entries.push({ key: 'more', draw: () => button('more', labels.more, readMore) });
    else if (items.length === 0)
      entries.push({ key: 'empty', draw: () => make('p', 'notice', labels.empty) });

    const focused = listButtons().findIndex((row) => row.matches(':focus'));
    const added = drawRows(entries).filter((row) => row.matches('.failed'));
    if (added.length > 0) spoken.textContent = added.map((row) => row.textContent).join(' ');
    mark(memory.chosen);
    if (focused >= 0 && !rows.matches(':focus-within'))
      (listButtons()[focused] ?? listButtons().at(-1) ?? rows).focus();
    failed.items.forEach(onFailed);
  }

  function readMore(): void {
    pages++;
    lookNow();
  }

  function showRow(item: InboxItem): HTMLElement {
    const row = button(item.failure ? 'item failed' : 'item', '', () => choose(item));
    row.append(
      make('strong', '', showKind(labels, item), ' · ', makeName(item.userId), ' '),
      makeText('span', 'excerpt', `${item.summary} `),
      make('small', '', showTime(desk, item.failure?.at ?? item.createdAt)),
    );
    return Object.assign(row, { value: item.id });
  }

  function findStop(item: InboxItem | undefined): HTMLElement | undefined {
    return listButtons().find(({ value }) => value === item?.id) ?? listButtons()[0];
  }

  function mark(item: InboxItem | undefined): void {
    const stop = rows.querySelector(':focus') ?? findStop(item);
    for (const row of listButtons()) {
      row.ariaCurrent = String(row.value === item?.id);
      row.tabIndex = row === stop ? 0 : -1;
    }
  }

  rows.tabIndex = -1;
  rows.addEventListener('focusin', () => mark(memory.chosen));
  rows.addEventListener('keydown', (event) => {
    const all = listButtons();
    const from = all.indexOf(event.target as HTMLButtonElement);
    const to = { Home: 0, End: all.length - 1 }[event.key] ?? from + (MOVES[event.key] ?? NaN);
    if (!all[to]) return;
    event.preventDefault();
    all[to].focus();
  });
  drawRows([{ key: 'loading', draw: () => make('p', 'progress', labels.loading) }]);
  // Each page that is shown is read again, so more of them make the pause longer.
  const { element, lookNow } = keepLooking(desk, () => (desk.pollMs ?? PAUSE_MS) * pages, look);

  return {
    element: make('div', 'items', element, rows, spoken),
    lookNow,
    mark,
    focus: (item) => (findStop(item) ?? rows).focus(),
    findNext({ id }) {
      const others = items.filter((other) => other.id !== id);
      return others.find((other) => other.id > id) ?? others[0];
    },
  };
}
