import { readFileSync } from 'node:fs';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { createClient } from 'surehand/client';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { png } from '../support/files.js';
import { startStack, type Stack } from '../support/stack.js';
import { createStaffProject } from '../support/staff-project.js';
import { chromiumPath, launchBrowser } from './browser.js';

const SUMMARY = 'Send a <b>voucher</b> for 80.00?';

describe.skipIf(!chromiumPath)('the playground, with staff', () => {
  let stack: Stack;
  let browser: Browser;
  let context: BrowserContext;
  let customer: Page;
  let staff: Page;
  let pageErrors: Error[];

  beforeAll(async () => {
    browser = await launchBrowser();
    stack = await startStack({
      store: 'embedded',
      project: createStaffProject({}, 'files: true,'),
    });
  });
  afterAll(() => Promise.all([browser?.close(), stack?.stop()]));
  beforeEach(async () => {
    // Two windows of one browser, which share cookies and localStorage.
    context = await browser.newContext();
    pageErrors = [];
    context.on('weberror', (error) => pageErrors.push(error.error()));
    [customer, staff] = [await context.newPage(), await context.newPage()];
    await Promise.all([customer.goto(stack.url), staff.goto(`${stack.url}/#inbox`)]);
    await become(staff, 'sam', 'staff');
  });
  afterEach(async () => {
    for (const page of [customer, staff]) expect(await page.locator('b, i').count()).toBe(0);
    await context.close();
    expect(pageErrors).toEqual([]);
  });

  const connect = (userId: string) =>
    createClient({ url: `${stack.url}/agent`, userId, roles: ['staff'] });
  const expectAll = (page: Page, selector: string) =>
    expect.poll(() => page.locator(selector).allTextContents(), { timeout: 30_000 });
  const press = (page: Page, name: string) =>
    page.getByRole('button', { name, exact: true }).click();
  const settle = () => customer.locator('#chat .send[aria-disabled=false]').waitFor();

  async function become(page: Page, user: string, roles: string) {
    await page.fill('#user', user);
    await page.fill('#roles', roles);
    await press(page, 'Switch');
  }
  async function say(text: string) {
    await customer.fill('#chat textarea', text);
    await customer.press('#chat textarea', 'Enter');
    await settle();
  }
  async function refer() {
    await say('voucher');
    await press(customer, 'Approve');
    await settle();
    await staff.click('#inbox-items button');
    await expectAll(staff, '.transcript .message.user').toContain('voucher');
  }

  it('lets another window approve, and finds that in the audit', async () => {
    await refer();
    await expectAll(staff, '#inbox-item .summary').toEqual([SUMMARY]);
    await staff.getByLabel('Note for the audit').fill('<i>Checked</i>');
    await press(staff, 'Approve');
    await expectAll(staff, '.outcome').toEqual([expect.stringContaining('You approved it.')]);
    await expectAll(customer, '.receipt.done .text').toEqual(['The voucher is sent.']);
    await expectAll(customer, '#chat .withdraw').toEqual([]);
    await expectAll(staff, '#inbox-items li').toEqual(['Nothing waits for staff.']);

    await Promise.all([staff.reload(), customer.reload()]);
    await expectAll(customer, '.receipt').toHaveLength(1);
    await staff.click('#audit-link');
    await expectAll(staff, '.record:first-child .answer').toEqual([
      expect.stringMatching(/^Approved by demo/),
      expect.stringMatching(/^Approved by sam, .*: <i>Checked<\/i>$/),
    ]);
  });

  it('tells the user the note of a refusal', async () => {
    await refer();
    await staff.getByLabel('Note for the audit').fill('Too <b>soon</b>');
    await press(staff, 'Refuse');
    await expectAll(customer, '.receipt.not_done').toEqual([expect.stringMatching(/Too <b>soon/s)]);
  });

  it('carries a hand-over both ways, with a file and no empty bubble', async () => {
    await say('person');
    await staff.click('#inbox-items button');
    await say('Is <b>anyone</b> there?');
    await expectAll(staff, '.transcript .user').toEqual(['person', 'Is <b>anyone</b> there?']);
    await staff.getByLabel('Reply to the user').fill('I am <i>here</i>.');
    await press(staff, 'Reply');
    await expectAll(staff, '.message.staff').toEqual(['I am <i>here</i>.']);
    await expectAll(customer, '.message.staff .text').toEqual(['I am <i>here</i>.']);
    await expectAll(customer, '#chat .withdraw').toEqual(['Back to the assistant']);
    const photo = { name: '<b>chair.html', mimeType: 'image/png', buffer: png() };
    await customer.setInputFiles('#chat [type=file]', photo);
    await say('');
    const [download] = await Promise.all([
      staff.waitForEvent('download'),
      press(staff, 'Download <b>chair.html'),
    ]);
    expect(download.suggestedFilename()).toMatch(/chair\.html\.png$/);
    expect(readFileSync(await download.path())).toEqual(photo.buffer);
    await press(staff, 'Close');
    await expectAll(customer, '.message .text').toEqual([
      'person',
      expect.stringContaining('I have asked a member of staff'),
      'Is <b>anyone</b> there?',
      'I am <i>here</i>.',
      expect.stringContaining('the assistant is back'),
    ]);
    await expectAll(customer, '#chat .withdraw').toEqual([]);
  });

  it('explains no roles, an own request and a withdrawal', async () => {
    await refer();
    await customer.click('#inbox-link');
    await customer.getByText('and you have none').waitFor();
    await customer.click('#audit-link');
    await customer.getByText('None of your roles may read the audit').waitFor();
    await customer.click('#chat-link');

    await become(staff, 'demo', 'staff');
    await staff.click('#inbox-items button');
    await expectAll(staff, '.outcome').toEqual([expect.stringContaining('You asked for this')]);
    await expectAll(staff, '#inbox-item button').toEqual([]);
    await press(customer, 'Withdraw');
    await expectAll(customer, '.receipt').toEqual([expect.stringContaining('was withdrawn')]);
    await expectAll(staff, '.outcome').toEqual([expect.stringContaining('has withdrawn it')]);
  });

  it('explains a lost race', async () => {
    await refer();
    await staff.route(/\/answer$/, async (route) => {
      const kim = connect('kim');
      await kim.inboxItem((await kim.listInbox()).items[0].id).refuse();
      await route.continue();
    });
    await press(staff, 'Approve');
    await expectAll(staff, '.outcome').toEqual([
      '"kim" has already refused it. Only the first answer counts.',
    ]);
    expect(await staff.getByRole('button', { name: 'Refuse' }).isDisabled()).toBe(true);
  });

  it('explains an expiry', async () => {
    await refer();
    await staff.route(/\/inbox\/\w+/, (route) =>
      route.fulfill({ status: 409, json: { code: 'item_expired' } }),
    );
    await expectAll(staff, '.outcome').toEqual([expect.stringContaining('time has run out')]);
    await press(customer, 'Withdraw');
    await expectAll(customer, '#chat .withdraw').toEqual([]);
  });

  it('filters the audit, and reads its older pages', async () => {
    for (const userId of ['ana', 'ben']) {
      for (let count = 0; count < 26; count++)
        await (await connect(userId).createSession()).send('stamp');
    }
    async function search(user: string, tool: string) {
      await staff.fill('#audit-user', user);
      await staff.fill('#audit-tool', tool);
      await press(staff, 'Search');
    }
    await staff.click('#audit-link');
    await search('', 'stamp');
    await expectAll(staff, '.record').toHaveLength(50);
    await press(staff, 'Older…');
    await expectAll(staff, '.record').toHaveLength(52);
    await search('ana', '');
    await expectAll(staff, '.record').toHaveLength(26);
    await search('ana', 'voucher');
    await expectAll(staff, '#audit-records p').toEqual(['No records match.']);
  });
});
