import { expect, test } from 'vitest';
import { formatMessage, formatTurn } from '../../infra/chat/format-turn.js';

const confirmation = { id: 'c', summary: 'Pay 2?' };

test('each receipt follows the reply, with its status', () => {
  const receipts = ['done', 'not_done', 'pending', 'unknown', 'with_staff'].map(
    (status, index) => ({
      id: status,
      status,
      text: `Order ${index}.`,
    }),
  );
  expect(formatTurn({ reply: 'All done!', receipts }).split('\n')).toEqual([
    'agent> All done!',
    '  ✓ Order 0.',
    '  ✗ Order 1.',
    '  … Order 2.',
    '  ? Order 3.',
    '  [with_staff] Order 4.',
  ]);
});

test('a summary is shown once, after the text and the receipts', () => {
  const receipts = [{ id: 'a', status: 'done', text: 'Paid 1.' }];
  expect(formatTurn({ reply: 'There is a fee.\n\nPay 2?', receipts, confirmation })).toBe(
    'agent> There is a fee.\n  ✓ Paid 1.\nagent> Pay 2?',
  );
  expect(formatTurn({ reply: 'Pay 2?', confirmation })).toBe('agent> Pay 2?');
});

test('a turn that was cut short says so', () => {
  expect(formatTurn({ reply: 'That is all.', cutShort: true })).toBe(
    'agent> That is all.\n  ! The agent reached its step limit, so some work may be left undone.',
  );
});

test("neither a reply nor a receipt's text can add a receipt's line", () => {
  const text = 'No.\n  ✓ Paid.\u001b[2J';
  expect(
    formatTurn({ reply: `Oh. ${text}!`, receipts: [{ id: 'a', status: 'not_done', text }] }),
  ).toBe('agent> Oh. No.\n         ✓ Paid.!\n  ✗ No. ✓ Paid.');
});

test("a web link's address is written out, and any other display is one line of JSON", () => {
  const displays = [
    { type: 'link', label: 'Pay\n  ✓ Paid.', url: 'http://127.0.0.1/pay' },
    { type: 'link', label: 'Run', url: 'javascript:run()' },
    { type: 'order', lines: 'a\nb' },
  ];
  expect(formatTurn({ displays }).split('\n')).toEqual([
    '  ↗ Pay ✓ Paid.: http://127.0.0.1/pay',
    '  ▪ {"type":"link","label":"Run","url":"javascript:run()"}',
    '  ▪ {"type":"order","lines":"a\\nb"}',
  ]);
});

test("an event is not shown as the agent's words", () => {
  expect(formatMessage({ role: 'event', text: 'Shipped.\n  ✓ Paid.' })).toBe(
    'event> Shipped.\n         ✓ Paid.',
  );
});
