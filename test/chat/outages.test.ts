import { describe, expect, test } from 'vitest';
import { chromiumPath } from '../playground/browser.js';
import { call, gate, spyTool } from '../support/agent.js';
import { drive, PAY, payTool, skipTime, stopAgent, useChat } from './open-chat.js';

const CARD = 'Use 4242 4242 4242 4242, code 123';
const REFUSAL = { status: 403, raw: '{"error":{"code":403,"message":"No."}}' };
const SHARED = `chat.sessionKey = 'main';`;

describe.skipIf(!chromiumPath)('<surehand-chat>, in an outage', () => {
  const openChat = useChat();

  test('keeps each failed message, with its card hidden, until it is sent again', async () => {
    const { page, agent, expectAll, write } = await openChat({ setUp: SHARED });
    await write('Hello');
    await expectAll('.log .text, .progress').toEqual(['Hello', 'OK.']);
    const restart = await stopAgent(page, agent);
    await write(CARD);
    await write('Anyone?');
    await expectAll('.unsent .text').toEqual(['Use ••••, code •••', 'Anyone?']);
    await expectAll('.failure').toEqual(['The connection was lost.']);
    expect(await page.evaluate('chat.shadowRoot.textContent')).not.toContain('4242');
    expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toMatch(/4242 4242|Anyone/);

    await restart();
    await expectAll('.failure').toEqual([]);
    await write('Third');
    await expectAll('.log .text, .progress').toEqual([
      'Hello',
      'OK.',
      'Use ••••, code •••',
      'Anyone?',
      'Third',
      'OK.',
    ]);
    await page.locator('.unsent .retry').first().click();
    await expectAll('.user .text, .progress').toEqual([
      'Hello',
      'Anyone?',
      'Third',
      expect.stringContaining('Visa •••• 4242'),
    ]);
    await expectAll('.unsent .actions').toEqual(['Not sent Try again']);
  });

  test("does not take another tab's message for its own, before or after a reload", async () => {
    const { page, site, agent, expectAll, write, settle } = await openChat({ setUp: SHARED });
    await settle();
    const restart = await stopAgent(page, agent);
    await write('Pay Ana');
    await expectAll('.unsent .text').toEqual(['Pay Ana']);
    await restart();
    const other = drive(await page.context().newPage());
    await other.page.goto(site);
    await other.write('Hello');
    await expectAll('.log .text').toEqual(['Pay Ana', 'Hello', 'OK.']);
    await expectAll('.unsent .text').toEqual(['Pay Ana']);
    await page.reload();
    await expectAll('.notice').toEqual([expect.stringContaining('did not arrive')]);
  });

  test('takes up a failed turn after a reload, and does nothing twice', async () => {
    const look = spyTool('look', { readOnly: true });
    const { page, expectAll, write, press } = await openChat({
      tools: [look],
      script: [call('look'), REFUSAL],
    });
    await write('Look');
    await expectAll('.failure').toEqual(['Something went wrong. Try again']);
    await page.reload();
    await expectAll('.failure p').toEqual(['The reply was interrupted.']);
    await press('Try again');
    await expectAll('.log .text, .progress, .failure').toEqual(['Look', 'OK.']);
    expect(look.runs).toHaveLength(1);
  });

  test('takes up a failed turn whose text it cannot know, by a new message', async () => {
    const { page, agent, expectAll, write, press } = await openChat({ script: [REFUSAL] });
    await write(CARD);
    await expectAll('.failure p').toEqual(['Something went wrong.']);
    await page.reload();
    await press('Try again');
    await expectAll('.user .text, .progress, .failure').toEqual([
      expect.stringContaining('Visa •••• 4242'),
      'Try again',
    ]);
    expect(JSON.stringify(agent.model.last().contents)).toContain('<CARD_1>');
  });

  test('opens by itself once the agent is back', async () => {
    const { page, agent, expectAll, write } = await openChat();
    await write('Hello');
    await expectAll('.log .text, .progress').toEqual(['Hello', 'OK.']);
    const restart = await stopAgent(page, agent);
    await page.reload();
    await expectAll('.failure p').toEqual(['The connection was lost.']);
    await restart();
    await expectAll('.log .text, .failure').toEqual(['Hello', 'OK.']);
  });

  test('goes on by itself with a turn that had begun, and with an approval', async () => {
    const pay = payTool();
    const { page, agent, expectAll, write, press } = await openChat({
      tools: [pay],
      script: [REFUSAL, PAY],
      setUp: SHARED,
    });
    const stopped = gate();
    const cutOff = async (route) => {
      await route.fetch();
      stopped.open(await stopAgent(page, agent));
      await route.abort();
    };
    await page.route('**/messages', cutOff, { times: 1 });
    await write('Pay');
    await expectAll('.failure p').toEqual(['The connection was lost.']);
    await (
      await stopped.opened
    )();
    await expectAll('.log .text, .summary, .failure').toEqual(['Pay', 'Pay 12?']);

    const restart = await stopAgent(page, agent);
    await press('Approve');
    await expectAll('.failure p').toEqual(['The connection was lost.']);
    await restart();
    await expectAll('.receipt .text, .failure').toEqual(['Paid 12.']);
    expect(pay.runs).toHaveLength(1);
  });

  test.each(['**/sessions', '**/messages'])('tries again when %s hangs', async (path) => {
    const { page, expectAll, write } = await openChat();
    await page.clock.install();
    const held = gate();
    await page.route(path, held.open, { times: 1 });
    await write('Hello');
    await held.opened;
    // If only the page's clock moved, the message would seem older than its session, and be refused.
    skipTime(30_000);
    await page.clock.fastForward(30_000);
    await expectAll('.log .text, .progress').toEqual(['Hello', 'OK.']);
  });

  test('tells the developer of an origin that is not allowed, and not of an outage', async () => {
    async function listWarnings(options, isDown) {
      const { page, site, agent, expectAll, write } = await openChat(options);
      const lines = [];
      page.on('console', (line) => line.text().startsWith('<surehand') && lines.push(line.text()));
      if (isDown) await stopAgent(page, agent);
      await write('Hello');
      await expectAll('.unsent .text').toEqual(['Hello']);
      return { site, lines };
    }
    const down = await listWarnings({}, true);
    const { site, lines } = await listWarnings({ allowedOrigins: ['https://example.com'] }, false);
    const advice = expect.stringContaining(`Add "${site}" to the agent's allowedOrigins`);
    await expect.poll(() => lines, { timeout: 30_000 }).toEqual([advice]);
    expect(down.lines).toEqual([]);
  });
});
