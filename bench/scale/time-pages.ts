import { randomUUID } from 'node:crypto';
import type { Browser, Page } from 'playwright-core';
import { png } from '../../test/support/files.js';
import type { Scale, Time } from './sheet.js';
import type { Shop } from './shop.js';

export async function timePages(
  { stack, url }: Shop,
  scale: Scale,
  time: Time,
  browser: Browser,
): Promise<void> {
  const page = await browser.newPage();
  async function open(element: string, user: string, ready: string): Promise<Page> {
    const given = await fetch(`${stack.url}/token?user=${user}&roles=staff`);
    const body = `<!doctype html><script src="/surehand-${element}.js"></script>
      <surehand-${element} url="${url}" token="${(await given.json()).token}" session-key="long">`;
    await page.route('**/page', (route) => route.fulfill({ contentType: 'text/html', body }));
    await page.goto(`${stack.url}/page`);
    await see(ready);
    return page;
  }
  const see = (selector: string) =>
    page.waitForFunction(
      (wanted) => document.body.firstElementChild?.shadowRoot?.querySelector(wanted),
      selector,
    );
  const clickFor = async (target: string, result: string) => {
    await page.locator(target).first().dispatchEvent('click');
    await see(result);
  };
  async function send(text: string): Promise<void> {
    await page.getByRole('textbox').fill(text);
    const answered = page.waitForResponse((response) => response.url().endsWith('/messages'));
    await page.keyboard.press('Enter');
    await answered;
    await see('.send[aria-disabled=false]');
  }

  const inbox = { prepare: () => open('inbox', 'sam', '.item') };
  await time('Inbox page: open', 'level', inbox.prepare);
  await time('Inbox page: choose an item', 'level', () => clickFor('.item', '.message'), inbox);
  await time('Inbox page: the audit', 'level', () => clickFor('text=Audit', '.record'), inbox);

  const long = { prepare: () => open('chat', 'talker', '.message') };
  const fresh = { prepare: () => open('chat', randomUUID(), '.send[aria-disabled=false]') };
  const file = { name: 'a.png', mimeType: 'image/png', buffer: png(0, 700_000 * scale) };
  await time('Chat: open the long session', 'level', long.prepare);
  await time('Chat: a turn in it', 'level', () => send('Hello.'), long);
  await time('Chat: a long message', 'grows', () => send('A word. '.repeat(1200 * scale)), fresh);
  await time(
    'Chat: a message with a file',
    'grows',
    async () => {
      await page.locator('input[type=file]').setInputFiles(file);
      await send('Look.');
    },
    fresh,
  );
  await page.close();
}
