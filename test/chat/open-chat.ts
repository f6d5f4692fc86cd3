import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { bundleElement } from '../../infra/build/bundle/bundle-element.js';
import { success } from '../../shared/index.js';
import { launchBrowser } from '../playground/browser.js';
import { call, connect, serve, spyTool, startAgent } from '../support/agent.js';

const POLICY = `default-src 'none'; script-src 'self'; connect-src http://127.0.0.1:*; require-trusted-types-for 'script'`;
const PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
  <title>Shop</title><surehand-chat poll-ms="50"></surehand-chat>
  <script src="/set-up.js"></script><script src="/chat.js"></script>`;

export const PAY = call('pay', { amount: 12 });

export const payTool = (definition = {}) =>
  spyTool('pay', {
    parameters: z.object({ amount: z.number() }),
    confirm: ({ amount }) => `Pay ${amount}?`,
    run: ({ amount }) => success({}, { receipt: `Paid ${amount}.` }),
    ...definition,
  });

/** The token is the user's name, and `sam` is staff. */
function authenticate({ headers }) {
  const userId = headers.authorization?.slice('Bearer '.length);
  return userId ? { userId, roles: userId === 'sam' ? ['staff'] : [] } : null;
}

/** Gives a function that opens a page with a strict CSP, whose chat talks to a new agent. */
export function useChat() {
  let browser, script;
  beforeAll(async () => {
    [browser, script] = await Promise.all([launchBrowser(), bundleElement('chat')]);
  });
  afterAll(() => browser?.close());

  return async function openChat({
    setUp = '',
    token = 'ann',
    browserOptions = {},
    ...options
  } = {}) {
    const site = await serve(({ url }, response) => {
      const scripts = {
        '/chat.js': script,
        // It runs before the element is defined.
        '/set-up.js': `var chat = document.querySelector('surehand-chat');
          chat.url = '${agent.url}'; chat.token = ${JSON.stringify(token)}; ${setUp}`,
      };
      response.writeHead(200, {
        'content-type': `text/${scripts[url] ? 'javascript' : 'html'}; charset=utf-8`,
        'content-security-policy': POLICY,
      });
      response.end(scripts[url] ?? PAGE);
    });
    const limits = { requestsPerMinute: 100_000, messagesPerMinute: 1000, ...options.limits };
    const agent = await startAgent({ authenticate, allowedOrigins: [site], ...options, limits });
    const context = await browser.newContext(browserOptions);
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on(
      'console',
      (line) => /Content Security/.test(line.text()) && faults.push(line.text()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(site);
    const as = (user) => connect(agent.url, { authorization: `Bearer ${user}` });
    const session = async () => as('ann').session(await page.evaluate('chat.sessionId'));
    return { ...drive(page), agent, site, as, session, faults };
  };
}

/** Moves the agent's clock on. */
export function skipTime(milliseconds) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

/** Gives the function that brings the agent back. */
export async function stopAgent(page, { url }) {
  await page.route(`${url}/**`, (route) => route.abort());
  return () => page.unroute(`${url}/**`);
}

export function drive(page) {
  const settle = () => page.locator('.send[aria-disabled=false]').waitFor();
  return {
    page,
    settle,
    expectAll: (selector) =>
      expect.poll(
        async () => (await page.locator(selector).allTextContents()).map((text) => text.trim()),
        { timeout: 30_000, interval: 20 },
      ),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    async write(text) {
      await settle();
      await page.getByRole('textbox').fill(text);
      await page.keyboard.press('Enter');
    },
  };
}
