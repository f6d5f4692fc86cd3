import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'surehand/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startShop } from '../../docs/shop-api/shop.js';
import { drive } from '../chat/open-chat.js';
import { startProvider } from '../dev/documented-project.js';
import { chromiumPath, launchBrowser } from '../playground/browser.js';
import { png } from '../support/files.js';
import {
  cliArguments,
  runCli,
  spawnCommand,
  startStack,
  waitUntilReady,
} from '../support/stack.js';
import { readBlocks, readDoc, readSection } from './read-page.js';
import { beginTutorial, findCommand, step, writeStep } from './tutorial-files.js';

const TYPED = /^(?:you>|Approve\? \[y\/N\]) (.+)$/;

const requests = [];
const script = [
  { functionCall: { name: 'returnOrder', args: { orderId: 'A-2' } } },
  { text: 'Sorry.' },
];
const gemini = await startProvider((_, body) => {
  const parts = [script[requests.push(JSON.parse(body)) - 1]];
  return { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
});

const shop = await startShop();
afterAll(shop.close);

let project;
beforeAll(async () => {
  project = await beginTutorial();
});

async function start(env = {}) {
  const stack = await startStack({
    store: 'embedded',
    project,
    env: { SHOP_URL: shop.url, ...env },
  });
  onTestFinished(() => stack.stop());
  return stack.url;
}

/** Its function types what a listing has the reader type, and waits for each other line in turn. */
function openChat(url) {
  const chat = spawn(process.execPath, [...cliArguments, 'chat', url]);
  onTestFinished(() => void chat.kill());
  let unread = '';
  chat.stdout.setEncoding('utf8').on('data', (text) => (unread += text));

  return async function play(listing) {
    for (const line of listing.trimEnd().split('\n')) {
      const typed = TYPED.exec(line)?.[1];
      if (typed) {
        chat.stdin.write(`${typed}\n`);
        continue;
      }
      await vi.waitFor(() => expect(unread).toContain(`${line}\n`), 20_000);
      unread = unread.slice(unread.indexOf(`${line}\n`) + line.length);
    }
  };
}

test('the four returns go as the page shows, and only two stand', async () => {
  const url = `${await start()}/agent`;
  const play = openChat(url);
  const listings = readBlocks(step(4), 'text');
  for (const listing of listings.slice(0, -1)) await play(listing);

  const sam = createClient({ url, userId: 'sam', roles: ['staff'] });
  await sam.inboxItem((await sam.listInbox()).items[0].id).approve();
  await play(listings.at(-1));

  for (const made of [shop.pickups, shop.refunds])
    expect([...made.values()].map(({ orderId }) => orderId)).toEqual(['A-1', 'A-4']);
});

test('the page of concepts shows what this agent sends to the model', async () => {
  const url = await start({ GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: gemini });
  const session = await createClient({ url: `${url}/agent`, userId: 'demo' }).createSession();
  await session.send('Return order A-2');

  const section = readSection(readDoc('concepts.md'), 'What the model sees');
  const [first, second] = requests;
  expect(first.systemInstruction.parts).toEqual([
    { text: readBlocks(section, 'text')[0].trimEnd() },
  ]);
  expect(second.contents.at(-1).parts[0].functionResponse.response.output).toEqual(
    JSON.parse(readBlocks(section, 'json')[0]),
  );
});

test("the page's test passes, and prints those rows", async () => {
  writeStep(project, 5);
  const env = { NODE_OPTIONS: '--conditions=surehand-source' };
  const { closed, output } = spawnCommand('npm', ['test'], { project, env });
  expect(await closed, output()).toBe(0);
  for (const row of readBlocks(step(5), 'text')[0].trimEnd().split('\n'))
    expect(output()).toContain(row);
});

describe('the finished project', { timeout: 180_000 }, () => {
  beforeAll(() => writeStep(project, 6));

  test.skipIf(!chromiumPath)('serves a guest, who signs in and sends a photo', async () => {
    const [, ...tsx] = findCommand(step(1), 'npx tsx ').split(' ');
    const server = spawnCommand(process.execPath, ['--import', ...tsx], {
      project,
      env: { PORT: '0' },
    });
    onTestFinished(() => void server.child.kill());
    const site = await waitUntilReady(server);
    const agent = join(project, 'functions/agent.ts');
    writeFileSync(agent, readFileSync(agent, 'utf8').replace('http://127.0.0.1:3000', site));
    const [url, browser] = await Promise.all([start(), launchBrowser()]);
    onTestFinished(() => browser.close());
    const [html] = readBlocks(step(6), 'html');
    writeFileSync(join(project, 'index.html'), html.replaceAll('http://127.0.0.1:8080', url));
    const [asGuest, asCustomer] = [...step(6).matchAll(/write `(.+?)`/g)].map(([, text]) => text);
    const { page, expectAll, write, press } = drive(await browser.newPage());

    await page.goto(site);
    await write(asGuest);
    await expectAll('.message.model').toEqual([expect.stringContaining('Sofa')]);
    await Promise.all([page.waitForResponse('**/claim'), press('Sign in')]);
    await expectAll('.message.model').toHaveLength(1);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      press('Attach a photo or a PDF'),
    ]);
    await chooser.setFiles({ name: 'lamp.png', buffer: png(), mimeType: 'image/png' });
    await write(asCustomer);
    await expectAll('.done .text').toEqual(['We have lamp.png.']);
  });

  test("has the page's plan, with the address from surehand.json", async () => {
    writeFileSync(join(project, 'surehand.json'), /`(\{ "variables".+?)`/.exec(step(7))[1]);
    const flags = findCommand(step(7), 'npm run deploy').split(' -- ')[1].split(' ');
    expect(flags).toContain('--dry-run');
    const { code, output } = await runCli(['deploy', ...flags], { project });
    expect(output).toContain(readBlocks(step(7), 'text')[0]);
    expect(output).toMatch(/run deploy return-order .*SHOP_URL=https:\/\/api\.example\.com/);
    expect(code).toBe(0);
  });
});
