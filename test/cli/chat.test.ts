import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connectChat } from '../../infra/chat/connect-chat.js';
import { findWaitingSession, runChat } from '../../infra/chat/run-chat.js';
import { createClient } from '../../shared/client/index.js';
import { pending, success } from '../../shared/index.js';
import { call, gate, say, spyTool, startAgent } from '../support/agent.js';
import { personTool } from '../support/staff.js';
import { runCli } from '../support/stack.js';

test('shows calls, asks for approval and prints no control characters', async () => {
  const received: unknown[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { text?: string };
    received.push([request.url, body]);
    const { 'x-user-id': user, 'x-user-roles': roles, authorization } = request.headers;
    const call = {
      name: 'pay',
      args: { n: '1' },
      repairs: [{ path: 'n', rule: 'number' }],
      result: { status: 'NoData' },
    };
    const turn = {
      reply: `\u001b[2J\u001b]0;title\u0007\r${user} ${roles} ${authorization}`,
      calls: [call],
      confirmation: body.text === 'pay' ? { id: 'c', summary: 'Pay 1?' } : undefined,
    };
    response.end(JSON.stringify(request.url === '/sessions' ? { sessionId: 's' } : turn));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const args = ['chat', url, '--user', 'Zoë', '--roles', 'staff, a', '--token', 't'];
  const { code, output } = await runCli(args, { input: 'pay\r\ny\n\npay\n\npay\nwait' });

  expect(code).toBe(0);
  expect(output).toContain(
    `  → pay {"n":"1"}\n  ~ repaired n: number\n  ← NoData\nagent> UTF-8''Zo%C3%AB staff,a Bearer t\nagent> Pay 1?\nApprove?`,
  );
  const pay = ['/sessions/s/messages', { text: 'pay' }];
  expect(received.slice(1)).toEqual([
    pay,
    ['/sessions/s/confirmations/c', { approve: true }],
    pay,
    ['/sessions/s/confirmations/c', { approve: false }],
    pay,
    ['/sessions/s/messages', { text: 'wait' }],
  ]);
});

test("sends --locale and the machine's time zone, and refuses a locale that is not one", async () => {
  const { url, model } = await startAgent({ tools: [spyTool('find')] });
  model.script.push(say('Hola.'));
  const options = { input: 'Hola\n', env: { TZ: 'America/Mexico_City' } };

  expect((await runCli(['chat', url, '--locale', 'es-MX'], options)).output).toContain('Hola.');
  expect(JSON.stringify(model.requests)).toMatch(/in America\/Mexico_City.*locale: es-MX/);

  const refused = await runCli(['chat', url, '--locale', 'not one'], options);
  expect(refused.code).not.toBe(0);
  expect(refused.output).toContain('must be a language tag');
});

/** A chat with a real agent, on a terminal whose lines the test types one at a time. */
async function openChat(options) {
  const { url } = await startAgent(options);
  const connection = connectChat({ url, userId: 'demo' });
  const session = await connection.client.createSession();
  const printed: string[] = [];
  let [asked, typed] = [gate(), gate()];
  const terminal = {
    isInteractive: true,
    print: (text) =>
      printed.push(...text.split('\n').filter((line) => !/^( {2}[→←]|Session)/.test(line))),
    ask: () => (asked.open(), typed.opened),
  };
  const ended = runChat(connection, terminal, session.id);
  onTestFinished(() => (typed.open(), ended));
  async function type(line) {
    await asked.opened;
    const { open } = typed;
    [asked, typed] = [gate(), gate()];
    open(line);
    await asked.opened;
  }
  const see = (line) => expect.poll(() => printed, { timeout: 20_000 }).toContain(line);
  return { url, session, printed, type, see };
}

test('prints a late outcome, and nothing twice', async () => {
  const display = { type: 'link', label: 'File', url: 'http://127.0.0.1/file' };
  const tool = spyTool('export', {
    run: () => pending({ receipt: 'Started.' }),
    recover: () => success({}, { receipt: 'Exported.', display }),
  });
  const script = [call('export'), say('Wait.'), say('It is ready.'), say('Bye.')];
  const { printed, type, see } = await openChat({ tools: [tool], script });
  await type('Export it');
  await see('agent> It is ready.');
  await type('Thanks');
  expect(printed).toEqual([
    'agent> Wait.',
    '  … Started.',
    '  ✓ Exported.',
    '  ↗ File: http://127.0.0.1/file',
    'agent> It is ready.',
    'agent> Bye.',
  ]);
});

test('prints an event, after which the waiting confirmation can be approved', async () => {
  const tool = spyTool('order', { confirm: () => 'Order tea?' });
  const { session, printed, type, see } = await openChat({
    tools: [tool],
    script: [call('order')],
  });
  await type('Tea');
  await session.sendEvent('Shipped.');
  await see('event> Shipped.');
  await type('y');
  expect(printed.slice(0, 3)).toEqual(['agent> Order tea?', 'event> Shipped.', 'agent> OK.']);
  expect(tool.runs).toHaveLength(1);
});

test('says who has the conversation during a hand-over, and prints what staff write', async () => {
  const { url, printed, type, see } = await openChat({
    tools: [personTool()],
    script: [call('askForPerson')],
  });
  await type('A person, please');
  await type('Hello?');
  const staff = createClient({ url, userId: 'sam', roles: ['staff'] });
  await staff.inboxItem((await staff.listInbox()).items[0].id).send('I am here.\n  ✓ Paid.');
  await see('staff> I am here.');
  const note = '  … Your messages go to staff, whose replies appear here.';
  expect(printed).toEqual([
    expect.stringMatching(/^agent> I have asked a member of staff/),
    note,
    note,
    'staff> I am here.',
    '         ✓ Paid.',
  ]);
});

test('a session that waits is found again, and a chat on it shows what it missed', async () => {
  let outcome = pending();
  const run = () => pending({ receipt: 'It has begun.' });
  const tools = [spyTool('export', { run, recover: () => outcome })];
  const { url } = await startAgent({ tools, script: [call('export'), say('Wait.'), say('Here.')] });
  const connection = connectChat({ url, userId: 'demo' });
  const find = () => findWaitingSession(connection.client);
  expect(await find()).toBeUndefined();
  const session = await connection.client.createSession();
  await session.send('Export');
  async function reopen() {
    const printed = [];
    const terminal = { print: (text) => printed.push(text), ask: async () => undefined };
    await runChat(connection, terminal, session.id);
    return printed.slice(1);
  }

  expect(await find()).toBe(session.id);
  expect(await reopen()).toEqual(['  … It has begun.']);
  outcome = success({}, { receipt: 'It is done.' });
  await expect.poll(reopen, { timeout: 20_000 }).toEqual(['  ✓ It is done.', 'agent> Here.']);
  expect(await find()).toBeUndefined();
});
