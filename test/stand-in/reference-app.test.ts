import { afterAll, expect, test } from 'vitest';
import reference from '../../functions/agent.js';
import { startStandIn } from '../../infra/stand-in/start-stand-in.js';
import { createClient } from '../../shared/client/index.js';
import { setUpLinks, VISA } from '../functions/links.js';
import { startQueued } from '../support/queue.js';

const standIn = await startStandIn();
afterAll(() => standIn.close());

async function start(locale?) {
  const { charged, visit } = await setUpLinks('sandbox');
  const { confirmByText } = reference.options;
  const { agent } = await startQueued({ tools: reference.tools, confirmByText, model: standIn });
  const session = await createClient({ url: agent.url, userId: 'demo', locale }).createSession();
  return { session, charged, visit };
}

const SUMMARY = '¿Cobrar 49,99 USD a la tarjeta Visa terminada en 4242 para la cuenta B-1001?';

test('pays in Spanish from one message', async () => {
  const { session, charged } = await start('es');
  const asked = await session.send(`Paga 49,99 de B-1001 con ${VISA}, caducidad 12/39, cvc 123`);
  expect(asked.confirmation.summary).toContain(SUMMARY);
  const paid = await session.approve(asked.confirmation.id);
  expect(paid.reply).toMatch(/^Se pagaron/);
  expect(await charged()).toEqual([4999]);
});

test('asks for each value in Spanish, and its question hides a bare code', async () => {
  const { session, charged } = await start('es-ES');
  const replies = [];
  for (const text of ['Quiero pagar mi factura', 'B-1001', '49,99', VISA, '12/39'])
    replies.push((await session.send(text)).reply);
  expect(replies).toEqual([
    '¿Cuál es el número de cuenta? Por ejemplo, B-1001.',
    '¿Cuál es el importe? Por ejemplo, 49.99.',
    '¿Cuál es el número de la tarjeta?',
    '¿Cuál es la fecha de caducidad? Por ejemplo, 12/30.',
    '¿Cuál es el CVC? Es el código de seguridad.',
  ]);
  const { confirmation } = await session.send('737');
  expect(confirmation.summary).toContain(SUMMARY);
  await session.approve(confirmation.id);
  const { messages } = await session.read();
  expect(messages.map(({ text }) => text).join('\n')).not.toContain('737');
  expect(await charged()).toEqual([4999]);
});

test('makes a link in Spanish', async () => {
  const { session } = await start('es');
  const turn = await session.send('Quiero un enlace para pagar 49,99 de B-1001');
  expect(turn.displays).toMatchObject([{ label: 'Pagar 49,99 USD' }]);
  expect(turn.reply).toContain('aún no ha terminado');
});

async function decline() {
  const { session } = await start();
  const asked = await session.send(`Pay 49.99 on B-1001 with ${VISA}, 12/39, cvv 123`);
  await session.decline(asked.confirmation.id);
  return session;
}

test.each(['I want to pay my bill', 'Pay B-1001', 'Pay with the card ending 4242'])(
  'does not offer a declined payment again on %j',
  async (text) => {
    const session = await decline();
    const turn = await session.send(text);
    expect(turn.confirmation).toBeUndefined();
    expect(turn.reply).toContain('Tell me what to change');
    expect((await session.send('30')).confirmation.summary).toContain('Charge 30.00 USD');
  },
);

test.each([
  ['30', '30.00'],
  ['300', '300.00'],
  ['only 30 dollars', '30.00'],
  ['I want to pay my bill, 30 this time', '30.00'],
  ['try again', '49.99'],
])('after a decline, %j offers %s with the same card', async (text, amount) => {
  const { confirmation } = await (await decline()).send(text);
  expect(confirmation.summary).toContain(`Charge ${amount} USD to Visa ending 4242`);
});

