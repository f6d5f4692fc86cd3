import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { callTool, useTestStore } from 'surehand/testing';
import reference from '../../functions/agent.js';
import finishVerification from '../../functions/guests/finish-verification.js';
import mailbox from '../../functions/guests/mailbox.js';
import startVerification from '../../functions/guests/start-verification.js';
import seed from '../../functions/seed.js';
import { startStandIn } from '../../infra/stand-in/start-stand-in.js';
import { createClient } from '../../shared/client/index.js';
import { call, gate, lastResponses, say, serve, startAgent } from '../support/agent.js';
import { testStores } from '../support/stores.js';

vi.mock('../../functions/guests/settings.js', async (load) => ({
  ...(await load()),
  SENDING_SECONDS: 0,
}));
afterEach(() => void vi.useRealTimers().unstubAllEnvs().restoreAllMocks());

const [MEMBER, STRANGER] = ['demo@example.com', 'nobody@example.com'];
const skip = (minutes) =>
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });
const outcomeOf = ({ status, error }) => error?.code ?? status;
const toldLast = ({ model }) => outcomeOf(lastResponses(model.last())[0].response);
const count = (answers, outcome) => answers.filter((one) => outcomeOf(one) === outcome).length;
const times = (length, make) => Promise.all(Array.from({ length }, (_, index) => make(index)));

const inSession = (sessionId) => ({ guest: true, userId: `guest:${randomUUID()}`, sessionId });
const ask = (session, email = MEMBER) => callTool(startVerification, { email }, inSession(session));
const enter = (session, oneTimeCode, more = {}) =>
  callTool(finishVerification, { oneTimeCode }, { ...inSession(session), ...more });

/** The seeded app, with a loopback server in Resend's place. */
async function setUp({
  store = testStores[0].create(),
  reply = (response) => response.end(),
} = {}) {
  useTestStore(store);
  await seed();
  const emails = [];
  const url = await serve(async (request, response) => {
    const { method, url: path, headers } = request;
    emails.push({ method, path, headers, body: await json(request) });
    await reply(response, emails.at(-1).body);
  });
  vi.stubEnv('RESEND_BASE_URL', url)
    .stubEnv('RESEND_API_KEY', 're_loopback')
    .stubEnv('MAIL_FROM', 'Members <codes@example.com>');
  const logs = ['log', 'warn', 'error'].map((level) =>
    vi.spyOn(console, level).mockImplementation(() => {}),
  );
  let read = 0;
  async function nextCode() {
    await vi.waitFor(() => expect(emails.length).toBeGreaterThan(read), 10_000);
    return /\d{6}/.exec(emails[read++].body.text)[0];
  }
  const getCode = (session, email?) => ask(session, email).then(nextCode);
  const logged = () => JSON.stringify(logs.map(({ mock }) => mock.calls));
  return { store, emails, nextCode, getCode, logged };
}

describe.each(testStores)('on the $name store', ({ create }) => {
  test('a code works once, and only in the session that asked for it', async () => {
    const { getCode } = await setUp({ store: create() });
    const code = await getCode('mine', 'Demo@Example.com');
    expect(outcomeOf(await enter('theirs', code))).toBe('no_code');
    await getCode('theirs');
    expect(outcomeOf(await enter('theirs', code))).toBe('wrong_code');
    const answers = await times(4, () => enter('mine', code));
    expect(answers.flatMap(({ identify }) => identify ?? [])).toEqual([{ userId: 'demo' }]);
    expect(outcomeOf(await enter('mine', code))).toBe('no_code');
  });

  test('guests who ask at once get five emails an hour between them', async () => {
    const { emails } = await setUp({ store: create() });
    const spellings = [MEMBER, MEMBER.toUpperCase()];
    const answers = await times(12, (index) => ask(`s${index}`, spellings[index % 2]));
    expect([count(answers, 'Success'), count(answers, 'too_many_sendings')]).toEqual([5, 7]);
    await vi.waitFor(() => expect(emails).toHaveLength(5));
    expect(outcomeOf(await ask('s', 'other@example.com'))).toBe('Success');
    skip(61);
    expect(outcomeOf(await ask('s'))).toBe('Success');
  });

  test('guests who guess at once get ten attempts a day, and a new code gives no more', async () => {
    const { getCode } = await setUp({ store: create() });
    for (const session of ['s0', 's1', 's2']) await getCode(session);
    const answers = await times(15, (index) => enter(`s${index % 3}`, '000000'));
    expect([count(answers, 'wrong_code'), count(answers, 'too_many_attempts')]).toEqual([10, 5]);
    expect(outcomeOf(await enter('new', await getCode('new')))).toBe('too_many_attempts');
    skip(24 * 60 + 1);
    expect(outcomeOf(await enter('new', await getCode('new')))).toBe('Success');
  });
});

