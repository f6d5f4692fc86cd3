import { createClient, type Client } from 'surehand/client';
import 'surehand/inbox';
import { recallCaller, takeCaller } from './caller.js';
import { openChat, showSuggestions } from './chat-page.js';
import { find, onSubmit } from './dom.js';
import { followStack } from './stack-health.js';
import { showToolChoices, openTools } from './tools-page.js';

const PAGES = ['chat', 'tools', 'inbox'];

recallCaller();
let caller = takeCaller();
const inbox = Object.assign(document.createElement('surehand-inbox'), { pollMs: 1000 });

function connect(url: string): Client {
  return createClient({ url, retries: 1, ...caller });
}

/** Every page drops the last caller at once, and waits for no answer of the stack's to do so. */
function switchCaller(): void {
  const last = caller;
  caller = takeCaller();
  openPages(caller.userId !== last.userId || caller.token !== last.token);
}

function openPages(isNewUser: boolean): void {
  openChat(connect('/agent'), caller, isNewUser);
  openTools(connect('/playground/trial'), caller, isNewUser);
  Object.assign(inbox, { lang: caller.locale, client: connect('/agent') });
}

function readPage(): string {
  return PAGES.find((page) => location.hash === `#${page}`) ?? 'chat';
}

function showPage(): void {
  const current = readPage();
  for (const page of PAGES) {
    find(`${page}-page`).hidden = page !== current;
    find(`${page}-link`).ariaCurrent = String(page === current);
  }
  // It asks the agent for as long as it is on the page.
  find('inbox-page').replaceChildren(...(current === 'inbox' ? [inbox] : []));
}

function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  find('theme').textContent = theme === 'dark' ? 'Light' : 'Dark';
}

find('theme').addEventListener('click', () => {
  const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', theme);
  setTheme(theme);
});
addEventListener('hashchange', showPage);
onSubmit('caller', switchCaller);

setTheme(
  localStorage.getItem('theme') ??
    (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'),
);
showPage();
openPages(false);
find('chat').focus({ preventScroll: true });
followStack(({ model, store, tools, suggestions }) => {
  find('status').textContent = `Model: ${model} · Store: ${store}`;
  showToolChoices(tools);
  showSuggestions(suggestions);
});
