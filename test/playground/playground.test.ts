import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createClient } from 'surehand/client';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startStack, type Stack } from '../support/stack.js';
import { chromiumPath } from './browser.js';
import { useWindows, type Playground } from './drive.js';

if (!chromiumPath) {
  process.stderr.write('SKIPPED: the playground tests need chromium on PATH, or CHROMIUM_BIN.\n');
}

describe.skipIf(!chromiumPath)('the playground, on the reference app', () => {
  const open = useWindows();
  let stack: Stack;
  let ui: Playground;

  beforeAll(async () => void (stack = await startStack({ store: 'embedded' })));
  afterAll(() => stack?.stop());
  beforeEach(async () => void (ui = await open(stack.url)));

  const payment = (amount: string) =>
    `Pay $${amount} on account B-1001 with card 4242 4242 4242 4242, expiry 12/39, cvv 123`;
  const connect = () => createClient({ url: `${stack.url}/agent`, userId: 'demo' });
  async function post(path: string, body: object) {
    return (await fetch(stack.url + path, { method: 'POST', body: JSON.stringify(body) })).text();
  }
  const listPayments = () => post('/tools/listPayments', { args: {}, context: { userId: 'demo' } });

  it("suggests a scenario's payment, shows its repairs and state, and charges on Approve", async () => {
    await ui.expectAll('.suggestion').toHaveLength(4);
    await ui.page.locator('.suggestion', { hasText: 'Pay $25 on B-1001' }).click();
    await ui.expectText('.confirmation').toContain('Charge 25.00 USD to Visa ending 4242');
    await ui.expectText('#state').toContain('"billingId": "B-1001"');
    await ui.expectText('#sessions .title').toMatch(/^Pay \$25.*Visa •••• 4242[^<]*$/);
    expect(await ui.readAll('#inspector, #sessions, #chat .log')).not.toContainEqual(
      expect.stringContaining('4242 4242'),
    );
    await ui.expectText('#timeline').toMatch(/Model step · \d+ ms · \d+ tokens in/);
    const call = ui.page.locator('.call', { has: ui.page.getByText('processAuthorization') });
    const columns = await call.locator('.pair pre').allTextContents();
    expect(columns.map((text) => JSON.parse(text))).toEqual([
      { billingId: { value: 'B-1001' } },
      { billingId: 'B-1001' },
    ]);
    expect(await call.locator('code').textContent()).toBe('billingId: value-wrapper');
    expect(await listPayments()).not.toContain('25.00');

    await ui.press('Approve');
    await ui.expectAll('.receipt.done .text').toEqual([expect.stringMatching(/^Paid 25\.00 USD/)]);
    await ui.settle();
    await ui
      .expectAll('.turn[open] .call .row:first-child')
      .toEqual([expect.stringContaining('processPaymentSuccess')]);
    expect(await listPayments()).toContain('25.00');
  });

  it('keeps the session and its confirmation over a reload, and charges nothing on Decline', async () => {
    await ui.say(payment('17.25'));
    await ui.page.reload();
    await ui.expectText('.confirmation').toContain('Charge 17.25 USD');
    await ui.expectText('#timeline').toContain('processAuthorization');
    await ui.press('Decline');
    await ui.expectText('.receipt.not_done').toMatch(/you declined.*17\.25 USD/);
    await ui.expectText('.turn[open] .call').toContain('"code": "declined"');
    expect(await listPayments()).not.toContain('17.25');
  });

  it("takes away the last user's Approve, sessions and values, even while the stack is down", async () => {
    await ui.say(payment('18.50'));
    await ui.expectText('#state').toContain('B-1001');
    await ui.page.route('**/*', (route) => route.abort());
    await ui.expectText('#stack-problem').toContain('The local stack does not answer');
    await ui.switchTo({ user: 'second', roles: 'staff, admin' });
    expect(await ui.readAll('.approve, .message, .call, #sessions .title, #state pre')).toEqual([]);

    await ui.page.unrouteAll();
    await ui.expectText('#stack-problem').toBe('');
    const request = ui.page.waitForRequest(/\/messages$/);
    await ui.say('Hello');
    expect((await request).headers()).toMatchObject({
      'x-user-id': 'second',
      'x-user-roles': 'staff,admin',
    });
    await ui.page.reload();
    expect(await ui.page.inputValue('#user')).toBe('second');
    await ui.expectAll('#sessions .title').toEqual(['Hello']);
    await ui.expectAll('.message.user .text').toEqual(['Hello']);
  });

  it('puts the charge of a retried turn in the timeline, once', async () => {
    await ui.say(payment('19.75'));
    await ui.page.route(
      /\/confirmations\//,
      async (route) => {
        await route.fetch();
        await route.abort();
      },
      { times: 1 },
    );
    await ui.press('Approve');
    await ui.expectText('.receipt.done').toContain('Paid 19.75 USD');
    await ui.settle();
    await ui.expectText('.turn[open]').toContain('The connection was lost');
    expect(await ui.readAll('.turn[open] .call .row')).toEqual(['processPaymentSuccess']);
    expect((await listPayments()).match(/19\.75/g)).toHaveLength(1);
  });

  it('explains a confirmation that a message cancels, and one that was answered elsewhere', async () => {
    await ui.say(payment('5.10'));
    await ui.say('Show me the groups');
    await ui.expectText('#chat .notice').toBe('Your message cancelled the request for approval.');

    await ui.press('New session');
    await ui.say(payment('5.20'));
    await ui.expectText('#sessions [aria-current=true]').toContain('5.20');
    const session = connect().session(await ui.sessionId());
    await session.decline((await session.read()).confirmation!.id);
    await ui.expectText('#chat .notice').toContain('already answered');
    await ui.expectText('.turn[open] .call').toContain('"code": "declined"');
  });

  it("names sessions by their first messages, and shows the user's values in a new one", async () => {
    const html = '<img src=x onerror=alert(1)>';
    const first = `Save my contact, my name is "${html}"`;
    await ui.switchTo({ user: 'markup' });
    await ui.say(first);
    for (const part of ['.message.user', '.call details', '#state'])
      await ui.expectText(part).toContain(html);
    await ui.press('New session');
    await ui.expectAll('.message').toEqual([]);
    await ui.expectText('#state').toContain(html);
    await ui.say('Hello');
    await ui.expectAll('#sessions .title').toEqual(['Hello', first]);
    await ui.page.locator('#sessions button').last().click();
    await ui.expectAll('.message.user .text').toEqual([first]);
    expect(await ui.page.locator('img').count()).toBe(0);
  });

  it('asks for approval in the chosen language', async () => {
    await ui.switchTo({ locale: 'es', 'time-zone': 'America/Mexico_City' });
    const request = ui.page.waitForRequest(/\/messages$/);
    await ui.say(payment('6.40'));
    expect((await request).headers()['x-user-time-zone']).toBe('America/Mexico_City');
    await ui.expectAll('.approve').toEqual(['Aprobar']);
    await ui.expectText('.confirmation .summary').toContain('¿');
  });

  it('puts the receipt of a paid link into the open chat', async () => {
    await ui.say('Send me a link to pay 49.99 on B-1001');
    await ui.expectAll('.receipt.pending').toHaveLength(1);
    const [checkout] = await Promise.all([
      ui.page.context().waitForEvent('page'),
      ui.page.click('.display a'),
    ]);
    await checkout.fill('[name=card]', '4242 4242 4242 4242');
    await checkout.press('[name=card]', 'Enter');
    await ui.page.bringToFront();
    await ui.expectAll('.receipt .text').toEqual([expect.stringMatching(/^Paid 49\.99 USD/)]);
    expect(await ui.readAll('.display.ended')).toEqual(['This link is no longer active.']);
    const ending = /^Later: Paid 49\.99 USD.*sendPaymentLinkSuccess/s;
    await ui.expectText('.turn[open]').toMatch(ending);
    await ui.page.reload();
    await ui.expectText('#timeline').toMatch(ending);
  });

  it("says on the sandbox's page why a link is closed", async () => {
    await ui.say('Send me a link to pay 12.34 on B-1001');
    const replaced = await ui.page.getAttribute('.display a', 'href');
    await ui.say(payment('12.34'));
    await ui.press('Approve');
    await ui.expectText('.receipt.done').toContain('Paid 12.34');
    await ui.page.goto(replaced);
    await ui.expectText('body').toContain('replaced by a newer payment');
  });

  it("finishes a card's payment after the bank's challenge", async () => {
    await ui.say('Pay $30 on B-1001 with 4000 0027 6000 3184, expiry 12/39, cvc 123');
    await ui.press('Approve');
    const [bank] = await Promise.all([
      ui.page.context().waitForEvent('page'),
      ui.page.getByRole('link', { name: 'Confirm with your bank' }).click(),
    ]);
    await bank.getByRole('button', { name: 'Confirm the payment' }).click();
    await ui.page.bringToFront();
    await ui.expectAll('.receipt .text').toEqual([expect.stringMatching(/^Paid 30\.00 USD/)]);
  });

  const status = '#tool-timeline .turn[open] .row:first-child .badge';

  it('pays on the Tools page with the samples as they are, after a Decline', async () => {
    await ui.callTool('processPayment');
    await ui.expectText('#tool-timeline').toContain('processAuthorization');
    await ui.callTool('processAuthorization');
    await ui.expectAll(status).toEqual(['Success']);
    const before = await listPayments();
    await ui.callTool('processPayment');
    await ui.press('Decline');
    await ui.expectText('#tool-chat .receipt').toContain('you declined');
    expect(await listPayments()).toBe(before);

    await ui.callTool('processPayment');
    await ui.press('Approve');
    await ui.expectAll(status).toEqual(['Success']);
    await ui.callTool('getPayment');
    await ui.expectText('#tool-timeline .turn[open] .call').toMatch(/^getPaymentSuccess.*49\.99/s);
  });

  it("drops the last user's Approve and results on the Tools page, and names bad JSON", async () => {
    await ui.callTool('processAuthorization', '{"billingId":["B-1001"]}');
    await ui.expectText('#tool-timeline').toMatch(/Success.*one-element-list/s);
    const card = { cardNumber: 4242424242424242, expiry: '12/39', cvv: '123' };
    await ui.callTool('processPayment', JSON.stringify({ amount: 7.5, ...card }));
    await ui.expectText('#tool-chat .confirmation').toContain('7.50 USD to Visa ending 4242');
    await ui.switchTo({ user: 'other' });
    expect(await ui.readAll('.approve, .call')).toEqual([]);
    await ui.callTool('processAuthorization');
    await ui.expectText('#tool-timeline').toContain('"code": "not_found"');
    for (const text of ['{', '[]']) {
      await ui.callTool('processAuthorization', text);
      await ui.expectText('#tool-error').toContain('The arguments must be JSON');
    }
  });

  it('fits a screen of 375 px, and remembers the theme', async () => {
    const findOverflow = () =>
      ui.page.$$eval('html, header, #caller, main, main > *, .log, .card', (elements) =>
        elements
          .filter((each) => each.scrollWidth > each.clientWidth)
          .map((each) => each.id || each.tagName),
      );
    await ui.page.setViewportSize({ width: 375, height: 700 });
    await ui.say('long'.repeat(60));
    await ui.say(payment('3.50'));
    expect(await findOverflow()).toEqual([]);
    await ui.callTool('processAuthorization');
    await ui.expectText('#tool-timeline').toContain('Success');
    expect(await findOverflow()).toEqual([]);

    await ui.press('Dark');
    await ui.page.reload();
    expect(await ui.page.getAttribute('html', 'data-theme')).toBe('dark');
  });

  it('cannot be driven from another origin, but can be linked to', async () => {
    const { page } = ui;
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
    await expectRefusal(send(`${stack.url}/playground/health`, {}));
    await expectRefusal(send(`${stack.url}/agent/sessions`, { headers: { 'x-user-id': 'demo' } }));
    await expectRefusal(() => page.setContent(`<iframe src="${stack.url}"></iframe>`));
    await page.goto(siteUrl);
    await expectRefusal(() => page.click('button'));

    await page.goto(siteUrl);
    await page.click('a');
    await ui.expectText('#status').toContain('Store: embedded');
  });
});
