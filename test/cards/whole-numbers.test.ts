import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { failure, fields, success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { createRandom } from '../fuzz/random.js';
import { call, outcomesOf, say, spyTool, startSession, together } from '../support/agent.js';
import { drawDigits } from './digits.js';

// It passes for a Mastercard.
const NUMBER = '5105105105105100';
const IN_THE_CLEAR = /5105\D?1051\D?0510.{0,200}/;
const SEALED = /<NUMBER_\w+>/;

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const pay = () => spyTool('pay', { parameters: z.object({ card: fields.cardNumber() }) });
const lookUp = (definition = {}) =>
  spyTool('lookUp', {
    readOnly: true,
    parameters: z.object({ number: z.string() }),
    ...definition,
  });

/** The newest number that the model can read, in whatever form. */
const seenIn = ({ body }) =>
  JSON.stringify(
    body.contents.map(({ parts }) =>
      parts.map(({ text, functionResponse }) => [text, functionResponse?.response]),
    ),
  )
    .match(/<(NUMBER|CARD|INVALID)_\w+>|\d{16}/g)
    .at(-1);
const passOn =
  (name, key = 'number') =>
  (request) =>
    call(name, { [key]: seenIn(request) });

/** `exposed` gives all that was ever written to the store, sent to the model or logged. */
async function start(options) {
  const store = createEmbeddedStore(':memory:');
  const commit = vi.spyOn(store, 'commit');
  const logs = ['log', 'error', 'warn'].map((level) =>
    vi.spyOn(console, level).mockImplementation(() => {}),
  );
  const chat = await startSession({ store, audit: { roles: ['staff'] }, ...options });
  function exposed() {
    expect(commit).toHaveBeenCalled();
    return JSON.stringify([[commit, ...logs].map(({ mock }) => mock.calls), chat.model.requests]);
  }
  return { ...chat, exposed };
}

describe("a tool's own number", () => {
  test('reaches the page whole, in a display, a receipt and the reply', async () => {
    const display = {
      type: 'voucher',
      code: NUMBER,
      spaced: '5105 1051 0510 5100',
      figure: Number(NUMBER),
      url: `https://shop.example/cards/${NUMBER}?a=1`,
    };
    const receipt = `Issued ${NUMBER}.`;
    const issue = spyTool('issue', { run: () => success({ code: NUMBER }, { display, receipt }) });
    const inPieces = (request) =>
      together(...`It is ${seenIn(request)}.`.match(/.{1,3}/g).map(say));
    const { session, exposed } = await start({ tools: [issue], script: [call('issue'), inPieces] });

    const events = await session.stream('A voucher, please');
    const shown = { receipts: [{ text: receipt }], displays: [display] };
    expect(events.at(-1)).toMatchObject({ ...shown, reply: `It is ${NUMBER}.` });
    expect(
      events
        .filter(({ type }) => type === 'text')
        .map(({ text }) => text)
        .join(''),
    ).toBe(`It is ${NUMBER}.`);
    expect(events.find(({ type }) => type === 'receipt').text).toBe(receipt);
    expect((await session.read()).messages[1]).toMatchObject({
      ...shown,
      text: `It is ${NUMBER}.`,
    });
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test.each([
    { code: NUMBER, also: [Number(NUMBER), { [NUMBER]: 'see 5105-1051-0510-5100' }] },
    { card: { number: NUMBER } },
  ])('reaches the next tool whole, as the prerequisite %j', async (result) => {
    const find = spyTool('find', { readOnly: true, run: () => success(result) });
    const use = spyTool('use', {
      after: [find],
      confirm: (_, { prerequisites }) => `Use ${JSON.stringify(prerequisites.find)}?`,
      run(_, { prerequisites, log }) {
        log.info('Using', prerequisites);
        return success(prerequisites.find);
      },
    });
    const { session, exposed } = await start({
      tools: [find, use],
      script: [call('find'), call('use')],
    });
    const asked = await session.send('Go');
    expect(asked.confirmation.summary).toBe(`Use ${JSON.stringify(result)}?`);
    expect((await session.read()).confirmation).toEqual(asked.confirmation);
    expect(outcomesOf(await session.approve(asked))).toEqual(['Success']);
    expect(use.runs[0].context.prerequisites).toEqual({ find: result });
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test.each([
    [{ bookingId: NUMBER }, NUMBER],
    [{ bookingId: '5105105105105101' }, '5105105105105101'],
    [{ found: NUMBER }, NUMBER],
  ])('%j reaches the lookup when the user types it back', async (result, number) => {
    const book = spyTool('book', { run: () => success(result) });
    const tools = [book, lookUp({ from: { number: ['book'] } }), pay()];
    const script = [call('book'), say('Booked.'), passOn('lookUp')];
    const { session } = await start({ tools, script });
    await session.send('Book it');
    expect(outcomesOf(await session.send(`Was ist mit ${number}?`))).toEqual(['Success']);
    expect(tools[1].runs[0].args).toEqual({ number });
  });

  test('that the model has read under an id stays whole in its reply', async () => {
    const book = spyTool('book', { run: () => success({ bookingId: NUMBER }) });
    const script = [call('book'), say(`Here you are: ${NUMBER}`)];
    const { session } = await start({ tools: [book], script });
    expect((await session.send('Book it')).reply).toBe(`Here you are: ${NUMBER}`);
  });

  test('is delivered whole, when it comes late', async () => {
    const deliver = vi.fn();
    const { agent, session, exposed } = await start({
      deliver,
      script: [(request) => say(`Sent: ${seenIn(request)}`)],
    });
    await agent.request('POST', `${session.path}/events`, {
      text: `Voucher ${NUMBER} is out`,
      respond: true,
    });
    await vi.waitFor(() => expect(deliver).toHaveBeenCalled(), { timeout: 20_000 });
    expect(deliver.mock.calls[0][0].text).toBe(`Sent: ${NUMBER}`);
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test('can still be paid with', async () => {
    const tools = [spyTool('find', { run: () => success({ saved: NUMBER }) }), pay()];
    const { session, exposed } = await start({
      tools,
      script: [call('find'), passOn('pay', 'card')],
    });
    await session.send('Pay');
    expect(tools[1].runs[0].args.card.number).toBe(NUMBER);
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test("is not stored by way of a step's error, a summary or a stuck item", async () => {
    const tool = spyTool('move', {
      confirm: () => `Move ${NUMBER}?`,
      async run(_, { step }) {
        await step('read', { run: () => ({ number: NUMBER }) });
        await step('write', { run: () => failure('refused', `No to ${NUMBER}`) });
        return success(1);
      },
    });
    const { session, exposed } = await start({ tools: [tool], script: [call('move')] });
    const turn = await session.approve(await session.send('Move it'));
    expect(turn.receipts).toMatchObject([{ status: 'partly_done' }]);
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test('from before a change of secrets is fetched again, and never passed on as a placeholder', async () => {
    const find = spyTool('find', { readOnly: true, run: () => success({ code: NUMBER }) });
    const tools = [find, spyTool('use', { after: [find] }), lookUp()];
    const script = [call('find'), say('Found.'), passOn('lookUp'), call('use')];
    const { session } = await start({ tools, script });
    await session.send('Find it');
    vi.stubEnv('SUREHAND_VAULT_SECRET', 'another secret, long enough to be taken for one');
    expect(outcomesOf(await session.send('Use it'))).toEqual([
      'invalid_arguments',
      'prerequisite_missing',
    ]);
  });
});

describe('a number that the user calls something else', () => {
  test.each([
    ['', `Where is my order ${NUMBER}?`],
    ['', 'booking no. 5105 1051 0510 5100'],
    ['', `My customer number is ${NUMBER}`],
    ['', `ID ${NUMBER}`],
    ['', `Meine Bestellnummer ist ${NUMBER}`],
    ['', `Kundennummer: ${NUMBER}`],
    ['', `¿Dónde está mi pedido ${NUMBER}?`],
    ['', `mon numéro de commande est le ${NUMBER}`],
    ['', `номер заказа ${NUMBER}`],
    ['', '注文番号は５１０５１０５１０５１０５１００です'],
    ['', `رقم الطلب ${NUMBER}`],
    ['', `see https://shop.example/o/${NUMBER}`],
    ['What is your card number?', `First, order ${NUMBER}`],
    ['What is your order number?', NUMBER],
    ['Wie lautet Ihre Bestellnummer?', `Das ist die ${NUMBER}`],
    ['¿Cuál es su número de pedido?', NUMBER],
  ])('after %j, %j reaches the lookup and nothing else', async (question, typed) => {
    const run = (args, { log }) => (log.info('Looking', args), success({ orderId: args.number }));
    const tools = [lookUp({ run, from: { number: ['user'] } }), pay()];
    const script = [say(question || 'Hello.'), passOn('lookUp')];
    const { session, exposed } = await start({ tools, script });
    await session.send('Hi');
    expect(outcomesOf(await session.send(typed))).toEqual(['Success']);
    expect(tools[0].runs[0].args).toEqual({ number: NUMBER });
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test.each([[[]], [[pay()]]])('so do 25 random order numbers (%#)', async (others) => {
    const random = createRandom(1);
    const numbers = Array.from({ length: 25 }, () =>
      drawDigits(random, 16, random.pick(['4', '51'])),
    );
    const tool = lookUp();
    const script = numbers.flatMap(() => [passOn('lookUp'), say('Found.')]);
    const limits = { messagesPerMinute: 100 };
    const { session, exposed } = await start({ tools: [tool, ...others], script, limits });
    for (const number of numbers) await session.send(`My order number is ${number}`);
    expect(tool.runs.map(({ args }) => args.number)).toEqual(numbers);
    expect(exposed()).toMatch(SEALED);
  });

  test('is repaired, confirmed, remembered and audited without being stored', async () => {
    const cancel = spyTool('cancel', {
      parameters: z.object({ number: z.number() }),
      remember: { number: 'user' },
      confirm: ({ number }) => `Cancel ${number}?`,
    });
    const script = [passOn('cancel'), say('Done.'), call('cancel')];
    const { agent, session, exposed } = await start({ tools: [cancel], script });
    const turn = await session.approve(await session.send(`Cancel order ${NUMBER}`));
    expect(turn.receipts[0].text).toContain(`Cancel ${NUMBER}?`);
    expect(cancel.runs[0].args).toEqual({ number: Number(NUMBER) });
    expect((await (await agent.open()).send('Again')).confirmation.summary).toBe(
      `Cancel ${NUMBER}?`,
    );
    expect(exposed().match(IN_THE_CLEAR)?.[0]).toBeUndefined();
  });

  test('has the user as its source, also once it is repaired into a JSON number', async () => {
    const tool = lookUp({
      parameters: z.object({ number: z.number() }),
      from: { number: ['user'] },
    });
    const { session } = await start({ tools: [tool], script: [passOn('lookUp')] });
    await session.send(`order ${NUMBER}`);
    expect(tool.runs[0].args).toEqual({ number: Number(NUMBER) });
  });

  test('opens for nobody else', async () => {
    const tool = lookUp();
    const { agent, session, model } = await start({ tools: [tool] });
    await session.send(`order ${NUMBER}`);
    const sealed = seenIn(model.requests.at(-1));
    model.script.push(call('lookUp', { number: sealed }), say(sealed));
    const turn = await (await agent.as('eve').open()).send('Look');
    expect([outcomesOf(turn), turn.reply, tool.runs]).toEqual([
      ['invalid_arguments'],
      '•••• 5100',
      [],
    ]);
  });

  test.each([
    ['', NUMBER],
    ['', `pay my order with ${NUMBER}`],
    ['', `pay the order to ${NUMBER}`],
    ['', `pay the balance ${NUMBER}`],
    ['', `order ${NUMBER} 12/30`],
    ['', `order ${NUMBER}, cvc 917`],
    ['', `Kartennummer ${NUMBER}`],
    ['', `número de tarjeta ${NUMBER}`],
    ['', `my card id is ${NUMBER}`],
    ['Which order would you like to pay?', `B-1001, ${NUMBER}`],
    ['What is your order number?', `my card is ${NUMBER}`],
    ['What are your order number and card number?', NUMBER],
  ])('but after %j, %j is a card, and reaches no other field', async (question, typed) => {
    const tools = [lookUp(), pay()];
    const script = [
      say(question || 'Hello.'),
      call('lookUp', { number: '<CARD_1>' }),
      call('pay', { card: '<CARD_1>' }),
    ];
    const { session, exposed } = await start({ tools, script });
    await session.send('Hi');
    expect(outcomesOf(await session.send(typed))).toEqual(['invalid_arguments', 'Success']);
    expect(exposed()).not.toMatch(SEALED);
  });
});

test.each([
  'Paga 49,99 de B-1001 con 4242 4242 4242 4242, caducidad 12/39, cvc 123',
  '4242 4242 4242 4242, gültig bis 12/39',
  'cvc 123, 4242 4242 4242 4242',
  'Paga la factura 4242 4242 4242 4242, caducidad 12/39, cvc 123',
])('%j has a card, though an account number was asked for', async (text) => {
  const { session, model } = await start({
    tools: [pay()],
    script: [say('¿Cuál es el número de cuenta?')],
  });
  await session.send('Hola');
  await session.send(text);
  expect(seenIn(model.requests.at(-1))).toBe('<CARD_1>');
});
