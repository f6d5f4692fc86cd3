import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser, Page } from 'playwright-core';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  it,
  onTestFinished,
} from 'vitest';
import { startStack, type Stack } from '../support/stack.js';
import { chromiumPath, launchBrowser } from './browser.js';

if (!chromiumPath) {
  process.stderr.write('SKIPPED: the playground tests need chromium on PATH, or CHROMIUM_BIN.\n');
}

describe.skipIf(!chromiumPath)('the playground', () => {
  let stack: Stack;
  let browser: Browser;
  let page: Page;
  let pageErrors: Error[];

  beforeAll(async () => {
    browser = await launchBrowser();
    stack = await startStack({ store: 'embedded' });
    await fetch(`${stack.url}/status`);
  });
  afterAll(() => Promise.all([browser?.close(), stack?.stop()]));
  beforeEach(async () => {
    page = await browser.newPage();
    pageErrors = [];
    page.on('pageerror', (error) => pageErrors.push(error));
    await page.goto(stack.url);
    await page.getByText(/Model: the offline stand-in .* Store: embedded/).waitFor();
  });
  afterEach(async () => {
    await page.close();
    expect(pageErrors).toEqual([]);
  });

  const read = (selector: string) => page.locator(selector).last().textContent();
  const readAll = (selector: string) => page.locator(selector).allTextContents();
  const expectText = (selector: string) => expect.poll(() => read(selector), { timeout: 20_000 });
  const payment = (amount: string) =>
    `Pay $${amount} on account B-1001 with card 4242 4242 4242 4242, expiry 12/39, cvv 123`;

  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
    await page.locator('#messages[aria-busy=false]').waitFor({ state: 'attached' });
  }
  async function say(text: string) {
    await page.fill('#text', text);
    await press('Enter');
  }
  async function reopen() {
    const sessionId = await page.getAttribute('#sessions [aria-current=true]', 'title');
    await page.reload();
    await page.getByTitle(sessionId!).click();
  }
  async function switchTo(user: string, roles = '') {
    await page.fill('#user', user);
    await page.fill('#roles', roles);
    await press('Enter');
  }
  async function callTool(name: string, args: string) {
    await page.click('#tools-link');
    await page.selectOption('#tool', name);
    await expectText('#tool-manifest').toContain(`"name": "${name}"`);
    await expectText('#tool-answer').toContain('Call the tool');
    await page.fill('#tool-args', args);
    await page.click('#tool-call');
  }
  async function post(path: string, body: object) {
    return (await fetch(stack.url + path, { method: 'POST', body: JSON.stringify(body) })).text();
  }
  const listPayments = () => post('/tools/listPayments', { args: {}, context: { userId: 'demo' } });

  it('streams a payment, shows its repairs and state, and charges on Approve', async () => {
    const response = page.waitForResponse(/\/messages$/);
    await say(payment('49.99'));
    expect((await response).headers()['content-type']).toContain('text/event-stream');
    expect(await read('#prompt')).toContain('Charge 49.99 USD to Visa ending 4242');
    expect(await read('#messages')).not.toContain('Charge 49.99 USD');
    expect(await read('body')).not.toContain('4242 4242');
    expect(await read('#state')).toContain('"billingId": "B-1001"');
    expect(await read('#timeline')).toMatch(/Model step · \d+ ms · \d+ tokens in/);
    const call = page.locator('.call', { hasText: 'processAuthorization' });
    const columns = await call.locator('.pair pre').allTextContents();
    expect(columns.map((text) => JSON.parse(text))).toEqual([
      { billingId: { value: 'B-1001' } },
      { billingId: 'B-1001' },
    ]);
    expect(await call.locator('code').textContent()).toBe('billingId: value-wrapper');
    expect(await listPayments()).not.toContain('49.99');

    await press('Shift+Tab', 'Shift+Tab', 'Enter');
    expect(await read('.turn[open] .call')).toContain('processPaymentSuccess');
    expect(await read('#prompt')).toBe('');
    expect(await listPayments()).toContain('49.99');
    const receipts = [expect.stringMatching(/^✓ Paid 49\.99 USD with Visa ending 4242/)];
    expect(await readAll('.receipt')).toEqual(receipts);
    await reopen();
    await page.locator('.receipt').waitFor();
    expect(await readAll('.receipt')).toEqual(receipts);
  });

  it('keeps a confirmation over a reload, and charges nothing on Decline', async () => {
    await say(payment('17.25'));
    await reopen();
    await expectText('#prompt').toContain('Charge 17.25 USD');
    expect(await read('#timeline')).toContain('processAuthorization');
    await page.focus('#text');
    await press('Shift+Tab', 'Enter');
    expect(await read('.turn[open] .call')).toContain('"code": "declined"');
    expect(await read('.receipt')).toMatch(/^✗ Not done, because you declined.*17\.25 USD/);
    expect(await listPayments()).not.toContain('17.25');
  });

  it('shows the latest of each receipt as text, a cut, and a summary once', async () => {
    const html = '<img src=x onerror=alert(1)>';
    const receipt = (id: string, status: string, text: string) => ({ id, status, text });
    const messages = [
      { role: 'user', text: 'Order both' },
      {
        role: 'model',
        text: 'Ordered.',
        receipts: [receipt('a', 'unknown', 'Tea.'), receipt('b', 'not_done', html)],
        cutShort: true,
      },
      { role: 'user', text: 'Go on' },
      {
        role: 'model',
        text: 'It has a fee.\n\nOrder milk?',
        receipts: [receipt('a', 'done', 'Tea.')],
      },
    ];
    const confirmation = { id: 'c', summary: 'Order milk?' };
    await page.route(/\/sessions\/[^/]+$/, (route) =>
      route.fulfill({ json: { messages, confirmation, state: {} } }),
    );
    await say('Hello');
    expect(await readAll('#messages > *')).toEqual([
      'Order both',
      'Ordered.',
      `✗ ${html}`,
      'Cut short: The agent reached its step limit, so some work may be left undone.',
      'Go on',
      'It has a fee.',
      '✓ Tea.',
    ]);
    expect(await read('#prompt')).toContain('Order milk?');
    expect(await page.locator('img').count()).toBe(0);
  });

  it('keeps a streamed receipt when the turn then fails', async () => {
    const events = [
      { type: 'receipt', id: 'a', status: 'done', text: 'Tea is ordered.' },
      { type: 'error', status: 404, code: 'not_found', title: 'Not Found', detail: 'It is gone.' },
    ];
    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    await page.route(/\/messages$/, (route) =>
      route.fulfill({ contentType: 'text/event-stream', body }),
    );
    await say('Order tea');
    expect(await read('[role=alert]')).toContain('It is gone.');
    expect(await readAll('#messages > *')).toEqual(['Order tea', '✓ Tea is ordered.']);
  });

  it('switches user and roles, and keeps their sessions apart', async () => {
    await switchTo('first', 'staff, admin');
    const request = page.waitForRequest(/\/messages$/);
    await say('Hello');
    expect((await request).headers()).toMatchObject({
      'x-user-id': 'first',
      'x-user-roles': 'staff,admin',
    });
    await switchTo('second');
    await expectText('#sessions').toBe('No sessions yet.');
    expect(await page.locator('.message').count()).toBe(0);
    await switchTo('first');
    await page.click('#sessions button');
    await expectText('.message.user').toBe('Hello');
  });

  it('calls a tool by hand as the chosen user, and names bad JSON', async () => {
    await callTool('processAuthorization', '{"billingId":["B-1001"]}');
    await expectText('#tool-answer').toMatch(/Success.*one-element-list.*To remember/s);
    await switchTo('other');
    await page.click('#tool-call');
    await expectText('#tool-answer').toContain('"status": "Error"');
    await callTool('listGroups', '{');
    await expectText('#tool-answer').toContain('The arguments must be JSON');
  });

  it('keeps HTML from users, models and tools as text', async () => {
    const html = '<img src=x onerror=alert(1)>';
    await switchTo('markup');
    await say(`Save my contact, my name is "${html}"`);
    for (const part of ['.message.user', '.message.model', '.call details', '#state']) {
      expect(await read(part), part).toContain(html);
    }
    await callTool('saveContact', JSON.stringify({ name: html }));
    await expectText('#tool-answer details').toContain(html);
    expect(await page.locator('img').count()).toBe(0);
  });

  it('retries a turn whose answer was lost, without taking it twice', async () => {
    await page.route(/\/messages$/, async (route) => {
      await route.fetch();
      await route.abort();
    });
    await say('Hello');
    expect(await read('[role=alert]')).toContain('did not answer');
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).focus();
    await press('Enter');
    expect(await page.locator('.message.user').allTextContents()).toEqual(['Hello']);
    expect(await page.locator('.message.model').count()).toBe(1);
    expect(await read('#prompt')).toBe('');
  });

  it('fits a screen of 375 px', async () => {
    const findOverflow = () =>
      page.$$eval('html, header, main, main > *, #messages, .card', (elements) =>
        elements
          .filter((each) => each.scrollWidth > each.clientWidth)
          .map((each) => each.id || each.tagName),
      );
    await page.setViewportSize({ width: 375, height: 700 });
    await say('long'.repeat(60));
    await say(payment('3.50'));
    expect(await findOverflow()).toEqual([]);
    await callTool('listGroups', '{}');
    await expectText('#tool-answer').toContain('Success');
    expect(await findOverflow()).toEqual([]);
  });

  it('remembers the theme', async () => {
    await page.getByRole('button', { name: 'Dark' }).click();
    await page.reload();
    expect(await page.getAttribute('html', 'data-theme')).toBe('dark');
  });

  it('cannot be driven from another origin, but can be linked to', async () => {
    const url = `${stack.url}/tools/saveContact`;
    const body = JSON.stringify({ args: { name: 'Demo' }, context: { userId: 'visitor' } });
    expect(await post('/tools/saveContact', JSON.parse(body))).toContain('Success');
    const site = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end(
        `<form method="post" action="${url}" enctype="text/plain"><button>Post</button></form>
         <a href="${stack.url}">Open</a>`,
      ),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close().closeAllConnections());
    const siteUrl = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    await page.goto(siteUrl);

    // The protocol's raw events give the status even of an answer that the page may not read.
    const network = await page.context().newCDPSession(page);
    await network.send('Network.enable');
    async function expectRefusal(act: () => Promise<unknown>) {
      const status = new Promise((resolve) =>
        network.on('Network.responseReceivedExtraInfo', ({ headers, statusCode }) => {
          if (headers['content-type'] !== 'text/html') resolve(statusCode);
        }),
      );
      await act();
      expect(await status).toBe(403);
    }
    const send = (target: string, init: RequestInit) => () =>
      page.evaluate(([to, options]) => fetch(to, options).then(String, String), [
        target,
        init,
      ] as const);
    await expectRefusal(send(url, { method: 'POST', body }));
    await expectRefusal(send(url, { method: 'POST', body, mode: 'no-cors' }));
    await expectRefusal(send(`${stack.url}/status`, { mode: 'no-cors' }));
    await expectRefusal(send(`${stack.url}/agent/sessions`, { headers: { 'x-user-id': 'demo' } }));
    await expectRefusal(() => page.setContent(`<iframe src="${stack.url}"></iframe>`));
    await page.goto(siteUrl);
    await expectRefusal(() => page.click('button'));

    await page.goto(siteUrl);
    await page.click('a');
    await expectText('#status').toContain('Store: embedded');
  });
});
