import { expect, test } from 'vitest';
import { readAskedFor } from '../../shared/cards/read-asked-for.js';
import { redact } from '../../shared/cards/redact.js';
import { passesLuhn } from '../../shared/tool/fields/card-digits.js';
import { measureAmounts } from './measure.js';

const SPACED = '5555 5555 5555 4444';
const DIGITS = '5555555555554444';

function read(message, reply = '') {
  const { text, values } = redact(message, {
    taken: ['CARD', 'CVV'],
    askedFor: readAskedFor(reply),
    nextPlaceholder: (kind) => `<${kind}>`,
  });
  const shape = text.replace(/<CARD> \([^)]*\)/g, '@').replaceAll('<CVV>', '%');
  return { shape, held: values.map(({ value }) => value) };
}

// "@" is the card, and "%" its code.
test.each([
  [
    'How much would you like to pay? I also need your card number and security code.',
    '120. @ code %',
  ],
  ['How much would you like to pay? I also need your card number and security code.', '120, @, %'],
  ['How much would you like to pay? I also need your card number and security code.', '120, @'],
  ['What is the amount? I will ask for the security code next.', 'its 245'],
  ['What is the amount? I will need the CVC later.', '245'],
  ['I have your security code. What amount shall I charge?', '615'],
  ['What amount shall I charge? I already have your CVC.', '615'],
  ['Ich habe Ihre Prüfnummer. Welchen Betrag soll ich abbuchen?', '615'],
  ['Wie viel möchten Sie zahlen? Danach brauche ich die Prüfnummer.', '615'],
  ['Ya tengo el código de seguridad. ¿Cuánto quiere pagar?', 'son 615'],
  ["J'ai le cryptogramme. Quel montant ?", '615'],
  ['CVV получен. Какую сумму списать?', '615'],
  ['セキュリティコードを確認しました。金額はいくらですか？', '615です'],
  ['How much, and which card number?', '380, @, cvc %'],
  ['How much, and which card number?', '380 @'],
  ['How much, and which card number?', '@, 380'],
  ['How much, and which card number?', '380, @, %'],
  ['How much, and which card number?', '@ 12/30 %'],
  ['How much, and which card number?', '@ 12 30 %'],
  ['How much, and which card number?', '@\nDec 2030\nAnn Lee\n%'],
  ['How much? And your card number and CVC?', '@, %, 380'],
  ['How much, and which card number?', '$380, @, %'],
  ['How much, and what is the CVC?', '380 and %'],
  ['How much, and what is the CVC?', '38, %'],
  ['How much, and what is the CVC?', '%'],
  ['How much, and what is the CVC?', '%, 380 dollars'],
  ['What is the CVC, and how much?', '%, 380'],
  ['Quanto vuole pagare? Mi serve anche il CVV.', '380, %'],
  ['The amount is $20. What is the CVC?', '%'],
  ['Please confirm the amount of $20 by sending the CVC.', '%'],
  ['¿Cuál es el CVV?', 'quiero pagar 380, %'],
  ['Wie lautet die Prüfnummer?', '380 Franken, %'],
  ['Your card number and CVC?', '120 @ 12/30 %'],
  ['', '380, @'],
  ['', '380\n@\ncvc %'],
])('after %j, %j loses only the card and the code', (reply, shape) => {
  const held = [...shape.matchAll(/[@%]/g)].map(([sign]) => (sign === '@' ? DIGITS : '917'));
  expect(read(shape.replace('@', SPACED).replace('%', '917'), reply)).toEqual({ shape, held });
});

test('an amount is not joined to a card that it follows', () => {
  // With each amount after it, this card is a valid number of 19 digits too.
  for (const card of ['4242 4242 4242 4242', '4242 then 4242 then 4242 then 4242']) {
    for (const amount of ['105', '204', '303']) {
      expect(passesLuhn('4242'.repeat(4) + amount)).toBe(true);
      for (const link of [', ', '\n', ' pay ']) {
        expect(read(`${card}${link}${amount}, cvc 917`).shape).toBe(`@${link}${amount}, cvc %`);
      }
    }
  }
});

test('an amount does not mend a mistyped card', () => {
  expect(read('389, 5555 5555 5555 4445', 'Which card?')).toEqual({
    shape: '389, <INVALID_CARD>',
    held: [],
  });
});

test('no amount is lost beside a random card, or joined to it', () => {
  expect(measureAmounts(1, 3000).wrong).toEqual([]);
});

test.each([
  '5555 then 5555 then 5555 then 4444',
  '5555, then 5555, then 5555 and finally 4444',
  '5555 5555 and then 5555 4444',
  '5555 dann 5555 dann 5555 dann 4444',
  '5555 y luego 5555 y luego 5555 y luego 4444',
  '5555 потом 5555 потом 5555 потом 4444',
  '5555の5555の5555の4444',
  '5555 फिर 5555 फिर 5555 फिर 4444',
  '5555x5555x5555x4444',
])('%j is a card', (typed) => {
  for (const reply of ['', 'Your card number?']) {
    expect(read(typed, reply)).toEqual({ shape: '@', held: [DIGITS] });
    expect(read(`pay 1250 with ${typed}, cvc 917`, reply).shape).toBe('pay 1250 with @, cvc %');
  }
});

test.each([
  'from 2018 to 2020 and 2021 to 2024',
  'invoices 4410 and 3872 and 5502 and 4688',
  '4500 in March, 3200 in April, 1800 in May, 2200 in June',
  'between 42424242 and 42424242',
])('%j is no card', (typed) => expect(read(typed).shape).toBe(typed));
