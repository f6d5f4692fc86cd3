import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'surehand/client';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import {
  agentFile,
  createProject,
  toolFile,
  toolImports,
  writeFiles,
} from '../build/fixture-project.js';
import { call, say } from '../support/agent.js';
import { startStack, type Stack } from '../support/stack.js';
import { chromiumPath } from './browser.js';
import { useWindows, type Playground } from './drive.js';

const REFUND = `import { defineTool, failure, success } from 'surehand';
  import * as z from 'zod';
  export default defineTool({
    name: 'refund',
    description: 'Refunds an order.',
    parameters: z.object({ order: z.string() }),
    from: { order: ['user'] },
    budget: { amount: () => 3000, most: 2000, hours: 24, currency: 'USD' },
    logOnly: ['budget'],
    check: ({ order }) => (order === 'A-1' ? failure('<b>too_late</b>', 'It is too late.') : undefined),
    confirm: ({ order }) => ({
      summary: 'Refund order ' + order + '?\\nAmount: 30.00 USD\\nItem: <i>Kettle</i>',
      display: { type: 'order', order },
      version: 7,
    }),
    run: () => success({}, { receipt: 'Refunded.' }),
  });`;
const SUMMARY = 'Refund order A-2?\nAmount: 30.00 USD\nItem: <i>Kettle</i>';
const OPTIONS = `
  checkReply: ({ text }) => (text.includes('promise') ? { replace: 'No.' } : undefined),
  limits: { messagesPerMinute: 1000 },
  audit: { roles: ['auditor'] },
  authenticate: ({ headers }) => headers.authorization
    ? headers.authorization === 'Bearer good' && { userId: 'signed-in' }
    : { userId: headers['x-user-id'], roles: [headers['x-user-roles'] ?? 'none'], trusted: true },`;
const BOOK = `${toolImports}export default defineTool({
  name: 'bookTable',
  description: 'Books a table.',
  parameters: z.object({
    guests: z.array(z.object({ email: z.email(), age: z.int().min(18) })).min(2),
    day: z.iso.date(),
    seat: z.union([z.literal('window'), z.null()]),
    code: z.string().length(8),
  }),
  confirm: () => 'Book it?',
  run: () => success({}),
});`;
const CREDIT = `${toolImports}import { readFileSync } from 'node:fs';
export default defineTool({
  name: 'credit',
  description: 'Gives credit.',
  parameters: z.object({ amount: z.number() }),
  budget: { amount: ({ amount }) => amount, most: 20, hours: 24 },
  confirm: ({ amount }) => 'Credit ' + amount + ' at ' + readFileSync(process.env.PRICE, 'utf8') + '?',
  run: () => success({}),
});`;
const tideFile = (run: string, description = 'Reports the tide.') =>
  `${toolImports}export default defineTool({ name: 'tide', description: '${description}',
  parameters: z.object({}), readOnly: true,
  run: () => { ${run} },
});`;
const TIDE = tideFile(`return success('low');`);
const writeAgent = (tools: string[]) => agentFile(tools).replace('tools:', `${OPTIONS} tools:`);

