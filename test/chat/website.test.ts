import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, writeFiles } from '../build/fixture-project.js';
import { chromiumPath, launchBrowser } from '../playground/browser.js';
import { serve } from '../support/agent.js';
import { startOidcProvider } from '../support/oidc.js';
import { repository, startStack } from '../support/stack.js';
import { drive } from './open-chat.js';

const read = (path) => readFileSync(join(repository, path), 'utf8');
const PAGE = /^```html\n([^]*?)\n```$/m.exec(read('docs/website.md'))[1];
const SIGN_IN = /^```js\n(\/\/ sign-in\.js[^]*?)\n```$/m.exec(read('docs/website.md'))[1];

/** The reference app, with the two options that the docs add. */
function createShop({ issuer, audience }, site) {
  const project = createProject({});
  cpSync(join(repository, 'functions'), join(project, 'functions'), { recursive: true });
  const options = `authenticate: oidcAuth(${JSON.stringify({ issuer, audience })}), allowedOrigins: ['${site}'],`;
  const agent = read('functions/agent.ts')
    .replace('{ defineAgent }', '{ defineAgent, oidcAuth }')
    .replace('defineAgent({', `defineAgent({ ${options}`);
  writeFiles(project, { 'functions/agent.ts': agent });
  return project;
}

test("the docs' page has under 30 lines", () => {
  expect(PAGE.split('\n').length).toBeLessThan(30);
});

test.skipIf(!chromiumPath)(
  "the docs' page, signed in on another port, pays a bill in Spanish",
  { timeout: 180_000 },
  async () => {
    const provider = await startOidcProvider();
    const token = await provider.sign({ sub: 'demo' });
    const site = await serve(({ url }, response) => {
      const isScript = url === '/sign-in.js';
      response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' });
      const page = PAGE.replaceAll('http://127.0.0.1:8080', stack.url);
      response.end(isScript ? `export const getToken = async () => '${token}';` : page);
    });
    const stack = await startStack({ store: 'embedded', project: createShop(provider, site) });
    onTestFinished(() => stack.stop());
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, expectAll, write, press } = drive(await browser.newPage());

    await page.goto(site);
    await press('Quiero pagar mi factura');
    for (const text of ['B-1001', '49,99', '4242 4242 4242 4242', '12/39', '123'])
      await write(text);
    await expectAll('.summary').toEqual([expect.stringMatching(/^¿Cobrar 49,99.*4242.*B-1001/)]);
    await press('Aprobar');
    await expectAll('.receipt').toEqual([expect.stringMatching(/Hecho Se pagaron 49,99/)]);
    await expectAll('.progress').toEqual([]);
    await page.reload();
    await expectAll('.receipt.done').toHaveLength(1);
    expect(await page.locator('.log').textContent()).not.toContain('4242 4242');
    expect(provider.requests).toContain('keys');

    // The site reaches the agent's routes only, and no other site reaches those.
    const statusOf = async (path, origin) =>
      (await fetch(stack.url + path, { headers: { origin } })).status;
    expect(await statusOf('/agent/sessions', site)).toBe(401);
    expect(await statusOf('/agent/sessions', 'http://localhost:1')).toBe(403);
    for (const path of ['/', '/status', '/tools/listPayments', '/mcp', '/openapi.json']) {
      expect(await statusOf(path, site), path).toBe(403);
    }
    const elsewhere = get(`${stack.url}/agent/sessions`, {
      headers: { origin: site, host: 'shop.example.com' },
    });
    expect((await once(elsewhere, 'response'))[0].resume().statusCode).toBe(403);
  },
);

test.skipIf(!chromiumPath)(
  "the docs' page, with the stack's token, replaces a link by a card and misleads nobody",
  { timeout: 180_000 },
  async () => {
    const site = await serve(({ url }, response) => {
      const isScript = url === '/sign-in.js';
      response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' });
      const text = isScript ? SIGN_IN : PAGE.replace('lang="es"', 'lang="en"');
      response.end(text.replaceAll('http://127.0.0.1:8080', stack.url));
    });
    const project = createShop(await startOidcProvider(), site);
    const stack = await startStack({ store: 'embedded', project });
    onTestFinished(() => stack.stop());
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, expectAll, write, press } = drive(await browser.newPage());

    await page.goto(site);
    await write('Send me a payment link for $25 on B-1001');
    await expectAll('a').toEqual(['Pay 25.00 USD']);
    await write('Pay $25 on B-1001 with the card 4242 4242 4242 4242, 12/39, CVV 123');
    await press('Approve');
    await expectAll('.receipt strong').toEqual(['Done', 'Earlier request · Not done']);
    await expectAll('.progress, a').toEqual([]);
    expect(await page.locator('.log').textContent()).not.toMatch(/nothing was charged/i);

    // The token is an end user's, with the roles that were asked for, and only the site gets one.
    const ask = (query, origin = site) =>
      fetch(`${stack.url}/token${query}`, { headers: { origin } });
    const use = (path, token, init = {}) =>
      fetch(`${stack.url}/agent${path}`, {
        ...init,
        headers: { authorization: `Bearer ${token}` },
      });
    const [{ token }, staff] = await Promise.all(
      ['?user=demo', '?user=sam&roles=staff'].map(async (query) => (await ask(query)).json()),
    );
    const answers = await Promise.all([
      use('/audit', staff.token),
      use('/audit', token),
      use(`/sessions/${'0'.repeat(32)}/events`, token, { method: 'POST' }),
      use('/sessions', token.replace(/^[^.]+/, 'local-guess')),
      ask('?user=demo', 'http://localhost:1'),
      ask('?userId=demo'),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([200, 403, 403, 401, 403, 400]);
  },
);
