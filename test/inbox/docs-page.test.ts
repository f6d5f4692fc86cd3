import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { drive } from '../chat/open-chat.js';
import { readBlocks, readDoc } from '../docs/read-page.js';
import { chromiumPath, launchBrowser } from '../playground/browser.js';
import { serve } from '../support/agent.js';
import { startOidcProvider } from '../support/oidc.js';
import { startStack } from '../support/stack.js';
import { createStaffProject } from '../support/staff-project.js';

const [[PAGE], [LOCAL_SIGN_IN], [AGENT]] = ['html', 'js', 'ts'].map((language) =>
  readBlocks(readDoc('inbox.md'), language),
);

test.skipIf(!chromiumPath)(
  "the docs' page works on another origin, with the stack's token and with the company's",
  { timeout: 180_000 },
  async () => {
    const customers = await startOidcProvider();
    const company = await startOidcProvider({ audience: 'inbox' });
    let signIn = LOCAL_SIGN_IN;
    const site = await serve(({ url }, response) => {
      const isScript = url === '/sign-in.js';
      response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' });
      response.end((isScript ? signIn : PAGE).replaceAll('http://127.0.0.1:8080', stack.url));
    });
    const agent = AGENT.replace('https://staff.example.com', site)
      .replace('https://id.example.com/', customers.issuer)
      .replace('https://sso.example.com/', company.issuer)
      .replace('tools: []', 'tools: [voucher]');
    const files = { 'functions/agent.ts': `import voucher from './voucher.js';\n${agent}` };
    const stack = await startStack({ store: 'embedded', project: createStaffProject(files) });
    onTestFinished(() => stack.stop());
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, expectAll, press } = drive(await browser.newPage());
    async function openWith(token) {
      signIn = `export const getToken = () => '${token}';`;
      await page.reload();
    }

    const token = await customers.sign({ sub: 'ana', roles: ['staff'] });
    const ana = createClient({ url: `${stack.url}/agent`, token });
    const session = await ana.createSession();
    await session.approve((await session.send('voucher')).confirmation.id);
    await page.goto(site);
    await expectAll('.item').toEqual([expect.stringContaining('ana')]);

    expect((await ana.listInbox()).items).toEqual([]);
    await openWith(token);
    await expectAll('.failure p').toEqual(['Please sign in to go on.']);

    await openWith(await company.sign({ sub: 'ana', roles: ['staff'] }));
    await page.click('.item');
    await press('Approve');
    await expectAll('.item').toEqual([]);
    await press('Audit');
    await expectAll('.record .answer bdi').toEqual(['ana', 'staff:ana']);
  },
);
