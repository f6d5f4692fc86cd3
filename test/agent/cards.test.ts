import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { Cards } from '../../shared/agent/sessions/cards.js';
import { maskCards } from '../../shared/cards/mask-cards.js';
import { coerceArgs, fields } from '../../shared/index.js';
import { withSecrets } from '../../shared/tool/fields/sensitive-field.js';
import { createRandom } from '../fuzz/random.js';
import { spyTool } from '../support/agent.js';

vi.stubEnv('SUREHAND_VAULT_SECRET', 'a secret that is only for the tests of cards');

const VISA = '4242424242424242';
const SPACED = '4242 4242 4242 4242';
const HIDDEN = '<CARD_1> (Visa ending 4242)';
const parameters = z.object({ card: fields.cardNumber() });
const pay = spyTool('pay', { parameters });

function start(options = {}) {
  const session = { nonce: 'n', askedFor: [], placeholders: { CARD: 0, CVV: 0 } };
  const writer = {
    sessionId: 's',
    session,
    belongings: () => ({}),
    update: (changes) => Object.assign(session, changes),
    write: vi.fn(),
    database: { vaults: { set: (_id, data) => data, delete: () => null } },
  };
  return { cards: new Cards({ tools: [pay], ...options }, writer), writer };
}

describe('hideInData', () => {
  test('hides a card in a string, a key and a number, and leaves its input as it was', () => {
    const data = { note: `Use ${SPACED}.`, rows: [{ [VISA]: 1 }, Number(VISA)], kept: { a: 1 } };
    const before = structuredClone(data);
    const hidden = start().cards.hideInData(data);
    expect(hidden).toEqual({
      note: `Use ${HIDDEN}.`,
      rows: [{ [HIDDEN]: 1 }, HIDDEN],
      kept: { a: 1 },
    });
    expect(hidden.kept).toBe(data.kept);
    expect(data).toEqual(before);
  });

  test.each([SPACED, Number(VISA), '๔๒'.repeat(8)])(
    'gives a card field what it needs for %j',
    (card) => {
      const { cards } = start();
      const args = cards.hideInData({ card });
      const secrets = { byPlaceholder: cards.reveal(pay.manifest, args), revealed: new Map() };
      expect(args).toEqual({ card: HIDDEN });
      expect(withSecrets(secrets, parameters, () => coerceArgs(parameters, args))).toMatchObject({
        value: { card: { number: VISA } },
      });
    },
  );

  test('holds nothing when no tool takes cards', () => {
    const { cards, writer } = start({ tools: [] });
    expect(cards.hideInData([VISA])).toEqual([HIDDEN]);
    expect(writer.write).not.toHaveBeenCalled();
  });

  test.each([
    { note: 'card 4242 4242 4242 4241, cvv 123' },
    { iban: 'AT61 1904 3002 3457 3201', rate: 0.4242424242424242, at: 1767225600000, no: null },
    { id: VISA, orderId: Number(VISA), tracking_number: VISA, invoiceIDs: [VISA] },
  ])('gives back the very same %j', (data) => {
    const { cards, writer } = start();
    expect(cards.hideInData(data)).toBe(data);
    expect(writer.write).not.toHaveBeenCalled();
  });

  test.each(['cardId', 'cardNumber', 'pan', 'number', 'accountNumber', 'paid'])(
    'does not take %s for the id of something else',
    (key) => expect(start().cards.hideInData({ [key]: VISA })).toEqual({ [key]: HIDDEN }),
  );

  test('hides a card under an id when it is written as one', () => {
    expect(start().cards.hideInData({ id: SPACED })).toEqual({ id: HIDDEN });
  });
});

describe('text for the person', () => {
  const { cards, writer } = start();

  test.each([
    [`Paid with **${SPACED}**.`, 'Paid with **•••• 4242**.'],
    [`${VISA}, 3782 822463 10005`, '•••• 4242, •••• 0005'],
    ['•••• 4242 •••• 4242 •••• 4242 •••• 4242'],
    ['Order 4242 4242 4242 4241, code 123'],
    ['Sent to AT61 1904 3002 3457 3201'],
  ])('%j is masked only where it has a valid card', (text, masked = text) => {
    expect(cards.hideInText(text)).toBe(masked);
    expect(writer.write).not.toHaveBeenCalled();
  });

  test.each([
    ['You owe', 'You owe'],
    ['You owe 25 ', 'You owe '],
    ['You owe 25 d', 'You owe 25 d'],
    ['Card 4242 4242 42', 'Card '],
    [`Card ${SPACED} is`, 'Card '],
    [`Card ${SPACED} ${'is good '.repeat(7)}`, `Card •••• 4242 ${'is good '.repeat(7)}`],
  ])('of the unfinished %j, %j is sure', (text, sure) => {
    expect(cards.hideSoFar(text)).toBe(sure);
  });

  test('only grows in a stream, however that is cut, towards the whole', () => {
    const { below, pick } = createRandom(1);
    const pieces = [
      ...[VISA, SPACED, '4242 ', '𝟒𝟐𝟒𝟐', '3782 822463 10005', '9999 9999 9999 9995', '123', '0.'],
      ...['AT61 1904 3002 3457 3201', 'MT84 MALT 0110 0001 2345 MTLC AST0 01S', '12/30', ' USD'],
      ...[' ', '\n', ', ', '-', '•', '\u200f', 'a', ' card ', ' order ', ' and then, after that, '],
    ];
    let masks = 0;
    for (let round = 0; round < 1000; round += 1) {
      const text = Array.from({ length: 1 + below(16) }, () => pick(pieces)).join('');
      const whole = cards.hideInText(text);
      let sent = '';
      for (let end = 0; end <= text.length; end += 1 + below(12)) {
        const sure = cards.hideSoFar(text.slice(0, end));
        expect(sure.startsWith(sent) && whole.startsWith(sure), text.slice(0, end)).toBe(true);
        sent = sure;
      }
      expect(cards.hideInText(whole)).toBe(whole);
      if (sent.includes('•••• ')) masks += 1;
    }
    expect(masks).toBeGreaterThan(20);
  });
});

describe('hideCards: false', () => {
  test.each([
    [[], VISA],
    [[pay], HIDDEN],
  ])('hides only what is typed for a tool that takes cards (%#)', (tools, typed) => {
    const { cards } = start({ tools, hideCards: false });
    expect(cards.hide(VISA).text).toBe(typed);
    expect([cards.hideInData(VISA), cards.hideInText(VISA), cards.hideSoFar(VISA)]).toEqual([
      VISA,
      VISA,
      VISA,
    ]);
  });
});

test.each([
  '| Sales | 4242 | 4242 | 4242 | 4242 |',
  '- 55555555\n- 55554444',
  'Your orders are 42424242, 42424242.',
  'Barcode 4222222222222',
])('the figures in %j are not joined into a card', (text) => {
  expect(maskCards(text)).toBe(text);
  expect(maskCards(`Card: ${text.replace(/^\D+/, '')}`)).toContain('•••• ');
});
