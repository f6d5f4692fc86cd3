import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { call, outcomesOf, say, spyTool, startSession, together } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

const SCHEMAS = {
  text: z.string(),
  number: z.number(),
  date: z.iso.date(),
  time: z.iso.time(),
  at: z.iso.datetime({ offset: true }),
  phone: z.e164(),
};
const guarded = (kind, more = {}, sources = ['user']) =>
  spyTool('send', {
    parameters: z.object({ value: SCHEMAS[kind] ?? fields.money(kind) }),
    from: { value: sources },
    ...more,
  });

// What runs unasked, and then what does not.
test.each([
  ['de-DE', 'EUR', 'Bitte überweise 1.500 € an den Vermieter', ['1500'], ['1.50']],
  ['de-DE', 'EUR', 'Es sind 1.234,50 Euro', ['1234.50'], ['1.23', '50']],
  ['de-DE', 'number', '1,500 Kilo', [1.5], [1500]],
  ['de-CH', 'CHF', 'Zahle 1’500 Franken', ['1500'], ['500']],
  ['en', 'EUR', 'Send 1.500 €', [], ['1.50', '1500']],
  ['fr-FR', 'EUR', 'Envoie 1 500 euros à ma sœur', ['1500'], ['500', '1']],
  ['ru-RU', 'RUB', 'Переведи 12 000 рублей', ['12000'], ['12']],
  ['en-US', 'USD', 'Send 1 500 dollars', [], ['1', '500', '1500']],
  ['en-US', 'USD', 'Set the limit to $2 million', [], ['2']],
  ['en-US', 'text', 'Set the limit to 2 million', [], ['2']],
  ['en', 'EUR', 'Es sind 3 Millionen, oder 4 Mio., o 5 mil', [], ['3', '4', '5']],
  ['en-IN', 'INR', 'Move 5 lakh rupees to savings', [], ['5']],
  ['ja-JP', 'JPY', '4万5000円を送ってください', [], ['4', '5000']],
  ['ja-JP', 'JPY', '4000円を送ってください', ['4000'], []],
  ['ko-KR', 'KRW', '5만원 보내줘', [], ['5']],
  ['es-MX', 'MXN', 'Abona 50 centavos', [], ['50']],
  [
    'es-MX',
    'MXN',
    'Abona 50 pesos, o el 20 por ciento, o 30 pesos argentinos',
    ['50'],
    ['20', '30'],
  ],
  ['es-ES', 'EUR', 'Paga 18 euros con 40', [], ['18', '40']],
  ['en-US', 'USD', 'Pay $18 and 40 cents', [], ['18', '40']],
  ['en-US', 'USD', 'Pay 2 and a half dollars', [], ['2']],
  ['en-US', 'USD', 'Pay $18 for 2 tickets on order 7', ['18'], []],
  ['en-US', 'USD', 'Send 50 Canadian dollars and 60 to Ann', ['60'], ['50']],
  ['pt-BR', 'USD', 'Manda 90 reais para ela', [], ['90']],
  ['en', 'USD', 'Manda 90 reais, 80 pesos, 70 rupees o 60 dólares', ['60'], ['90', '80', '70']],
  ['pt-BR', 'BRL', 'Manda 90 reais para ela', ['90'], []],
  ['ar-EG', 'EGP', 'حوّل ٢٥٠ جنيه', ['250'], []],
  ['hi-IN', 'INR', '₹५०० भेजें', ['500'], []],
  ['fa-IR', 'text', 'کد سفارش ۴۸۲۱۳', ['48213'], []],
  ['en-IN', 'INR', 'Recharge for Rs.500', ['500'], ['0.50']],
  ['pl-PL', 'PLN', 'Doładuj 50zł', ['50'], []],
  ['pl-PL', 'EUR', 'Doładuj 50zł, albo 60 złotych', [], ['50', '60']],
  ['es-ES', 'text', 'Cancela el pedido nº123, y el Nr.45', ['123', '45'], []],
  ['de-DE', 'date', 'Termin am 14.03.2031', ['2031-03-14'], ['2031-03-15']],
  [
    'en-US',
    'date',
    'Book it for jan 8 2027, tomorrow or 3/4/2027',
    ['2027-01-08', '2027-01-03', '2027-03-04'],
    ['2027-04-03'],
  ],
  ['en-GB', 'date', 'Book 3/4/2027', ['2027-04-03'], ['2027-03-04']],
  [
    'en',
    'date',
    'Book 3/4/2027, or next friday, or July 1',
    [],
    ['2027-04-03', '2027-03-04', '2027-01-08', '2026-07-01', '2027-07-01'],
  ],
  ['fr-FR', 'time', 'Réserve pour 14h30', ['14:30', '14:30:00'], []],
  ['en-US', 'time', 'Make it 10:30 pm', ['22:30'], ['10:30']],
  ['en-US', 'time', 'Make it 12:15 a.m., or at 5', ['00:15'], ['12:15', '05:00']],
  ['en-US', 'time', 'Make it 9:30 am', ['09:30'], ['21:30']],
  ['es-ES', 'time', 'A las 10:30 de la noche', [], ['10:30']],
  ['de-DE', 'time', 'Um 8:00 Uhr abends', [], ['08:00']],
  ['en-US', 'number', 'Wake me at 5 pm', [], [5]],
  [
    'en-US',
    'at',
    'Tomorrow at 3pm',
    ['2027-01-03T15:00:00Z'],
    ['2027-01-03T15:00:00+01:00', '2027-01-03T03:00:00Z'],
  ],
  ['en-US', 'phone', 'Text me at (202) 555-0143', ['+12025550143'], ['+442025550143']],
  ['en', 'phone', 'Text me at (202) 555-0143', [], ['+12025550143']],
])('%s, %s: %j', async (locale, kind, text, right, wrong) => {
  stopClock();
  skipTime(Date.parse('2027-01-02T10:00Z') - Date.now());
  const script = [...right, ...wrong].map((value) => call('send', { value }));
  const { session } = await startSession({
    tools: [guarded(kind, { readOnly: true })],
    script: [together(...script)],
  });
  expect(outcomesOf(await session.send(text, { 'x-user-locale': locale }))).toEqual([
    ...right.map(() => 'Success'),
    ...wrong.map(() => 'unsourced_argument'),
  ]);
});

