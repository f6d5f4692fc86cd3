import { describe, expect, test } from 'vitest';
import { success } from '../../shared/index.js';
import { chromiumPath } from '../playground/browser.js';
import { call, say, spyTool, startModel } from '../support/agent.js';
import { personTool, refundTool } from '../support/staff.js';
import { PAY, payTool, skipTime, useChat } from './open-chat.js';

describe.skipIf(!chromiumPath)('<surehand-chat>', () => {
  const openChat = useChat();

  test('pays by keyboard, reads each thing out once, and tells the page', async () => {
    const pay = payTool();
    const { page, expectAll, press, settle } = await openChat({
      tools: [pay],
      script: [PAY, say('All paid.')],
      setUp: `chat.suggestions = ['Pay my bill']; var seen = [];
        for (const name of ['session', 'turn-start', 'turn-event', 'turn-end'])
          document.addEventListener('surehand-' + name, ({ detail }) => seen.push(detail.type ?? detail.kind ?? name));`,
    });
    await press('Pay my bill');
    await expectAll('.summary').toEqual(['Pay 12?']);
    expect(await page.locator('.model').count()).toBe(0);
    for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
    await expectAll('.receipt.done .text').toEqual(['Paid 12.']);
    await settle();

    await expectAll('.message .text').toEqual(['Pay my bill', 'Pay 12?', 'Approve', 'All paid.']);
    expect(pay.runs).toHaveLength(1);
    expect(await page.locator('textarea:focus').count()).toBe(1);
    const spoken = await page.locator('[aria-live=polite] p').allTextContents();
    for (const words of ['Pay 12?', 'Paid 12.', 'All paid.']) {
      expect(spoken.filter((line) => line.includes(words))).toHaveLength(1);
    }
    const seen = (await page.evaluate('seen')).filter((name) => name !== 'text').join(' ');
    expect(seen).toBe('message session confirmation done turn-end approve receipt done turn-end');
  });

  test('keeps text as text, opens only web links, and draws custom displays', async () => {
    const displays = [
      { type: 'link', label: '<b>Track</b>', url: 'https://example.com/track' },
      { type: 'link', label: 'Run', url: 'javascript:alert(1)' },
      { type: 'seat', seat: '<i>4A</i>' },
      { type: 'broken' },
      { type: 'constructor' },
    ];
    const show = spyTool('show', { run: ({ note }) => success({}, { display: displays[note] }) });
    const { page, expectAll, write, faults } = await openChat({
      tools: [show],
      script: [...displays.map((_, note) => call('show', { note: `${note}` })), say('<b>Hi</b>')],
      setUp: `chat.renderers = { seat: ({ seat }) => 'Seat ' + seat, broken() { throw new Error('Broken'); } };`,
    });
    await write('<i>Hello</i>');
    await expectAll('.display:visible').toEqual(['<b>Track</b>', 'Run', 'Seat <i>4A</i>']);
    await expectAll('.message .text').toEqual(['<i>Hello</i>', '<b>Hi</b>']);
    expect(await page.locator('b, i').count()).toBe(0);
    expect(await page.locator('a').getAttribute('href')).toBe('https://example.com/track');
    expect(faults.splice(0)).toEqual(['Broken']);
  });

  test("speaks the page's language, and sends it with the browser's time zone", async () => {
    const pay = payTool();
    const { page, expectAll, write, press } = await openChat({
      tools: [pay],
      script: [PAY],
      browserOptions: { timezoneId: 'America/Mexico_City' },
      setUp: `document.documentElement.lang = 'es-MX'; chat.labels = { approve: 'Pagar' };`,
    });
    await write('Quiero pagar');
    await expectAll('button').toEqual(['Pagar', 'Rechazar', 'Enviar']);
    await press('Pagar');
    await expectAll('.receipt strong').toEqual(['Hecho']);
    expect(pay.runs[0].context).toMatchObject({ locale: 'es-MX', timeZone: 'America/Mexico_City' });
    for (const [lang, send] of Object.entries({ de: 'Senden', fr: 'Envoyer', ja: 'Send' })) {
      await page.evaluate(`chat.lang = '${lang}'`);
      await expectAll('.send').toEqual([send]);
    }
  });

  test('explains a confirmation that was cancelled, answered elsewhere or has expired', async () => {
    const pay = payTool();
    const { page, expectAll, write, session } = await openChat({
      tools: [pay],
      script: [PAY, say('Press the button.'), PAY, say('Not paid.'), PAY],
    });
    await write('Pay');
    await expectAll('.confirmation small').toEqual([expect.stringContaining('until you approve')]);
    await write('yes');
    await expectAll('.notice').toEqual(['Your message cancelled the request for approval.']);

    await write('Pay');
    await expectAll('.summary').toEqual(['Pay 12?']);
    const elsewhere = await session();
    await elsewhere.answer((await elsewhere.read()).confirmation, false);
    await expectAll('.notice').toEqual([expect.stringContaining('already answered')]);

    await write('Pay');
    await expectAll('.summary').toEqual(['Pay 12?']);
    skipTime(7_200_000);
    await expectAll('.notice').toEqual([expect.stringContaining('has expired')]);
    expect(await page.locator('.approve').count()).toBe(0);
    expect(pay.runs).toEqual([]);
  });

  test('withdraws a call from staff, and shows a hand-over until the user ends it', async () => {
    const { expectAll, write, press, as } = await openChat({
      tools: [refundTool(), personTool()],
      model: await startModel([call('refund', { amount: 80 })], {
        otherwise: ({ body }) =>
          JSON.stringify(body.contents.at(-1)).includes('A person, please')
            ? call('askForPerson', { note: 'Help' })
            : say('OK.'),
      }),
    });
    await write('Refund 80');
    await press('Approve');
    await press('Withdraw');
    await expectAll('.receipt strong').toEqual(['Not done']);

    await write('A person, please');
    await expectAll('.waiting p').toEqual(['Your messages now go to our staff.']);
    await write('Anyone there?');
    const [item] = (await as('sam').request('GET', '/inbox')).body.items;
    await as('sam').request('POST', `/inbox/${item.id}/messages`, { text: 'Sam here.' });
    await expectAll('.staff').toEqual(['Staff: Sam here.']);
    await press('Back to the assistant');
    await expectAll('.waiting').toEqual([]);
  });

  test("opens a key's session, and loads older messages", async () => {
    const { page, expectAll, press, as } = await openChat();
    const session = await as('ann').open('main');
    const sent = Array.from({ length: 55 }, (_, index) => `Message ${index}`);
    for (const text of sent) await session.send(text);
    await page.evaluate(`chat.setAttribute('session-key', 'main')`);
    await press('Show older messages');
    await expectAll('.user .text').toEqual(sent);
    expect(await page.locator('.older, [aria-live=polite] p:has-text("OK.")').count()).toBe(0);

    await page.evaluate('chat.newSession()');
    await expectAll('.welcome').toEqual(['How can I help?']);
  });
});
