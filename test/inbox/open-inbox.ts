import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { bundleElement } from '../../infra/build/bundle/bundle-element.js';
import { drive } from '../chat/open-chat.js';
import { launchBrowser } from '../playground/browser.js';
import { call, connect, say, serve, startAgent } from '../support/agent.js';
import { personTool, refundTool } from '../support/staff.js';

const POLICY = `default-src 'none'; script-src 'self'; connect-src http://127.0.0.1:*; require-trusted-types-for 'script'`;

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** The token is the user's name, and `sam` and `kim` are staff. */
function authenticate({ headers }) {
  const userId = headers.authorization?.slice('Bearer '.length);
  return userId ? { userId, roles: ['sam', 'kim'].includes(userId) ? ['staff'] : [] } : null;
}

/** Gives a function that starts an agent, and a site of another origin with a strict CSP. */
export function useInbox() {
  let browser, script;
  beforeAll(async () => {
    [browser, script] = await Promise.all([launchBrowser(), bundleElement('inbox')]);
  });
  afterAll(() => browser?.close());

  return async function startOffice({
    tool = refundTool(),
    tools = [],
    lang = 'en',
    ...options
  } = {}) {
    const site = await serve(({ url }, response) => {
      response.writeHead(200, {
        'content-type': `text/${url === '/inbox.js' ? 'javascript' : 'html'}; charset=utf-8`,
        'content-security-policy': POLICY,
      });
      const page = `<!doctype html><html lang="${lang}"><meta name="viewport" content="width=device-width">
        <title>Staff</title><surehand-inbox id="inbox" url="${agent.url}" token="sam" poll-ms="50"></surehand-inbox>
        <script src="/inbox.js"></script>`;
      response.end(url === '/inbox.js' ? script : page);
    });
    const agent = await startAgent({
      tools: [tool, personTool(), ...tools],
      audit: { roles: ['staff'] },
      allowedOrigins: [site],
      limits: { requestsPerMinute: 100_000, messagesPerMinute: 1000 },
      authenticate,
      ...options,
    });
    const as = (user) => connect(agent.url, { authorization: `Bearer ${user}` });

    /** The user writes, the model makes this call, and the user approves if asked. */
    async function request(user, name, args?, given?) {
      const session = given ?? (await as(user).open());
      agent.model.script.push(call(name, args));
      const turn = await session.send(`Please ${name} <b>now</b>`);
      if (turn.confirmation) {
        agent.model.script.push(say('Staff will **look** at it.'));
        await session.approve(turn);
      }
      return session;
    }

    async function open(browserOptions = {}) {
      const context = await browser.newContext(browserOptions);
      const faults = [];
      context.on('weberror', (error) => faults.push(error.error().message));
      context.on(
        'console',
        (line) => /Content Security/.test(line.text()) && faults.push(line.text()),
      );
      const page = await context.newPage();
      onTestFinished(async () => {
        const markup = await page.locator('b, i').count();
        await context.close();
        expect([faults, markup]).toEqual([[], 0]);
      });
      await page.goto(site);
      const choose = (text) => page.locator('.item', { hasText: text }).click();
      return { ...drive(page), choose };
    }
    const firstItem = async () => (await as('kim').request('GET', '/inbox')).body.items[0];
    const lastReceipt = async (session) =>
      (await session.read()).messages.flatMap(({ receipts = [] }) => receipts).at(-1);
    return { agent, tool, as, request, open, firstItem, lastReceipt };
  };
}
