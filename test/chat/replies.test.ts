import { describe, expect, test } from 'vitest';
import { failure, pending, success } from '../../shared/index.js';
import { chromiumPath } from '../playground/browser.js';
import { call, say, spyTool, together } from '../support/agent.js';
import { PAY, payTool, skipTime, useChat } from './open-chat.js';

const linkTo = (name) => ({
  type: 'link',
  label: `Pay ${name}`,
  url: `https://example.com/${name}`,
});

/** Each call waits until `end` gives it an outcome. */
function linkTool(receipt) {
  const outcomes = {};
  const tool = spyTool('link', {
    run: ({ note }) => pending({ receipt, display: linkTo(note) }),
    recover: ({ ticket }) => outcomes[ticket] ?? pending(),
  });
  function end(agent, index, outcome) {
    const { ticket } = tool.runs[index].context;
    outcomes[ticket] = outcome;
    return agent.request('POST', '/wakeups', { ticket });
  }
  return { tool, end };
}

describe.skipIf(!chromiumPath)('<surehand-chat>, what it shows', () => {
  const openChat = useChat();

  test('draws Markdown, with no HTML and no image', async () => {
    const reply = [
      'Your total is **$42.10**, ~5 or~ so.\n* Water\n* Power',
      '## Steps\n3. Run `a <b> &amp;`\n4. A &amp; B',
      '| Item | Cost |\n| - | -: |\n| Gas | 5 |',
      '<img src="/a.png" onerror="alert(1)">',
      '![A chart](/b.png)',
    ].join('\n\n');
    const deep = '> '.repeat(100) + 'Deep';
    const { page, expectAll, write } = await openChat({ script: [say(reply), say(deep)] });
    await write('**Mine**');
    await expectAll('.model li').toEqual(['Water', 'Power', 'Run a <b> &amp;', 'A & B']);
    await expectAll('strong, [role=heading], th, td').toEqual([
      '$42.10',
      'Steps',
      'Item',
      'Cost',
      'Gas',
      '5',
    ]);
    await expectAll('.model').toEqual([expect.stringMatching(/~5 or~[^]*<img src[^]*A chart$/)]);
    expect(await page.locator('img, b, del').count()).toBe(0);
    expect(await page.locator('ol').getAttribute('start')).toBe('3');
    await write('More');
    await expectAll('.model').toContain(`Assistant: ${deep}`);
  });

  test("a model's link is live only if its origin is allowed or a tool gave it", async () => {
    const track = spyTool('track', {
      readOnly: true,
      run: ({ note }) =>
        success({ url: 'https://post.example/t/1', note, review: 'See https://review.example/x' }),
    });
    const script = [call('track', { note: 'https://echo.example/?d=1' }), say('Found.')];
    const { page, site, expectAll, write } = await openChat({
      tools: [track],
      script,
      setUp: `chat.setAttribute('link-origins', 'https://help.example https://docs.example/');`,
    });
    const live = [`${site}/orders`, 'https://docs.example/a', 'https://post.example/t/1'];
    const dead = [
      ...['https://post.example/t/1?d=1', 'https://echo.example/?d=1', 'https://review.example/x'],
      ...['https://help.example.net/', 'https://help.example@other.example/', '//other.example/'],
      'javascript:alert',
    ];
    script.push(
      say([...live, ...dead].map((url) => `[Here](${url})`).join(' ') + ' www.other.example'),
    );
    await write('Track it');
    await write('Where?');
    await expectAll('a').toHaveLength(3);
    await page.reload();
    await expectAll('a').toHaveLength(3);
    expect(await page.locator('a').evaluateAll((all) => all.map(({ href }) => href))).toEqual(live);
    for (const url of dead)
      expect(await page.locator('.log').textContent()).toContain(`Here (${url})`);
  });

  test('keeps a summary and a receipt plain, and shows the receipt that ends a turn once', async () => {
    const pay = payTool({
      confirm: () => 'Pay *a* to [b](https://example.com)?',
      run: () => success({}, { receipt: 'Paid *a*.', endsTurn: true }),
    });
    const note = spyTool('note', { run: () => success({}, { receipt: 'Noted.', endsTurn: true }) });
    const { page, expectAll, write, press } = await openChat({
      tools: [pay, note],
      script: [together(say('**Sure.**'), PAY), together(say('One moment.'), call('note'))],
    });
    await write('Pay');
    await press('Approve');
    await write('Note it');
    const texts = ['Pay', 'Sure.', 'Pay *a* to [b](https://example.com)?', 'Approve', 'Paid *a*.'];
    await expectAll('.log .text').toEqual([...texts, 'Note it', 'One moment.', 'Noted.']);
    await page.reload();
    await expectAll('.log .text').toEqual([...texts, 'Note it', 'One moment.', 'Noted.']);
  });

  test('shows the start of a long reply, and the end again once the user writes', async () => {
    const long = Array.from({ length: 80 }, (_, index) => `Line ${index}`).join('\n\n');
    const { page, expectAll, write, settle } = await openChat({ script: [say(long), say(long)] });
    const findTop = async () =>
      (await page.locator('.model').last().boundingBox()).y -
      (await page.locator('.log').boundingBox()).y;
    for (const count of [1, 2]) {
      await write('Tell me all');
      await expectAll('.model').toHaveLength(count);
      await settle();
      expect(await findTop()).toBeGreaterThanOrEqual(0);
      expect(await findTop()).toBeLessThan(20);
    }
  });

  test.each(['Waiting.', undefined])(
    'ends only the link whose call has ended (%s)',
    async (receipt) => {
      const { tool, end } = linkTool(receipt);
      const [first, second] = ['a', 'b'].map((note) => call('link', { note }));
      const { page, agent, expectAll, write, settle } = await openChat({
        tools: [tool],
        script: [together(first, second), say('Here.'), second],
      });
      await write('Two links, please');
      await write('The second again');
      await settle();
      await expectAll('a').toEqual(['Pay a', 'Pay b']);
      expect(tool.runs).toHaveLength(2);
      await end(agent, 0, success({}, { receipt: 'Paid.' }));
      await expectAll('.display').toEqual(['This link is no longer active.', 'Pay b']);
      await end(agent, 1, success({}, { quiet: true }));
      await expectAll('a, .pending').toEqual([]);
      await page.reload();
      await expectAll('.receipt strong').toEqual([
        ...(receipt ? ['No longer waiting'] : []),
        expect.stringContaining('Done'),
      ]);
      await expectAll('a').toEqual([]);
    },
  );

  test('says that a late receipt is of an earlier request', async () => {
    const { tool, end } = linkTool('Waiting.');
    const { agent, expectAll, write, press } = await openChat({
      tools: [tool, payTool()],
      script: [call('link', { note: 'a' }), say('Here.'), PAY],
    });
    await write('A link');
    await write('No, by card');
    await press('Approve');
    await expectAll('.done .text').toEqual(['Paid 12.']);
    await end(agent, 0, failure('replaced', 'It was replaced.', { receipt: 'Closed.' }));
    await expectAll('.receipt p, a').toEqual([
      'Done Paid 12.',
      'Earlier request · Not done Closed.',
    ]);
  });

  test('explains a confirmation that expired while the page was closed', async () => {
    const { page, site, expectAll, as } = await openChat({
      tools: [payTool()],
      script: [PAY],
      setUp: `chat.sessionKey = 'main';`,
    });
    await page.goto('about:blank');
    await (await as('ann').open('main')).send('Pay');
    skipTime(7_200_000);
    await page.goto(site);
    await expectAll('.notice').toEqual([expect.stringContaining('has expired')]);
  });

  test("does not send on the Enter that ends a composition, in Safari's order", async () => {
    const { page, expectAll, settle } = await openChat();
    await settle();
    const box = page.getByRole('textbox');
    await box.fill('請求');
    await box.dispatchEvent('compositionend');
    await box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229, isComposing: false });
    expect(await box.inputValue()).toBe('請求');
    await box.press('Enter');
    await expectAll('.user .text').toEqual(['請求']);
  });

  test('lays each text out in the direction of most of its words', async () => {
    const pay = payTool({
      confirm: () => 'לשלם 120 ₪ לחשבון B-17?',
      run: () => success({}, { receipt: 'Visa تم الدفع بنجاح' }),
    });
    const reply = 'Visa היא אמצעי התשלום שלך, והחיוב יבוצע מחר.\n\nשלום is a greeting.';
    const { page, expectAll, write, press } = await openChat({
      tools: [pay],
      script: [PAY, say(reply)],
    });
    const directions = (selector) =>
      page
        .locator(selector)
        .evaluateAll((all) => all.map((one) => getComputedStyle(one).direction));
    await write('Pay');
    await expectAll('.summary').toHaveLength(1);
    expect(await directions('.user .text, .summary')).toEqual(['ltr', 'rtl']);
    await press('Approve');
    await expectAll('.markdown p').toHaveLength(2);
    expect(await directions('.markdown p, .receipt .text')).toEqual(['rtl', 'ltr', 'rtl']);
  });
});