test('a code lasts ten minutes, and a newer one replaces it', async () => {
  const { getCode } = await setUp();
  const [old, newer, other] = [await getCode('a'), await getCode('a'), await getCode('b')];
  skip(9);
  expect(outcomeOf(await enter('a', old))).toBe('wrong_code');
  expect(outcomeOf(await enter('a', newer))).toBe('Success');
  skip(2);
  expect(outcomeOf(await enter('b', other))).toBe('no_code');
});

test('a call that is sent again gets its first answer', async () => {
  const code = await (await setUp()).getCode('a');
  const again = () => enter('a', code, { idempotencyKey: 'one call' });
  expect([await again(), await again()].map(outcomeOf)).toEqual(['Success', 'Success']);
});

test("a stranger's address gets a member's answers, up to both limits, and no email", async () => {
  const { emails } = await setUp();
  skip(0);
  async function probe(email) {
    const answers = [];
    for (let round = 0; round < 11; round++)
      answers.push(await ask(email, email), await enter(email, '000000'));
    return JSON.stringify(answers).replaceAll(email, '');
  }
  const stranger = await probe(STRANGER);
  expect(stranger).toMatch(/too_many_sendings.*too_many_attempts/);
  expect(await probe(MEMBER)).toBe(stranger);
  await vi.waitFor(() => expect(emails.map(({ body }) => body.to)).toEqual(Array(5).fill(MEMBER)));
});

test('a slow refusal by the mail service changes no answer, and is logged without the code', async () => {
  const answered = gate();
  const { nextCode, logged } = await setUp({
    reply: (response, { text }) => answered.opened.then(() => response.writeHead(422).end(text)),
  });
  expect((await ask('a')).result).toEqual((await ask('b', STRANGER)).result);
  answered.open();
  await vi.waitFor(() => expect(logged()).toMatch(/422.*The mail service refused/));
  expect(logged()).not.toMatch(new RegExp(`\\b${await nextCode()}\\b`));
});

test('the email goes to Resend, in the language of the guest', async () => {
  const { emails, nextCode } = await setUp();
  await callTool(startVerification, { email: MEMBER }, { ...inSession('a'), locale: 'es' });
  await nextCode();
  expect(emails).toMatchObject([
    {
      method: 'POST',
      path: '/emails',
      headers: { authorization: 'Bearer re_loopback', 'content-type': 'application/json' },
      body: { from: 'Members <codes@example.com>', to: MEMBER, subject: 'Su código' },
    },
  ]);
});

test('a user who has signed in is sent no code, and can use none', async () => {
  const code = await (await setUp()).getCode('a');
  const asked = await callTool(startVerification, { email: MEMBER }, { sessionId: 'a' });
  expect(outcomeOf(asked)).toBe('not_a_guest');
  expect(outcomeOf(await enter('a', code, { guest: false }))).toBe('no_code');
});

