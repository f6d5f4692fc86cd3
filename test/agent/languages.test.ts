import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { defineAgent } from '../../shared/agent/index.js';
import { english } from '../../shared/agent/phrases/english.js';
import { Languages } from '../../shared/agent/phrases/languages.js';
import { fields, formatMoney, success } from '../../shared/index.js';
import { chooseRecordPhrases } from '../../shared/tool/records/writes/record-phrases.js';
import { call, outcomesOf, spyTool, startSession } from '../support/agent.js';
import { stopClock } from '../support/durability.js';
import { waitingTool } from '../support/queue.js';
import { DAY, personTool, startStaffed } from '../support/staff.js';

const from = (locale, timeZone = 'UTC') => ({
  'x-user-locale': locale,
  'x-user-time-zone': timeZone,
});
const noteOf = (model) =>
  model.last().contents.findLast(({ parts }) => parts[1]?.text).parts[1].text;

describe('the note after the newest message', () => {
  test.each([
    ['America/Los_Angeles', '2026-12-25, Friday, 18:30 in America/Los_Angeles (UTC-08:00)'],
    ['Asia/Kathmandu', '2026-12-26, Saturday, 08:15 in Asia/Kathmandu (UTC+05:45)'],
    ['Europe/London', '2026-12-26, Saturday, 02:30 in Europe/London (UTC+00:00)'],
    ['Mars/Olympus', '2026-12-26, Saturday, 03:30 in Europe/Madrid (UTC+01:00)'],
    ['', '2026-12-26, Saturday, 03:30 in Europe/Madrid (UTC+01:00)'],
  ])('gives the time in "%s"', async (zone, today) => {
    stopClock();
    vi.setSystemTime('2026-12-26T02:30:00Z');
    const { session, model } = await startSession({ timeZone: 'Europe/Madrid', locale: 'es' });
    await session.send('Hi', from('not a locale!', zone));
    expect(noteOf(model).split('\n').slice(1)).toEqual([
      `Today: ${today}`,
      "The user's locale: es",
    ]);
  });

  test('has the context, which is asked once a turn, and is not stored', async () => {
    const context = vi.fn(({ userId, locale }) => ({
      name: `Ms ${userId}`,
      locale,
      card: '4242\t4242\t4242\t4242',
    }));
    const { session, model, agent } = await startSession({
      context,
      tools: [spyTool('a')],
      script: [call('a')],
    });
    await session.send('Hi', from('pt_br'));
    expect(noteOf(model)).toContain('{"name":"Ms demo","locale":"pt-BR","card":"•••• 4242"}');
    expect(context).toHaveBeenCalledOnce();
    await session.send('Again');
    const entries = await agent.store.query('surehandEntries', { limit: 100 });
    expect(JSON.stringify(entries)).not.toContain('Ms demo');
  });

  test('goes without a context that throws', async () => {
    const { session, model } = await startSession({ context: () => JSON.parse('{') });
    expect((await session.send('Hi')).reply).toBe('OK.');
    expect(noteOf(model)).not.toMatch(/About|locale/);
  });
});

