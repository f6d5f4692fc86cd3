import { describe, expect, it } from 'vitest';
import { failure, success } from '../../shared/index.js';
import { chromiumPath } from '../playground/browser.js';
import { spyTool } from '../support/agent.js';
import { refundTool } from '../support/staff.js';
import { PHONE, useInbox } from './open-inbox.js';

/** Its second step has no way to find out what became of it. */
function shipTool() {
  const labels = [];
  const tool = spyTool('ship', {
    async run(_, { step }) {
      await step('pack the <i>box</i>', { run: () => 1 });
      const parcel = await step('book the carrier', {
        run: () => Promise.reject(new Error('Lost')),
      });
      await step('print the label', { run: () => labels.push(parcel) });
      return success({}, { receipt: 'Shipped.' });
    },
  });
  return { ...tool, labels };
}

describe.skipIf(!chromiumPath)("a day's work in the inbox", () => {
  const startOffice = useInbox();

  async function startDay() {
    const ship = shipTool();
    const office = await startOffice({ tools: [ship] });
    const sessions = [
      await office.request('ann', 'refund', { amount: 80 }),
      await office.request('ben', 'refund', { amount: 90 }),
      await office.request('cy', 'askForPerson', { note: 'They are <i>upset</i>.' }),
      await office.request('di', 'ship'),
    ];
    async function expectAllDone() {
      const [ann, ben, cy, di] = sessions;
      const receipt = (session) =>
        expect.poll(() => office.lastReceipt(session), { timeout: 20_000 });
      await receipt(ann).toMatchObject({ status: 'done', text: 'Refunded 80.' });
      await receipt(ben).toMatchObject({
        status: 'not_done',
        text: expect.stringContaining('Too late'),
      });
      await receipt(di).toMatchObject({ status: 'done', text: 'Shipped.' });
      expect(ship.labels).toEqual([{ id: 7 }]);
      const { messages, waiting } = await cy.read();
      expect(messages.filter(({ role }) => role === 'staff')).toMatchObject([{ text: 'Hello' }]);
      expect(waiting).toEqual([]);
    }
    return { ...office, expectAllDone };
  }

  it('is done by keyboard alone', async () => {
    const { open, expectAllDone } = await startDay();
    const { page, expectAll } = await open();
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    const reach = async (heading) => {
      await expectAll('h2:focus').toEqual([heading]);
      await page.locator('.controls .button').first().waitFor();
    };
    const next = async () => {
      await page.locator('.outcome:focus .next').waitFor();
      await keys('Tab', 'Enter');
    };
    await expectAll('.item').toHaveLength(4);
    await keys('Tab', 'Tab', 'Tab', 'ArrowDown', 'Enter');
    await reach('Approval · ben');
    await keys('Escape', 'ArrowUp', 'Enter');
    await reach('Approval · ann');
    await keys('Tab', 'Tab', 'Enter');
    await next();

    await reach('Approval · ben');
    await keys('Tab');
    await page.keyboard.type('Too late');
    await keys('Tab', 'Tab', 'Space');
    await next();

    await reach('Hand-over · cy');
    await keys('Tab', 'Tab');
    await page.keyboard.type('Hello\n');
    await expectAll('.message.staff .text').toEqual(['Hello']);
    await keys('Tab', 'Tab', 'Tab', 'Enter');
    await next();

    await reach('Stuck · di');
    await keys('Tab');
    await page.keyboard.type('{ "id": 7 }');
    await keys('Tab', 'Tab', 'Enter');
    await next();
    await expectAll('.rows').toEqual(['Nothing waits for your roles.']);
    await expectAllDone();
  });

  it('is done on a phone, where a chosen item comes into view', async () => {
    const { open, expectAllDone } = await startDay();
    const { page, expectAll, press, choose } = await open(PHONE);
    async function see(text) {
      await choose(text);
      await page.locator('.controls .button').first().waitFor();
      const { y, height } = await page.locator('.summary').boundingBox();
      expect([y >= 0, y + height <= 640]).toEqual([true, true]);
      const tooWide = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length;
      expect(await page.locator('html, .pane, .log').evaluateAll(tooWide)).toBe(0);
    }
    await see('di');
    await expectAll('.reason').toEqual(['Its answer was lost. Look for its key at the provider.']);
    await expectAll('.step').toEqual([
      expect.stringMatching(/^pack the <i>box<\/i> DoneKey at the provider: \w+/),
      expect.stringMatching(/^book the carrier Outcome unknownKey at the provider: \w+/),
    ]);
    const result = page.getByLabel('as JSON');
    await result.fill('parcel 7');
    await press('It happened');
    expect(await result.evaluate((input) => input.validationMessage)).toContain('must be JSON');
    await result.fill('{ "id": 7 }');
    await press('It happened');
    await press('Next item');
    await expectAll('h2').toEqual(['Approval · ann']);
    await press('Approve');
    await press('Back to the list');
    await see('Refund 90');
    await page.getByLabel('Note for the audit').fill('Too late');
    await press('Refuse');
    await press('Back to the list');
    await see('upset');
    await page.getByLabel('Reply to the user').fill('Hello');
    await press('Send');
    await expectAll('.message.staff .text').toEqual(['Hello']);
    await press('Back to the assistant');
    await expectAllDone();
  });

  it('tells of an approved call that failed, and says so when the request comes back', async () => {
    const tool = refundTool({ run: () => failure('closed', 'The account is <b>closed</b>.') });
    const { open, request } = await startOffice({ tool });
    await request('ann', 'refund', { amount: 80 });
    const { expectAll, press, choose } = await open();
    await choose('ann');
    await press('Approve');
    await expectAll('h2').toEqual(['Approved, not done · ann']);
    await expectAll('.reason').toEqual(['The account is <b>closed</b>.']);
    await press('Take off the list');
    await expectAll('.item').toEqual([]);

    await request('ann', 'refund', { amount: 80 });
    await choose('ann');
    await expectAll('.earlier').toEqual([
      expect.stringMatching(
        /^Asked before.*The account is <b>closed.*Refund 80\?.*Approved by sam/,
      ),
    ]);
  });

  it('searches the audit by user, tool and day, with names and zones', async () => {
    const stamp = spyTool('stamp');
    const { open, request, as, firstItem } = await startOffice({ tools: [stamp] });
    for (let count = 0; count < 51; count++) await request(count ? 'ben' : 'cy', 'stamp');
    await request('ann', 'refund', { amount: 80 });
    const answer = { approve: false, note: '<i>No</i>' };
    await as('kim').request('POST', `/inbox/${(await firstItem()).id}/answer`, answer);
    const timezoneId = 'Pacific/Kiritimati';
    const { page, expectAll, press } = await open({ timezoneId });
    async function search(fields) {
      for (const [label, value] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).fill(value);
      await press('Search');
    }
    await press('Audit');
    await expectAll('.record:first-child .answer').toEqual([
      expect.stringMatching(/^Approved by ann · .* GMT\+14$/),
      expect.stringMatching(/^Refused by kim · .* GMT\+14 <i>No<\/i>$/),
    ]);
    await press('Show more');
    await expectAll('.record').toHaveLength(52);
    const day = (later) =>
      new Date(Date.now() + later * 86_400_000).toLocaleDateString('sv', { timeZone: timezoneId });
    await search({ User: ' cy ', From: day(-1), To: day(0) });
    await expectAll('.record').toHaveLength(1);
    await search({ Tool: 'refund' });
    await expectAll('.audit .notice').toEqual(['No records match.']);
    await search({ User: '' });
    await expectAll('.record').toHaveLength(1);
    await search({ From: day(1), To: '' });
    await expectAll('.audit .notice').toEqual(['No records match.']);
  });
});
