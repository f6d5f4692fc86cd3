// The fixture stands for what users already have in their databases. Never write it anew: a new
// format gets a fixture of its own, and this one must go on passing.
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { call, spyTool, startAgent, startModel } from '../support/agent.js';
import { responsesIn, withKey } from '../support/durability.js';
import { testStores } from '../support/stores.js';

const documents = JSON.parse(
  readFileSync(new URL('fixtures/format-1.json', import.meta.url), 'utf8'),
  (key, value) => (key.endsWith('At') ? new Date(value) : value),
);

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
