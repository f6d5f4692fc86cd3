import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentFile, createProject } from '../build/fixture-project.js';
import { chromiumPath, launchBrowser } from '../playground/browser.js';
import { call, say, serve, startModel } from '../support/agent.js';
import { png } from '../support/files.js';
import { repository, startStack } from '../support/stack.js';
import { drive } from './open-chat.js';

const DOCS = readFileSync(join(repository, 'docs/website.md'), 'utf8');
const PAGE = /^```html\n([^]*?)\n```$/m.exec(DOCS)[1].replace('lang="es"', 'lang="en"');
const SIGN_IN = `export async function getToken() {
  if (localStorage.user) return (await (await fetch('http://127.0.0.1:8080/token?user=' + localStorage.user)).json()).token;
}`;
const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
const PHOTO = {
  name: 'IMG_2041 the left leg of the oak chair.png',
  buffer: png(7, 900),
  mimeType: 'image/png',
};

const tool = (name, rest) => `import { defineTool, failure, fields, success } from 'surehand';
  import { z } from 'zod';
  export default defineTool({ name: '${name}', description: 'Helps a customer.', ${rest} });`;

const createShop = (site) =>
  createProject({
    'functions/agent.ts': agentFile(['prove', 'replace']).replace(
      'tools:',
      `guests: true, files: true, authenticate: () => null, allowedOrigins: ['${site}'], tools:`,
    ),
    'functions/prove.ts': tool(
      'prove',
      `guests: true, parameters: z.object({ code: z.string() }),
      run: ({ code }) => code === '4711' ? success({}, { identify: { userId: 'ada' } }) : failure('wrong', 'No.')`,
    ),
    'functions/replace.ts': tool(
      'replace',
      `parameters: z.object({ photo: fields.file() }), confirm: () => 'Send a new chair?',
      run: async ({ photo }, { userId }) =>
        success({}, { receipt: 'A chair goes to ' + userId + ', for a photo of ' + (await photo.bytes()).length + ' bytes.' })`,
    ),
  });

test.skipIf(!chromiumPath)(
  "on the docs' page and a phone, a guest sends a photo, proves who they are, approves and signs in, over a restart",
  { timeout: 180_000 },
  async () => {
    const model = await startModel([
      say('I see the crack. What is the code in your email?'),
      call('prove', { code: '4711' }),
      call('replace', { photo: '<FILE_1>' }),
      say('It is on its way.'),
      say('You are welcome.'),
    ]);
    const site = await serve(({ url }, response) => {
      const isScript = url === '/sign-in.js';
      response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' });
      response.end((isScript ? SIGN_IN : PAGE).replaceAll('http://127.0.0.1:8080', stack.url));
    });
    const env = { GEMINI_API_KEY: 'test', GOOGLE_GEMINI_BASE_URL: model.url };
    const options = { store: 'embedded', project: createShop(site), env } as const;
    let stack = await startStack(options);
    onTestFinished(() => stack.stop());
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, expectAll, write, press } = drive(await browser.newPage(PHONE));
    async function expectToFit() {
      const boxes = await page
        .locator('.composer :is(button, textarea), .file, .approve')
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      expect(boxes.length).toBeGreaterThan(3);
      const isUsable = ({ left, right, width, height }) =>
        left >= 0 && right <= PHONE.viewport.width && Math.min(width, height) >= 44;
      expect(boxes.filter((box) => !isUsable(box))).toEqual([]);
    }

    await page.goto(site);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      press('Attach a photo or a PDF'),
    ]);
    await chooser.setFiles([PHOTO, { ...PHOTO, name: 'film.mov', mimeType: 'video/quicktime' }]);
    await expectAll('.attachment .name, .refusal .name').toEqual([PHOTO.name, 'film.mov']);
    await expectToFit();
    await write('It came like this.');
    await write('4711');
    await expectAll('.summary').toEqual(['Send a new chair?']);
    expect(JSON.stringify(model.requests[0].body)).toContain(PHOTO.buffer.toString('base64'));
    await expectToFit();

    await stack.stop();
    stack = await startStack({ ...options, data: stack.data, port: new URL(stack.url).port });
    await page.reload();
    await press('Approve');
    await expectAll('.done .text, .progress').toEqual([
      'A chair goes to ada, for a photo of 900 bytes.',
    ]);

    const guest = await page.evaluate(() =>
      Object.values(sessionStorage)
        .map((text) => JSON.parse(text))
        .find(({ token }) => token),
    );
    const readAsGuest = async () => {
      const headers = { authorization: `Bearer ${guest.token}` };
      return (await fetch(`${stack.url}/agent/sessions/${guest.sessionId}`, { headers })).status;
    };
    expect(await readAsGuest()).toBe(200);
    await page.evaluate(`localStorage.user = 'ada'`);
    await page.reload();
    await write('Thanks.');
    await expectAll('.user .text, .progress').toEqual([
      'It came like this.',
      '4711',
      'Approve',
      'Thanks.',
    ]);
    expect(await readAsGuest()).toBe(404);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press(`Download: ${PHOTO.name}`),
    ]);
    expect(readFileSync(await download.path())).toEqual(PHOTO.buffer);

    await page.evaluate('delete localStorage.user');
    await page.reload();
    await expectAll('.welcome, .message').toEqual([expect.stringContaining('How can I help?')]);
  },
);