describe.skipIf(!chromiumPath)('the playground, on a project of its own', () => {
  const open = useWindows();
  const script = [];
  const project = createProject({
    'functions/agent.ts': writeAgent(['refund', 'book', 'tide', 'credit']),
    'functions/refund.ts': REFUND,
    'functions/book.ts': BOOK,
    'functions/tide.ts': TIDE,
    'functions/credit.ts': CREDIT,
    price: '1',
  });
  const PRICE = join(project, 'price');
  let model: Awaited<ReturnType<typeof startGeminiServer>>;
  let stack: Stack;
  let ui: Playground;

  beforeAll(async () => {
    model = await startGeminiServer(() => script.shift() ?? say('OK.'));
    const env = { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: model.url, PRICE };
    stack = await startStack({ store: 'embedded', project, env });
  });
  afterAll(() => Promise.all([stack?.stop(), model?.close()]));
  beforeEach(async () => void (ui = await open(stack.url)));

  const connect = (userId: string) => createClient({ url: `${stack.url}/agent`, userId });
  function send(text: string, answers: unknown[]) {
    script.push(...answers);
    return ui.say(text);
  }

  it('suggests its tools, since it has no scenarios', async () => {
    await ui.expectAll('.suggestion').toEqual(['Refund', 'Book table', 'Tide', 'Credit']);
  });

  it("tells a call's verdicts apart, live and after a reload", async () => {
    await send('Refund A-1, or else A-2', [
      call('refund', { order: 'A-1' }),
      call('refund', { order: 'A-2' }),
    ]);
    const shown = await ui.readAll('.call .decision');
    expect(shown).toEqual([
      'check ✗ refused: <b>too_late</b>',
      'from ✓ allowed',
      'check ✓ allowed',
      'from ✓ allowed',
      expect.stringMatching(/^budget ! would refuse \(log only\): .*20\.00 USD/),
    ]);
    const colours = await ui.page
      .locator('.decision')
      .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).color));
    expect(new Set(colours).size).toBe(3);

    await ui.page.reload();
    await ui.expectAll('.call .decision').toEqual(shown);
  });

  it('shows what checkReply decided', async () => {
    await send('Will I get it back?', [say('I promise.')]);
    expect(await ui.readAll('.turn > .decision')).toEqual(['checkReply ✗ refused: replace']);
    expect(await ui.readAll('.message.model .text')).toEqual(['No.']);
  });

  it("keeps a summary's lines, and shows a display of any type as JSON", async () => {
    await send('Refund A-2', [call('refund', { order: 'A-2' })]);
    // Unlike the text's content, this has only the line breaks that are drawn.
    expect((await ui.page.innerText('.confirmation .summary')).trim()).toBe(SUMMARY);
    expect(JSON.parse(await ui.page.innerText('.display'))).toEqual({
      type: 'order',
      order: 'A-2',
    });
  });

  const statuses = '#tool-timeline .turn[open] .row:first-child .badge';

  it("tries a tool's budget on the Tools page, and leaves audit records", async () => {
    await ui.switchTo({ user: 'spender', roles: 'auditor' });
    await ui.callTool('credit', '{ "amount": "15" }');
    await ui.press('Approve');
    await ui.expectAll(statuses).toEqual(['Success']);
    await ui
      .expectAll('#tool-timeline .turn[open] code.badge')
      .toEqual([expect.stringMatching(/^amount: /)]);
    await ui.callTool('credit', '{ "amount": 6 }');
    await ui.expectText('#tool-timeline .turn[open]').toContain('over_budget');
    await ui.page.click('#inbox-link');
    await ui.press('Audit');
    await ui.page.getByLabel('User', { exact: true }).last().fill('spender');
    await ui.press('Search');
    await ui.expectAll('.record .badge').toEqual(['Not done', 'Done']);
  });

  it.each(['tool-chat', 'chat'])('takes no second click for a new summary in #%s', async (id) => {
    await ui.switchTo({ user: id });
    writeFileSync(PRICE, '1');
    if (id === 'chat') await send('Credit me', [call('credit', { amount: 2 })]);
    else await ui.callTool('credit', '{ "amount": 2 }');
    const approve = ui.page.locator(`#${id} .approve`);
    await ui.expectAll('.summary').toEqual(['Credit 2 at 1?']);
    writeFileSync(PRICE, '9');
    await approve.click();
    await ui.expectAll('.summary').toEqual(['Credit 2 at 9?']);

    const answers = [];
    ui.page.on(
      'request',
      (request) => /confirmations/.test(request.url()) && answers.push(request),
    );
    await approve.hover();
    await ui.page.locator('.approve:not([aria-disabled])').waitFor();
    await ui.page.mouse.down({ clickCount: 2 });
    await ui.page.mouse.up({ clickCount: 2 });
    await ui.press('Decline');
    await ui.expectText('.receipt.not_done').toContain('at 9');
    expect(answers.map((request) => request.postDataJSON())).toEqual([{ approve: false }]);
  });

  it('offers sample arguments that pass a nested schema', async () => {
    await ui.callTool('bookTable');
    await ui.expectAll(statuses).toEqual(['NeedsConfirmation']);
  });

  it('keeps older sessions unfolded', async () => {
    for (let count = 0; count < 51; count++) await connect('busy').createSession();
    await ui.switchTo({ user: 'busy' });
    await ui.press('Older…');
    await ui.expectAll('#sessions .title').toHaveLength(51);
    await ui.say('One more');
    await ui.expectAll('#sessions .title').toHaveLength(52);
  });

  it('explains a confirmation that has expired', async () => {
    await send('Refund A-2', [call('refund', { order: 'A-2' })]);
    await ui.expectAll('.approve').toHaveLength(1);
    // The agent leaves a confirmation out once its time has passed.
    const json = await connect('demo')
      .session(await ui.sessionId())
      .read();
    await ui.page.route(/\?after=/, (route) =>
      route.fulfill({ json: { ...json, messages: [], confirmation: undefined } }),
    );
    await ui.expectText('#chat .notice').toContain('has expired');
    expect(await ui.readAll('.approve')).toEqual([]);
  });

  it('shows a turn that is still running after a reload, and then its reply and calls', async () => {
    const { promise: answer, resolve } = defer();
    script.push(call('tide'), answer);
    await ui.write('How is the tide?');
    await ui.expectText('.call').toContain('Success');
    await ui.page.reload();
    await ui.expectAll('#chat .progress').toEqual(['Working…']);
    resolve(say('It is low.'));
    await ui.expectAll('.message.model .text').toEqual(['It is low.']);
    await ui.expectText('.turn').toMatch(/^How is the tide\?tideSuccess/);
  });

  it('loads older messages, with their calls', async () => {
    const session = await connect('talker').createSession();
    script.push(call('tide'));
    for (let count = 0; count < 51; count++) await session.send(`Message ${count}`);
    await ui.switchTo({ user: 'talker' });
    await ui.page.getByTitle(session.id).click();
    await ui.expectAll('.message.user').toHaveLength(50);
    await ui.expectAll('#sessions .title').toEqual(['Message 0']);
    expect(await ui.readAll('.call')).toEqual([]);
    await ui.press('Show older messages');
    await ui.expectAll('.message.user').toHaveLength(51);
    await ui.expectText('.turn').toMatch(/^Message 0tideSuccess/);
  });

  it('starts afresh when the session that a reload recalls is gone', async () => {
    await ui.say('Hello');
    await connect('demo')
      .session(await ui.sessionId())
      .delete();
    await ui.page.reload();
    await ui.page.getByText('Talk to your agent').waitFor();
    expect(await ui.readAll('.card.failed, .failure')).toEqual([]);
  });

  it('sends a token, and says why a bad one is refused', async () => {
    await ui.switchTo({ token: 'bad' });
    await ui.write('Hello');
    await ui.expectText('#chat-error').toContain('does not say who the user is');
    await ui.switchTo({ token: 'good' });
    await ui.say('Signed in');
    await ui.expectAll('.message.model .text').toEqual(['OK.']);
    const { sessions } = await connect('signed-in').listSessions();
    expect(sessions.map(({ sessionId }) => sessionId)).toEqual([await ui.sessionId()]);
  });

  // These change the project, so they come last.
  it('shows a broken edit with its place, and marks calls that ran the old build', async () => {
    writeFiles(project, { 'functions/tide.ts': tideFile('return success(;') });
    await ui.expectText('#stack-problem').toMatch(/functions\/tide\.ts:4:\d+: Unexpected ";"/);
    await send('Tide?', [call('tide')]);
    await ui.expectAll('#timeline .old-build').toHaveLength(1);
    await ui.callTool('tide');
    await ui.expectText('#tool-timeline').toContain('This ran the last good build');

    writeFiles(project, { 'functions/tide.ts': `${TIDE}\nthrow new Error('No <b>moon</b>');` });
    await ui.expectText('#stack-problem').toMatch(/functions\/tide\.ts:6:\d+: .*No <b>moon/);
  });

  it("refreshes the tools after a good edit, and shows a handler's exception with its stack", async () => {
    await ui.openTool('tide');
    writeFiles(project, {
      'functions/tide.ts': tideFile(`throw new Error('No sea');`, 'Reports the sea.'),
      'functions/wind.ts': toolFile('wind'),
      'functions/agent.ts': writeAgent(['tide', 'wind']),
    });
    await ui.expectAll('#tool option').toEqual(['tide', 'wind']);
    await ui.expectText('#tool-description').toBe('Reports the sea.');
    await ui.expectText('#stack-problem').toBe('');

    const trace = /^Error: No sea\n +at .*functions\/tide\.ts:4:\d+/;
    await ui.page.click('#tool-call');
    await ui.expectText('#tool-timeline .stack').toMatch(trace);
    expect(await ui.readAll('.old-build')).toEqual([]);
    await ui.expectText('#fault summary').toBe('A tool threw in tide. Error: No sea');
    await ui.press('Dismiss');
    await ui.page.click('#chat-link');
    await send('Tide?', [call('tide')]);
    await ui.expectText('#timeline .stack').toMatch(trace);
  });

  it("shows a tool's unhandled rejection, in the timeline and to a direct caller", async () => {
    const run = `void Promise.reject(new Error('No moon')); return new Promise(() => {});`;
    writeFiles(project, { 'functions/tide.ts': tideFile(run) });
    const trace = /^tide crashed\. Error: No moon\n +at .*functions\/tide\.ts:4:\d+/;
    await ui.callTool('tide');
    await ui.expectText('#tool-timeline .stack:not([hidden])').toMatch(trace);
    await ui
      .expectText('#fault summary')
      .toBe('A rejection was not handled in tide. Error: No moon');
    const answer = await fetch(`${stack.url}/tools/tide`, { method: 'POST', body: '{}' });
    expect((await answer.json()).detail).toMatch(trace);
  });
});

function defer() {
  let resolve!: (value: unknown) => void;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}
