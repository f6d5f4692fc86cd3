import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { callTool } from 'surehand/testing';
import createPaymentLink from '../../functions/payments/create-payment-link.js';
import processAuthorization from '../../functions/payments/process-authorization.js';
import processPayment from '../../functions/payments/process-payment.js';
import refundPayment from '../../functions/payments/refund-payment.js';
import { chooseWording } from '../../functions/payments/wording/choose-wording.js';
import { follow, VISA } from './links.js';
import { setUpRefunds } from './refunds.js';

async function authorize(locale) {
  const app = await setUpRefunds('sandbox');
  const { result } = await callTool(processAuthorization, { billingId: 'B-1001' });
  const prerequisites = { processAuthorization: result };
  return { app, context: { userId: 'demo', idempotencyKey: randomUUID(), locale, prerequisites } };
}

const byCard = (amount, creditCardNumber = VISA) => ({
  amount,
  creditCardNumber,
  expiryDate: '12/39',
  cvv: '123',
});

test.each(['en', 'en-GB', 'en-IN', 'en-ZA', 'ja', 'it', 'ar-EG'])(
  '%s gets the English summary, to the letter',
  async (locale) => {
    const { context } = await authorize(locale);
    expect((await callTool(processPayment, byCard('1234.50'), context)).summary).toBe(
      'Charge 1,234.50 USD to Visa ending 4242 for account B-1001? (Sandbox: no money moves.)',
    );
  },
);

test.each([
  ['es', '¿Cobrar 49,99 USD', 'Se pagaron 49,99 USD', '¿Reembolsar 9,50 USD', 'Se reembolsaron'],
  ['es-MX', '¿Cobrar 49.99 USD', 'Se pagaron 49.99 USD', '¿Reembolsar 9.50', 'Se reembolsaron'],
  ['de', '49,99 USD für das Konto', '49,99 USD wurden', '9,50 USD von den', 'erstattet.'],
  ['fr', 'Débiter 49,99 USD', 'Paiement de 49,99 USD', 'Rembourser 9,50', 'Remboursement de'],
  ['pt-BR', 'Cobrar 49,99 USD', 'Foram pagos 49,99 USD', 'Reembolsar 9,50', 'Foram reembolsados'],
])('%s pays and refunds, while the model reads English', async (locale, ...texts) => {
  const { context } = await authorize(locale);
  const asked = await callTool(processPayment, byCard('49,99'), context);
  const paid = await callTool(processPayment, byCard('49,99'), { ...context, approve: true });
  const args = { paymentIdKey: paid.result.IdKey, amount: '9,50' };
  const askedBack = await callTool(refundPayment, args, { locale });
  const refunded = await callTool(refundPayment, args, { locale, approve: true });

  expect([asked.summary, paid.receipt, askedBack.summary, refunded.receipt]).toEqual(
    texts.map((text) => expect.stringContaining(text)),
  );
  expect(paid.result).toMatchObject({ Amount: '49.99 USD', Card: 'Visa ending 4242' });
  expect(refunded.result).toMatchObject({
    Refunded: '9.50 USD',
    Notice: 'Sandbox refund: no money moved.',
  });
});

test('a decline is German for the person, and English for the model', async () => {
  const { context } = await authorize('de');
  const args = byCard('20', '4000 0000 0000 9995');
  const { receipt, error } = await callTool(processPayment, args, { ...context, approve: true });
  expect(receipt).toContain('mangels Deckung abgelehnt. Es wurde nichts abgebucht. Testzahlung');
  expect(error.message).toBe('The card was declined for insufficient funds. Nothing was charged.');
});

test("a link's label and its later receipt are in the call's language", async () => {
  const { app, context } = await authorize('fr');
  const link = await callTool(createPaymentLink, { amount: '49,99' }, context);
  expect(link.display.label).toBe('Payer 49,99 USD');
  await app.visit(link);
  const { receipt } = await follow(createPaymentLink, 'recover', context);
  expect(receipt).toContain('Paiement de 49,99 USD effectué par lien');
});

test.each([
  ['es', 'se canceló a petición suya. No se cobró nada.'],
  ['de', 'auf Ihren Wunsch geschlossen. Es wurde nichts abgebucht.'],
  ['fr', 'annulé à votre demande. Rien n’a été débité.'],
  ['pt', 'cancelado a seu pedido. Nada foi cobrado.'],
])('a cancelled link has its receipt in %s', async (locale, words) => {
  const { context } = await authorize(locale);
  await callTool(createPaymentLink, { amount: 20 }, context);
  expect((await follow(createPaymentLink, 'cancel', context)).receipt).toContain(words);
});

test.each([
  ['49,99', '49,99 USD'],
  ['49,9', '49,90 USD'],
  ['1.234,56', '1.234,56 USD'],
  ['1 234,56 $', '1.234,56 USD'],
  ['80,-', '80,00 USD'],
])('reads the amount %j', async (amount, shown) => {
  const { context } = await authorize('de');
  expect((await callTool(processPayment, byCard(amount), context)).summary).toContain(` ${shown} `);
});

test.each(['1.234', '1,234', '1.000 USD', '49,99 €'])('does not guess at %j', async (amount) => {
  const { context } = await authorize('de');
  const { error } = await callTool(processPayment, byCard(amount), context);
  expect(error.issues).toMatchObject([{ path: 'amount' }]);
});

/** Each sentence of a table, with every value written as its name in braces. */
function listSentences(table, prefix = '') {
  const names = new Proxy({}, { get: (_, name) => `{${String(name)}}` });
  return Object.entries(table).flatMap(([key, entry]) => {
    if (key === 'money') return [];
    if (typeof entry === 'object') return listSentences(entry, `${key}.`);
    return [[prefix + key, typeof entry === 'function' ? entry(names) : entry]];
  });
}

test.each(['es', 'de', 'fr', 'pt'])(
  'every %s sentence is translated, and drops no value',
  (locale) => {
    const translated = new Map(listSentences(chooseWording(locale)));
    const listValues = (text) => text.match(/\{\w+\}/g)?.sort();
    for (const [key, english] of listSentences(chooseWording('en'))) {
      expect(translated.get(key), key).not.toBe(english);
      expect(listValues(translated.get(key)), key).toEqual(listValues(english));
    }
  },
);
