// The fixtures stand for what users already have in their databases. Never write one anew: a new
// format gets fixtures of its own, and these must go on passing.
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { call, spyTool, startAgent, startModel } from '../support/agent.js';
import { responsesIn, textsOf, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

const readFixture = (name) =>
  JSON.parse(
    readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'),
    (key, value) => (value && /(At|Until)$/.test(key) ? new Date(value) : value),
  );
const documents = readFixture('format-1');

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-01-01T12:05:00Z') });
  vi.stubEnv('SUREHAND_VAULT_SECRET', 'the secret of the stored format fixture');
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe.each(testStores)('a conversation of format 1, on $name', ({ create }) => {
  async function restore() {
    const store = create();
    await store.commit(documents.map((document) => ({ ...document, operation: 'create' })));
    const choose = spyTool('choose', {
      parameters: z.object({ account: z.string(), city: z.string() }),
      remember: { account: 'session', city: 'user' },
    });
    const pay = spyTool('pay', {
      parameters: z.object({ card: fields.cardNumber(), account: z.string() }),
      remember: { account: 'session' },
      after: ['choose'],
      confirm: ({ account }) => `Pay ${account}?`,
      run: () => success('paid'),
    });
    const model = await startModel([], { anySignature: true });
    const agent = await startAgent({ store, model, tools: [choose, pay] });
    return { agent, model, choose, pay, session: await agent.open('ticket-1') };
  }

  test('is listed, found by its key and read', async () => {
    const { agent, session } = await restore();
    const { sessions } = (await agent.request('GET', '/sessions')).body;
    expect(sessions).toMatchObject([{ sessionId: documents[0].id }]);
    expect(await session.read()).toMatchObject({
      state: { session: { account: 'A-1' }, user: { city: 'Oslo' } },
      confirmation: { summary: 'Pay A-1?' },
      messages: [
        { role: 'user', text: 'Account A-1, in Oslo' },
        { role: 'model', text: 'Chosen.', calls: [{ name: 'choose' }] },
        { role: 'user', text: 'Pay with <CARD_1> (Visa ending 4242)' },
        { role: 'model', text: 'Pay A-1?' },
      ],
    });
  });

  test('replays a turn by its idempotency key', async () => {
    const { session, model } = await restore();
    expect((await session.send('Account A-1, in Oslo', withKey('first'))).reply).toBe('Chosen.');
    expect((await session.post('Something else', withKey('first'))).status).toBe(422);
    expect(model.requests).toEqual([]);
  });

  test('runs its parked call as it was frozen, under the key that it always had', async () => {
    const { session, model, pay } = await restore();
    await session.approve(await session.read());
    expect(pay.runs).toMatchObject([
      {
        args: { account: 'A-1', card: { number: '4242424242424242' } },
        context: {
          prerequisites: { choose: { city: 'Oslo' } },
          idempotencyKey: '5743887d3922866c7dbb87568972a993',
        },
      },
    ]);
    expect(responsesIn(model.last())).toEqual(['choose: Success', 'pay: Success']);
    expect(model.last().contents[1].parts).toEqual(JSON.parse(documents[3].data.entry).parts);
  });

  test('goes on with a new message, and fills in what it remembered', async () => {
    const { session, model, choose, pay } = await restore();
    model.script.push(call('choose'));
    await session.send('Choose it again');
    expect(choose.runs[0].args).toEqual({ account: 'A-1', city: 'Oslo' });
    expect(pay.runs).toEqual([]);
  });
});

describe.each(testStores)('turns that format 1 left open, on $name', ({ create }) => {
  const approval = { id: '4ad9f929db1721765e8795aede8a1921' };

  async function restore(key, edit = (stored) => stored) {
    const store = create();
    const stored = edit(readFixture('format-1-open-turns'));
    await store.commit(stored.map((document) => ({ ...document, operation: 'create' })));
    const mail = spyTool('mail', { idempotent: true });
    const pay = spyTool('pay', { idempotent: true, confirm: ({ note }) => `Pay ${note}?` });
    const thank = spyTool('thank', { after: ['pay'] });
    const model = await startModel([], { anySignature: true });
    const agent = await startAgent({
      store,
      model,
      tools: [mail, pay, thank],
      confirmByText: true,
    });
    return { store, model, mail, pay, thank, session: await agent.open(key) };
  }

  test('a side effect that may have run is finished under its key, and the session raised', async () => {
    const { session, mail, store } = await restore('mailing');
    expect((await session.send('Mail hello', withKey('mail'))).reply).toBe('OK.');
    expect(mail.runs).toMatchObject([
      { context: { idempotencyKey: 'c5d2c5f25b61a6455c16767074ff9858' } },
    ]);
    const [{ data }] = await store.getMany([{ collection: 'surehandSessions', id: session.id }]);
    expect(data).toMatchObject({ formatVersion: 3, openTurn: null });
  });

  test('an approval that is sent again finishes its call under its key', async () => {
    const { session, pay } = await restore('paying');
    const { receipts } = await session.approve({ confirmation: approval });
    expect(pay.runs).toMatchObject([
      { context: { idempotencyKey: '4b54863b012a79dbc2da3ea01c328709' } },
    ]);
    expect(receipts).toMatchObject([{ status: 'done' }]);
  });

  test('another message does not start the approved call', async () => {
    const { session, pay } = await restore('paying');
    expect((await session.send('Cancel that')).receipts).toMatchObject([{ status: 'unknown' }]);
    expect(pay.runs).toEqual([]);
  });

  test('two waiting approvals are answered by text', async () => {
    const { session, pay, thank } = await restore('asking');
    expect((await session.send('yes')).reply).toBe('(2 of 2) Pay gas?');
    expect((await session.send('yes')).reply).toBe('OK.');
    expect(pay.runs.map(({ args }) => args.note)).toEqual(['rent', 'gas']);
    // It could be for either payment.
    expect(thank.runs).toEqual([]);
  });

  test('a notice of a mistyped card stands once', async () => {
    const { session } = await restore('asking');
    const reply =
      'That card number is not valid. Please check it for a mistyped digit.\n\nWhich card?';
    expect((await textsOf(session))[1]).toBe(reply);
    const again = await session.send('My card number is 4242 4242 4242 4241', withKey('typo'));
    expect(again.reply).toBe(reply);
  });

  test("an entry of an unknown kind is shown to nobody as a user's message", async () => {
    const replace = ({ data, ...document }) => {
      const isTarget = data.entry?.includes('INVALID_CARD');
      const entry = JSON.stringify({ kind: 'future', text: 'From the future' });
      return { ...document, data: isTarget ? { ...data, entry } : data };
    };
    const { session, model } = await restore('asking', (stored) => stored.map(replace));
    await session.send('Hello');
    expect(JSON.stringify([await textsOf(session), model.last()])).not.toContain('future');
  });
});