describe('with no mail service', () => {
  async function openMailbox() {
    const app = await setUp();
    const url = await serve(mailbox.handler);
    vi.stubEnv('RESEND_API_KEY', '').stubEnv('SUREHAND_WEBHOOK_URL_MAILBOX', url);
    return { ...app, url, read: async () => (await fetch(url)).text() };
  }

  test('the email is in the sandbox mailbox, to which the answer links', async () => {
    const { url, read, emails } = await openMailbox();
    expect((await ask('a')).display.url).toBe(url);
    const [, code] = await vi.waitFor(async () => [.../code is (\d{6})/.exec(await read())]);
    expect(outcomeOf(await enter('a', code))).toBe('Success');
    expect(emails).toEqual([]);
    expect((await fetch(url, { method: 'POST', body: '{' })).status).toBe(400);
  });

  test.each([
    ['K_SERVICE', 'mailbox'],
    ['NODE_ENV', 'production'],
  ])('where %s is %s, the mailbox is closed and nothing is sent', async (name, value) => {
    const { url, logged } = await openMailbox();
    vi.stubEnv(name, value);
    for (const email of [MEMBER, STRANGER])
      expect(outcomeOf(await ask('a', email))).toBe('mail_unavailable');
    expect(logged()).toContain('RESEND_API_KEY and MAIL_FROM');
    for (const method of ['GET', 'POST']) expect((await fetch(url, { method })).status).toBe(404);
  });
});

describe('in the agent', () => {
  async function startGuest(store, model?) {
    const { guests, files, confirmByText, audit } = reference.options;
    const options = { guests, files, confirmByText, audit, tools: reference.tools };
    const agent = await startAgent({ ...options, store, model });
    const { token } = await createClient({ url: agent.url }).createGuest();
    return { agent, session: await createClient({ url: agent.url, token }).createSession() };
  }

  test('a guest can call no other tool, and send no file', async () => {
    const { agent, session } = await startGuest((await setUp()).store);
    const open = [startVerification, finishVerification];
    for (const tool of reference.tools.filter((one) => !open.includes(one))) {
      agent.model.script.push(call(tool.manifest.name), say('No.'));
      await session.send('Go on.');
      expect(toldLast(agent)).toBe('unknown_tool');
      expect(outcomeOf(await callTool(tool, {}, { guest: true }))).toBe('forbidden');
    }
    expect(agent.model.last().tools[0].functionDeclarations).toHaveLength(2);
    await expect(session.upload(new Blob(['a']))).rejects.toMatchObject({
      code: 'files_not_allowed',
    });
  });

  test('the code is in no prompt, log, turn or write, and the model cannot guess', async () => {
    const { store, nextCode, logged } = await setUp();
    const commit = vi.spyOn(store, 'commit');
    const { agent, session } = await startGuest(store);
    agent.model.script.push(call('startVerification', { email: MEMBER }), say('Sent.'));
    const turn = await session.send(`I am ${MEMBER}`);
    const code = await nextCode();
    const seen = [agent.model.requests, logged(), turn, await session.read(), commit.mock.calls];
    expect(JSON.stringify(commit.mock.calls)).toContain('"codes"');
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`\\b${code}\\b`));

    agent.model.script.push(call('finishVerification', { oneTimeCode: code }), say('No.'));
    await session.send('Guess it.');
    expect(toldLast(agent)).toBe('unsourced_argument');
  });

  test.each(['', 'The code is '])(
    'the stand-in walks a guest through %j to a payment',
    async (lead) => {
      const { store, nextCode } = await setUp();
      const standIn = await startStandIn();
      onTestFinished(() => standIn.close());
      const { session } = await startGuest(store, standIn);
      const reply = async (text) => (await session.send(text)).reply;
      expect(await reply('I want to pay my bill')).toMatch(/You are a guest[^]*verify/);
      expect(await reply('verify me')).toBe('What is the email?');
      expect(await reply(MEMBER)).toBe('What is the one time code?');
      expect(await reply('000000')).toContain('not the newest code');
      const replaced = await nextCode();
      expect(await reply(`Try ${MEMBER} again`)).toBe('What is the one time code?');
      expect(await reply(replaced)).toContain('not the newest code');
      const { receipts } = await session.send(lead + (await nextCode()));
      expect(receipts).toMatchObject([{ text: 'You are verified for this conversation.' }]);

      const balances = await reply('what do I owe?');
      expect(balances).toContain('B-1001, 120.00 USD owed');
      expect(balances).not.toContain('B-2002');
      expect(await reply('Pay B-1001 with pm_card_visa')).toMatch(/^What is the amount/);
      const { confirmation } = await session.send('25');
      expect((await session.approve(confirmation.id)).reply).toMatch(/^Paid 25.00 USD/);
    },
  );
});
