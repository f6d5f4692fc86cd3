import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { call, say, spyTool, startAgent } from '../support/agent.js';
import { testStores } from '../support/stores.js';

const TYPED = 'Card 5555 5555 5555 4444, cvc 9173';
const PLANTED = /5555\D?5555\D?5555\D?4444|(?<![\w.:])9173(?!\w)/;
const PLACEHOLDERS = { card: '<CARD_1>', code: '<CVV_1>' };
const parameters = z.object({
  card: fields.cardNumber(),
  code: fields.cvv().optional(),
  note: z.string().optional(),
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(testStores)('sensitive values on the $name store', ({ create }) => {
  async function start(definition = {}) {
    const pay = spyTool('pay', { parameters, run: () => success('paid'), ...definition });
    const echo = spyTool('echo');
    const agent = await startAgent({ store: create(), tools: [pay, echo] });
    const session = await agent.open();
    await session.send(TYPED);
    async function use(name, args, where = session) {
      agent.model.script.push(call(name, args));
      return (await where.send('Go')).calls[0].result;
    }
    return { agent, session, pay, echo, use };
  }

  test('reach only the fields of their kind', async () => {
    const { agent, pay, echo, use } = await start();
    expect(agent.model.last().contents[0].parts[0].text).toBe(
      'Card <CARD_1> (Mastercard ending 4444), cvc <CVV_1>',
    );
    await use('pay', {
      card: { value: '<CARD_1> (Mastercard ending 4444)' },
      code: ['cvv_1'],
    });
    expect(pay.runs[0].args).toMatchObject({
      card: { number: '5555555555554444' },
      code: '9173',
    });
    expect(JSON.stringify(pay.runs[0].context)).not.toMatch(PLANTED);
    expect((await use('echo', { note: '<CARD_1>' })).error.code).toBe('invalid_arguments');
    expect(echo.runs).toEqual([]);
    expect((await use('pay', { card: '<CVV_1>' })).error.code).toBe('invalid_arguments');
  });

  test('are in no request, document, log or response, even from a careless tool', async () => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    const { agent, session, pay } = await start({
      confirm: ({ card }) => `Use ${card.number}?`,
      run(args, context) {
        context.log.info(`Charging ${args.card.number}`, args);
        if (args.note) throw new Error(`Refused ${JSON.stringify(args)}`);
        return success(args);
      },
    });
    const responses = [];
    for (const note of [undefined, 'throw']) {
      agent.model.script.push(call('pay', { ...PLACEHOLDERS, note }));
      const events = await session.stream(TYPED, { 'idempotency-key': String(note) });
      responses.push(events, await session.approve(events.at(-1)));
    }
    responses.push(
      await session.read(),
      await session.post(TYPED, { 'idempotency-key': 'undefined' }),
    );
    const collections = ['Sessions', 'Entries', 'Spending', 'Requests', 'Vaults'];
    const stored = await Promise.all(
      collections.map((name) => agent.store.query(`surehand${name}`, { limit: 99 })),
    );
    expect([pay.runs.length, ...stored.map((documents) => documents.length)]).not.toContain(0);
    expect(JSON.stringify([responses, stored, agent.model.requests, log.mock.calls])).not.toMatch(
      PLANTED,
    );
  });

  test('are unusable after 15 minutes, and the model is told to ask again', async () => {
    const { agent, use } = await start();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 15 * 60_000 });
    expect((await use('pay', PLACEHOLDERS)).error.message).toContain('ask the user for it again');
    expect(await agent.store.query('surehandVaults', { limit: 1 })).toEqual([]);
  });

  test('do not open in another session, even when their document is copied there', async () => {
    const { agent, session, use } = await start();
    const other = await agent.open();
    const [{ data }] = await agent.store.getMany([
      { collection: 'surehandVaults', id: session.id },
    ]);
    await agent.store.commit([
      { collection: 'surehandVaults', id: other.id, operation: 'set', data },
    ]);
    expect((await use('pay', PLACEHOLDERS, other)).status).toBe('Error');
    expect((await use('pay', PLACEHOLDERS)).status).toBe('Success');
  });

  test('are erased when the tool says so, and with their session', async () => {
    const { agent, session, use } = await start({
      run: (_args, { erase }) => success(erase('CVV') ?? 1),
    });
    await use('pay', PLACEHOLDERS);
    expect((await use('pay', PLACEHOLDERS)).error.issues).toMatchObject([{ path: 'code' }]);
    await agent.request('DELETE', session.path);
    expect(await agent.store.query('surehandVaults', { limit: 1 })).toEqual([]);
  });
});

test('a bare number is a code only in answer to a question about the code', async () => {
  const script = [say('How much?'), say('And the security code?')];
  const session = await (
    await startAgent({ tools: [spyTool('pay', { parameters })], script })
  ).open();
  for (const text of ['Pay', '150', '150']) await session.send(text);
  const typed = (await session.read()).messages.filter(({ role }) => role === 'user');
  expect(typed.map(({ text }) => text)).toEqual(['Pay', '150', '<CVV_1>']);
});

test('a mistyped card is hidden, and code tells the user', async () => {
  const session = await (await startAgent({ tools: [spyTool('pay', { parameters })] })).open();
  expect((await session.send('Card 4242 4242 4242 4241')).reply).toMatch(
    /^That card number is not valid/,
  );
  expect((await session.read()).messages[0].text).toBe('Card <INVALID_CARD>');
});

test('a sensitive field cannot be remembered', () => {
  expect(() => spyTool('pay', { parameters, remember: { card: 'session' } })).toThrow(
    'card is sensitive',
  );
});