test("after the bank's decline, it waits for a change and takes a new amount", async () => {
  const { session } = await start();
  const asked = await session.send('Pay 49.99 on B-1001 with 4000 0000 0000 9995, 12/39, cvv 123');
  await session.approve(asked.confirmation.id);
  expect((await session.send('pay my bill')).reply).toContain('Tell me what to change');
  const { confirmation } = await session.send(`20, with ${VISA}, 12/39, cvv 123`);
  expect(confirmation.summary).toContain('Charge 20.00 USD to Visa ending 4242');
});

test.each([
  'what do I owe?',
  "What's my balance?",
  'How much do I owe on my account?',
  '¿Cuánto debo?',
])('answers %j', async (text) => {
  const { session } = await start();
  expect((await session.send(text)).reply).toContain('- B-1001, 120.00 USD owed\n');
});

const PAY = `Pay 25 on B-1001 with ${VISA}, 12/39, cvv 123`;
const LINK = 'Send me a payment link for $25 on B-1001';

test.each([
  ['is there a fee?', 'I cannot answer that'],
  ['Is there a fee for this payment?', 'I cannot answer that'],
  ['yes, but is there a fee?', 'I cannot answer that'],
  ['hmm', 'Nothing is done yet.'],
])('%j during a confirmation gets a reply and the question again', async (text, reply) => {
  const { session, charged } = await start();
  const { summary } = (await session.send(PAY)).confirmation;
  for (const turn of [await session.send(text), await session.send(text)]) {
    expect(turn).toMatchObject({ confirmation: { summary }, receipts: [] });
    expect(turn.reply).toMatch(new RegExp(`^${reply}`));
  }
  expect((await session.send('yes')).reply).toMatch(/^Paid /);
  const { messages } = await session.read();
  expect(messages.flatMap(({ receipts = [] }) => receipts)).toMatchObject([{ status: 'done' }]);
  expect(await charged()).toEqual([2500]);
  expect((await session.send('pay my bill')).reply).toContain('What is the amount?');
});

test.each(['no', 'no, not now', 'never mind', 'cancel that payment', 'what do I owe?'])(
  '%j during a confirmation ends it',
  async (text) => {
    const { session } = await start();
    await session.send(PAY);
    const turn = await session.send(text);
    expect(turn.confirmation).toBeUndefined();
    expect(turn.receipts).toMatchObject([{ status: 'not_done' }]);
  },
);

test.each(['no, make it 30', '30', 'Can I pay $30?'])(
  '%j during a confirmation changes it',
  async (text) => {
    const { session } = await start();
    await session.send(PAY);
    expect((await session.send(text)).confirmation.summary).toContain('Charge 30.00 USD');
  },
);

test.each([
  ['cancel that link'],
  ['forget that request'],
  ['never mind'],
  ['cancela ese enlace'],
  ['What do I owe?', 'Could you cancel the payment link, please?'],
])('withdraws a link on %j, %j', async (...messages) => {
  const { session, charged, visit } = await start();
  const { receipts, displays } = await session.send(LINK);
  let turn;
  for (const text of messages) turn = await session.send(text);
  expect(turn).toMatchObject({
    reply: 'All right, that is withdrawn.',
    receipts: [
      { id: receipts[0].id, status: 'not_done', text: expect.stringContaining('cancelled') },
    ],
  });
  await visit({ display: displays[0] });
  expect(await charged()).toEqual([]);
  expect((await session.send('cancel that link')).reply).toContain('nothing to withdraw');
});

test("withdraws a bank's challenge, which is a link too", async () => {
  const { session } = await start();
  await session.send('Pay 25 on B-1001 with pm_card_authenticationRequired');
  await session.send('yes');
  expect((await session.send('cancel that link')).receipts).toMatchObject([
    { status: 'not_done', text: expect.stringContaining('cancelled at your request') },
  ]);
});

test('says that a link was paid before it could be withdrawn', async () => {
  const { session, visit } = await start();
  await visit({ display: (await session.send(LINK)).displays[0] });
  const { reply, receipts } = await session.send('cancel that link');
  expect(reply).toContain('That did not work.');
  expect(receipts).toMatchObject([{ status: 'done' }]);
});

