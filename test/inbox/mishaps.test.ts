import { describe, expect, it } from 'vitest';
import { stopAgent } from '../chat/open-chat.js';
import { chromiumPath } from '../playground/browser.js';
import { refundTool } from '../support/staff.js';
import { useInbox } from './open-inbox.js';

describe.skipIf(!chromiumPath)('the inbox', () => {
  const startOffice = useInbox();

  it('keeps a draft over another item, a new list, the audit and an outage, but not for the next user', async () => {
    const { agent, open, request } = await startOffice();
    await request('ann', 'askForPerson');
    const { page, expectAll, press, choose } = await open();
    const reply = page.getByLabel('Reply to the user');
    await choose('ann');
    await reply.fill('Half a');
    await request('ben', 'refund', { amount: 80 });
    await expectAll('.item').toHaveLength(2);
    await page.keyboard.type(' thought');
    await choose('ben');
    await page.getByLabel('Note for the audit').fill('Looks fine');
    await press('Audit');
    await press('Inbox');
    await choose('ann');
    const restart = await stopAgent(page, agent);
    await expectAll('.items .failure p').toEqual(['The connection was lost.']);
    await restart();
    await expectAll('.failure').toEqual([]);
    expect(await reply.inputValue()).toBe('Half a thought');
    await choose('ben');
    expect(await page.getByLabel('Note for the audit').inputValue()).toBe('Looks fine');

    await page.evaluate(`inbox.token = 'kim'`);
    await choose('ann');
    expect(await reply.inputValue()).toBe('');
    await page.evaluate(`inbox.token = 'ann'`);
    await expectAll('.rows').toEqual(['Nothing waits for your roles.']);
    await expectAll('.message').toEqual([]);
  });

  it('clears a draft when a token function begins to speak for another user', async () => {
    const authenticate = ({ headers }) => {
      const [name, payload] = headers.authorization.slice('Bearer '.length).split('.');
      return { userId: payload ? JSON.parse(atob(payload)).sub : name, roles: ['staff'] };
    };
    const { open, request } = await startOffice({ authenticate });
    await request('ann', 'askForPerson');
    const { page, expectAll, choose } = await open();
    await page.evaluate(
      `sub = 'sam'; inbox.token = () => 'a.' + btoa(JSON.stringify({ sub })) + '.c'`,
    );
    await choose('ann');
    await page.getByLabel('Reply to the user').fill('Private');
    await page.evaluate(`sub = 'kim'`);
    await expectAll('.message').toEqual([]);
    await choose('ann');
    expect(await page.getByLabel('Reply to the user').inputValue()).toBe('');
  });

  it('does not keep as a draft a reply that was sent while its item was opened anew', async () => {
    const { open, request } = await startOffice();
    for (const user of ['ann', 'ben']) await request(user, 'askForPerson');
    const { page, press, choose } = await open();
    const held = new Promise((hold) => void page.route(/\/messages$/, hold));
    await choose('ann');
    await page.getByLabel('Reply to the user').fill('Hello');
    await press('Send');
    await choose('ben');
    await choose('ann');
    await (await held).continue();
    await expect.poll(() => page.getByLabel('Reply to the user').inputValue()).toBe('');
  });

  it('names who wrote each message, and sends a reply once though its answer was lost', async () => {
    const { open, request, as, firstItem } = await startOffice();
    await request('ann', 'askForPerson');
    await as('kim').request('POST', `/inbox/${(await firstItem()).id}/messages`, { text: 'Hi' });
    const { page, expectAll, press, choose } = await open({ timezoneId: 'UTC' });
    await choose('ann');
    await page.route(/\/messages$/, async (route) => {
      await route.fetch();
      await route.abort();
    });
    await page.getByLabel('Reply to the user').fill('I take over');
    await press('Send');
    await expectAll('.outcome .failure').toEqual(['The connection was lost.']);
    await page.unrouteAll();
    await press('Send');
    await expect.poll(() => page.getByLabel('Reply to the user').inputValue()).toBe('');
    const names = ['ann', 'Assistant', 'kim', 'sam'];
    await expectAll('.speaker').toEqual(
      names.map((name) => expect.stringMatching(`^${name} · .* UTC$`)),
    );
  });

  it('counts no click that was aimed at what stood there before', async () => {
    const { open, request, tool } = await startOffice();
    await request('ann', 'refund', { amount: 80 });
    const { page, expectAll, choose, press } = await open();
    await choose('ann');
    await page.locator('.approve:not([aria-disabled])').waitFor();
    const { x, y } = await page.locator('.approve').boundingBox();
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    // With its timers stopped, the page has only just drawn the button.
    await page.evaluate('window.later = setTimeout; window.setTimeout = () => 0');
    await choose('ann');
    await page.locator('.approve[aria-disabled=true]').waitFor();
    await page.mouse.click(x + 5, y + 5);
    await expectAll('.outcome').toEqual(['']);
    await page.evaluate('window.setTimeout = later');
    await choose('ann');
    expect(tool.runs).toEqual([]);
    await press('Approve');
    await expect.poll(() => tool.runs, { timeout: 20_000 }).toHaveLength(1);
  });

  it("explains a colleague's answer, a withdrawal and an own request, and keeps what was typed", async () => {
    const { open, request, as, firstItem } = await startOffice();
    await request('ann', 'refund', { amount: 80 });
    const ben = await request('ben', 'refund', { amount: 90 });
    await request('sam', 'refund', { amount: 70 });
    const { page, expectAll, choose, press } = await open();
    const note = page.getByLabel('Note for the audit');
    await choose('ann');
    await note.fill('I rang them');
    await as('kim').request('POST', `/inbox/${(await firstItem()).id}/answer`, { approve: false });
    await expectAll('.outcome small').toEqual(['"kim" has already refused it.']);
    expect(await note.inputValue()).toBe('I rang them');
    expect(await page.locator('.approve').isDisabled()).toBe(true);

    await press('Next item');
    await page.locator('.approve:enabled').waitFor();
    await as('ben').request('DELETE', `${ben.path}/waiting/${(await ben.read()).waiting[0].id}`);
    await expectAll('.outcome p').toEqual(['The user has withdrawn it.']);
    await press('Next item');
    await press('Approve');
    await expectAll('.outcome').toEqual(['You asked for this, so somebody else must answer it.']);
  });

  it("speaks the page's language, says the summary's, and shows a display that it cannot draw", async () => {
    const display = { type: 'order', id: '<b>A-1</b>' };
    const tool = refundTool({
      confirm: () => ({ summary: '1.500?', display, approvers: ['staff'] }),
    });
    const { open, request } = await startOffice({ tool, lang: 'de_DE' });
    await request('ann', 'refund', { amount: 80 });
    const { page, expectAll, choose } = await open();
    await choose('Freigabe · ann');
    await expectAll('.controls .button').toEqual(['Bestätigen', 'Ablehnen']);
    await expectAll('.facts small').toContain('refund · Englisch');
    expect(JSON.parse(await page.innerText('.facts .json'))).toEqual(display);
    await page.evaluate(`inbox.renderers = { order: ({ id }) => 'Order ' + id }`);
    await expectAll('.facts .display').toEqual(['Order <b>A-1</b>']);
  });

  it('reads a long list a page at a time', async () => {
    const { open, request } = await startOffice();
    for (let count = 0; count < 52; count++) await request(`user${count}`, 'askForPerson');
    const { expectAll, press } = await open();
    await expectAll('.item').toHaveLength(50);
    await press('Show more');
    await expectAll('.item').toHaveLength(52);
    await expectAll('.item:focus').toEqual([expect.stringContaining('user50')]);
  });

  it('tells the page once that its user is signed out, and goes on with a new token', async () => {
    const { open, request } = await startOffice();
    await request('ann', 'askForPerson');
    const { page, expectAll, press } = await open();
    await page.evaluate(`errors = []; signedIn = ''; inbox.token = () => signedIn;
      addEventListener('surehand-error', ({ detail }) => errors.push(detail.error.status))`);
    await expectAll('.failure p').toEqual(['Please sign in to go on.']);
    await page.evaluate(`signedIn = 'sam'`);
    await press('Try again');
    await expectAll('.item').toHaveLength(1);
    expect(await page.evaluate('errors')).toEqual([401]);
  });
});