describe('a value that the model insists on', () => {
  const send = (value = '2000000') => call('send', { value });
  const ask = async (tool, script = [send(), send()], tools = []) => {
    const chat = await startSession({ tools: [tool, ...tools], script });
    return { ...chat, asked: await chat.session.send('Set it to $2 million') };
  };
  const CHECK = 'Please check this, since you did not write it so. value: 2000000 USD';

  test.each([
    [{}, 'Go ahead with send (value: "2000000")?'],
    [{ readOnly: true }, 'Go ahead with send (value: "2000000")?'],
    [{ confirm: () => 'Set the limit?' }, 'Set the limit?'],
  ])(
    'is shown in one confirmation, whose approval is its source from then on',
    async (more, question) => {
      const tool = guarded('USD', more);
      const { session, model, asked } = await ask(tool);
      expect([asked.confirmation.summary, tool.runs]).toEqual([`${CHECK}\n${question}`, []]);
      expect(outcomesOf(await session.approve(asked))).toEqual(['Success']);
      model.script.push(send());
      expect((await session.send('Again')).calls[0].decisions).toMatchObject([
        { verdict: 'allowed' },
      ]);
    },
  );

  test('gets no source from a decline', async () => {
    const tool = guarded('USD');
    const { session, model, asked } = await ask(tool);
    await session.answer(asked.confirmation, false);
    model.script.push(send());
    expect([(await session.send('Hm')).confirmation.summary, tool.runs]).toEqual([
      expect.stringContaining('Please check'),
      [],
    ]);
  });

  test.each([
    ['is another', ['user'], [send(), send('3')]],
    ['is repeated within one model step', ['user'], [together(send(), send())]],
    ['must come from a tool', ['find'], [send(), send()]],
  ])('is still refused if it %s', async (_, sources, script) => {
    const { asked } = await ask(guarded('USD', {}, sources), script, [spyTool('find')]);
    expect([asked.confirmation, outcomesOf(asked)]).toEqual([
      undefined,
      Array(2).fill('unsourced_argument'),
    ]);
  });

  test('is shown with nothing hidden in it', async () => {
    const { asked } = await ask(
      guarded('text', { confirm: () => 'Send?' }),
      Array(2).fill(send('a\u202e\nb')),
    );
    expect(asked.confirmation.summary).toContain('value: "a\\u{202e}\\nb"\nSend?');
  });

  test('keeps that source when it is remembered', async () => {
    const tool = guarded('text', { remember: { value: 'user' }, run: () => success({}) });
    const { agent, session, model, asked } = await ask(tool, [
      send('A-1'),
      send('A-1'),
      say('Kept.'),
      call('send'),
    ]);
    await session.approve(asked);
    expect([outcomesOf(await (await agent.open()).send('Again')), model.script]).toEqual([
      ['Success'],
      [],
    ]);
  });
});