test.each([
  ['cancel my refund request'],
  ['What do I owe?', 'never mind'],
  ['Pay 30 with pm_card_visa', 'cancel that payment'],
])('leaves a link open on %j, %j', async (...messages) => {
  const { session } = await start();
  for (const text of [LINK, ...messages]) await session.send(text);
  expect((await session.read()).waiting).toHaveLength(1);
});

test.each([
  [false, 'What do I owe?', 'never mind'],
  [false, 'hello', 'cancel it'],
  [true, 'I want to pay my bill', 'forget it'],
  [true, 'Pay 30 with pm_card_visa', 'no, not now'],
])('says that a link is still open, and how to end it: %j, %j, %j', async (drops, first, last) => {
  const { session } = await start();
  for (const text of [LINK, first]) await session.send(text);
  const { reply } = await session.send(last);
  expect([reply.includes('dropped'), reply]).toEqual([
    drops,
    expect.stringContaining('still open'),
  ]);
  await session.send(/say "(.+)"/.exec(reply)[1]);
  expect((await session.read()).waiting).toEqual([]);
});

test('does not claim to have dropped a payment that was made', async () => {
  const { session } = await start();
  for (const text of [PAY, 'yes']) await session.send(text);
  expect((await session.send('never mind')).reply).toContain('nothing to withdraw');
});

test.each([
  ...['50 cents', '500 cents', '25 euros', '€25', 'EUR 25', '25 (GBP)', '25 in euros', '25 yen'],
  ...['$1 000', '1 000', '2 thousand', '5k', '50%', 'half of 50', '20 or 30', '1,5'],
  ...['25 dollars and 50 cents', '25 dollars 50', '50 céntimos', '2 mil'],
])('asks again about the amount %j', async (amount) => {
  const { session } = await start();
  const first = await session.send(`Pay ${amount} on B-1001 with pm_card_visa`);
  expect(first.reply).toContain('I am not sure how to read that amount');
  expect((await session.send('12')).confirmation.summary).toContain('Charge 12.00 USD');
  for (const text of [`make it ${amount}`, amount]) {
    const turn = await session.send(text);
    expect([turn.confirmation, turn.reply]).toEqual([undefined, first.reply]);
  }
});

test.each(['25', '$25', '25$', '25 dollars', '25 USD', 'USD 25', '25 dólares', '$25.00, please,'])(
  'is sure of the amount %j',
  async (amount) => {
    const { session } = await start();
    const { confirmation } = await session.send(`Pay ${amount} on B-1001 with pm_card_visa`);
    expect(confirmation.summary).toContain('Charge 25.00 USD');
  },
);

test('a new request is for its own amount, and not an earlier one', async () => {
  const { session } = await start();
  for (const text of ['Pay $25 on B-1001 with pm_card_visa', 'yes']) await session.send(text);
  expect((await session.send('Send me a link for 30')).displays).toMatchObject([
    { label: 'Pay 30.00 USD' },
  ]);
});

test('answers in Spanish alone', async () => {
  const { session } = await start('es');
  const replies = [];
  for (const text of [
    ...['hola', '¿Cuánto debo?', 'Paga 25 euros de B-9999 con pm_card_visa', 'B-1001', '0,10'],
    ...['25', 'sí', 'mis pagos', 'Un enlace para pagar 30 de B-1001', 'hola', 'cancelar'],
    ...['cancela esa solicitud', 'Paga 5 de B-1001 con pm_card_visa_chargeDeclined', 'sí'],
  ])
    replies.push((await session.send(text)).reply);
  expect(replies[1]).toContain('- B-1001, 120.00 USD por pagar\n');
  expect(replies.slice(10, 12)).toEqual([
    expect.stringContaining('sigue abierta: el enlace de pago'),
    'De acuerdo, queda anulado.',
  ]);
  expect(replies.join('\n')).not.toMatch(
    /\b(the|is|was|must|that|this|with|owed|billing|amount|succeeded|ending|payment|card)\b/i,
  );
});
