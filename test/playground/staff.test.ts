import { readFileSync } from 'node:fs';
import type { Browser, BrowserContext, Page } from 'playwright-core';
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
    await staff.click('.item');
    await expectAll(staff, 'surehand-inbox .user .text').toContain('voucher');
  }

  it('lets another window approve, and finds that in the audit', async () => {
    await refer();
    await expectAll(staff, '.facts .summary').toEqual([SUMMARY]);
    await staff.getByLabel('Note for the audit').fill('<i>Checked</i>');
    await press(staff, 'Approve');
    await expectAll(staff, '.outcome').toEqual([expect.stringContaining('You approved it.')]);
    await expectAll(customer, '.receipt.done .text').toEqual(['The voucher is sent.']);
    await expectAll(customer, '#chat .withdraw').toEqual([]);
    await expectAll(staff, '.rows').toEqual(['Nothing waits for your roles.']);

    await Promise.all([staff.reload(), customer.reload()]);
    await expectAll(customer, '.receipt').toHaveLength(1);
    await press(staff, 'Audit');
    await expectAll(staff, '.record:first-child .answer').toEqual([
      expect.stringMatching(/^Approved by demo/),
      expect.stringMatching(/^Approved by sam .* <i>Checked<\/i>$/),
    ]);
  });

  it('carries a hand-over both ways, with a file and no empty bubble', async () => {
    await say('person');
    await staff.click('.item');
    await say('Is <b>anyone</b> there?');
    await expectAll(staff, 'surehand-inbox .user .text').toEqual([
      'person',
      'Is <b>anyone</b> there?',
    ]);
    await staff.getByLabel('Reply to the user').fill('I am <i>here</i>.');
    await press(staff, 'Send');
    await expectAll(staff, '.message.staff .text').toEqual(['I am <i>here</i>.']);
    await expectAll(customer, '.message.staff .text').toEqual(['I am <i>here</i>.']);
    await expectAll(customer, '#chat .withdraw').toEqual(['Back to the assistant']);
    const photo = { name: '<b>chair.html', mimeType: 'image/png', buffer: png() };
    await customer.setInputFiles('#chat [type=file]', photo);
    await say('');
    const [download] = await Promise.all([
      staff.waitForEvent('download'),
      press(staff, 'Download: <b>chair.html'),
    ]);
    expect(download.suggestedFilename()).toMatch(/chair\.html\.png$/);
    expect(readFileSync(await download.path())).toEqual(photo.buffer);
    await press(staff, 'Back to the assistant');
    await expectAll(customer, '.message .text').toEqual([
      'person',
      expect.stringContaining('I have asked a member of staff'),
      'Is <b>anyone</b> there?',
      'I am <i>here</i>.',
      expect.stringContaining('the assistant is back'),
    ]);
    await expectAll(customer, '#chat .withdraw').toEqual([]);
  });
});