describe('phrases', () => {
  const pay = () =>
    spyTool('pay', { confirm: (_, { locale, timeZone }) => `${locale} ${timeZone}?` });
  const start = (options = {}) =>
    startSession({ tools: [pay()], script: [call('pay')], confirmByText: true, ...options });

  test.each([
    ['es-MX', '¡Sí, por favor!', 'Success'],
    ['es', 'si', 'Success'],
    ['es', 'Si es posible', 'cancelled'],
    ['es', 'si lo confirmo...', 'cancelled'],
    ['es', 'Si, confirmo', 'Success'],
    ['es', 'sí confirmo', 'Success'],
    ['es', 'si por favor', 'Success'],
    ['en', 'y\u0336e\u0336s\u0336', 'unanswered'],
    ['es', 'Siempre', 'unanswered'],
    ['es', '¿Sí?', 'unanswered'],
    ['de', 'Ja, gerne.', 'Success'],
    ['de', 'Ja, aber nur 5', 'cancelled'],
    ['fr', 'Oui, s’il vous plaît', 'Success'],
    ['pt-BR', 'Sim', 'Success'],
    ['ja', 'yes', 'Success'],
    ['en', 'Sí', 'unanswered'],
  ])('in %s, "%s" ends the call as %s', async (locale, text, outcome) => {
    const { session } = await start();
    await session.send('Pay', from(locale));
    expect(outcomesOf(await session.send(text, from(locale)))).toEqual([outcome]);
  });

  test('any is replaced, for a language or a region, and the rest stay', async () => {
    const phrases = {
      es: { yes: ['confirmo'], approve: 'Aceptar' },
      'es-AR': { done: 'Listo: {summary}' },
    };
    const { session, model } = await start({ phrases });
    await session.send('Pay', from('es-AR'));
    expect((await session.send('Sí', from('es-AR'))).receipts[0].text).toBe(
      'No se hizo, porque no se aprobó: "es-AR UTC?"',
    );
    model.script.push(call('pay'));
    const { confirmation } = await session.send('Pay', from('es-AR'));
    const { body } = await session.answer(confirmation, true, from('es-AR'));
    expect(body.receipts[0].text).toBe('Listo: es-AR UTC?');
    expect((await session.read()).messages.at(-2).text).toBe('Aceptar');
  });

  test('an approval from another language or zone still counts', async () => {
    const { session } = await start();
    const { confirmation } = await session.send('Pay', from('de', 'Europe/Berlin'));
    expect(confirmation.summary).toBe('de Europe/Berlin?');
    expect(outcomesOf((await session.answer(confirmation, true, from('fr'))).body)).toEqual([
      'Success',
    ]);
  });

  test('what comes later is in the language that the call began with', async () => {
    const slow = waitingTool();
    const { session, model, pass, transcript, sam } = await startStaffed({
      tools: [slow, personTool()],
    });
    const say = (step) => (
      model.script.push(step),
      session.send('Hola', from('es', 'America/Lima'))
    );
    await say(call('export'));
    slow.provider.answer = success({});
    await pass(3000);
    expect(slow.provider.looks[0]).toMatchObject({ locale: 'es', timeZone: 'America/Lima' });
    expect(JSON.stringify(model.last().contents).match(/Today: [^\\]*|locale: \w+/g)).toEqual([
      expect.stringContaining('America/Lima'),
      'locale: es',
    ]);
    await session.answer(
      (await say(call('refund', { amount: 80 }))).confirmation,
      true,
      from('es'),
    );
    await sam.answer((await sam.inbox())[0], { approve: false, note: '{summary}' });
    await pass();
    await say(call('askForPerson'));
    await pass(DAY);
    expect((await transcript()).filter((line) => line.startsWith('event'))).toEqual([
      'event: Se hizo algo que pidió antes.',
      'event: No se hizo, porque nuestro equipo lo rechazó: "Refund 80?" Su nota: "{summary}"',
      expect.stringContaining('el asistente ha vuelto'),
    ]);
  });

  test.each(['es', 'de', 'fr', 'pt'])('%s has every sentence, with the same blanks', (locale) => {
    const blanks = (phrases) =>
      Object.entries(phrases).map(([name, text]) => [
        name,
        String(text)
          .match(/\{\w+\}/g)
          ?.sort(),
      ]);
    const phrases = new Languages({ tools: [] }).phrasesFor({ locale });
    expect(blanks(phrases)).toEqual(blanks(english));
    expect(Object.keys(english).filter((name) => phrases[name] === english[name])).toEqual([]);
    expect(blanks(chooseRecordPhrases({ locale }))).toEqual(
      blanks(chooseRecordPhrases({ locale: 'en' })),
    );
  });

  test('digits that follow the notice of a mistyped card are hidden in any language', async () => {
    const tools = [spyTool('pay', { parameters: z.object({ card: fields.cardNumber() }) })];
    const { session } = await startSession({ tools });
    expect((await session.send('tarjeta 4242 4242 4242 4241', from('es'))).reply).toContain(
      'no es válido',
    );
    await session.send('4242 4242 4242', from('es'));
    expect((await session.read()).messages.at(-2).text).toBe('<INVALID_CARD>');
  });

  test("a record tool gets the agent's replacements", async () => {
    const tool = spyTool('drop', {
      confirm: (_, context) => chooseRecordPhrases(context).deleteRecord,
    });
    const phrases = { es: { deleteRecord: '¿Borrar {name}?' } };
    const { session } = await start({
      tools: [tool],
      script: [call('drop'), call('drop')],
      phrases,
    });
    expect((await session.send('Go', from('es-MX'))).reply).toBe('¿Borrar {name}?');
    expect((await session.send('Go', from('de'))).reply).toBe('{name} löschen ({noun})?');
  });

  test.each([
    [{ timeZone: 'Madrid' }, 'timeZone takes a name'],
    [{ locale: 'español' }, 'locale takes a locale'],
    [{ phrases: { approve: 'Sí' } }, 'phrases takes a locale'],
    [{ phrases: { es: { aprove: 'Sí' } } }, 'phrases.es.aprove is no phrase'],
    [{ phrases: { es: { yes: 'sí' } } }, 'must be a list of words'],
    [{ phrases: { es: { done: 'Hecho {resumen}' } } }, '{resumen}, which is not filled in'],
  ])('%j is refused', (options, message) => {
    expect(() => defineAgent({ tools: [], ...options })).toThrow(message);
  });
});

test('formatMoney is exact in any locale', () => {
  const money = { minor: -Number.MAX_SAFE_INTEGER, currency: 'EUR' };
  expect(formatMoney(money, 'de')).toBe('-90.071.992.547.409,91 EUR');
  expect(formatMoney({ minor: 1230, currency: 'KWD' }, 'es')).toBe('1,230 KWD');
  for (const locale of ['ar-EG', 'en-u-nu-hanidec', 'ht']) {
    expect(formatMoney({ minor: 1230, currency: 'USD' }, locale)).toBe('12.30 USD');
  }
  const plain = '-90,071,992,547,409.91 EUR';
  expect([formatMoney(money, 'en-US'), formatMoney(money, '??')]).toEqual([plain, plain]);
  expect([money, money].map(formatMoney)).toEqual([plain, plain]);
});
