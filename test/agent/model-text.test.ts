import { describe, expect, test } from 'vitest';
import { screenSoFar, screenText } from '../../shared/agent/model/screen-text.js';
import {
  call,
  lastResponses,
  outcomesOf,
  say,
  spyTool,
  startSession,
  together,
} from '../support/agent.js';

const screen = (text) => screenText(text, (name) => name === 'bookTable');

/** What a stream would have shown after each character. */
const previews = (text) =>
  [...text].map((_, at) => screenSoFar(text.slice(0, at + 1), ['bookTable']));

test.each([
  ['print(default_api.bookTable(guests=2))', ''],
  ['One moment.\ndefault_api.other(id="A-1")', 'One moment.\n'],
  ['Booking now: default_api:bookTable{guests:2}', 'Booking now: '],
  ['```tool_code\nbookTable(guests=2)\n```', ''],
  ['Here:\n```python\nprint(bookTable(guests=2))\n```', 'Here:\n'],
  ['Sure.\nbookTable(guests=2)', 'Sure.\n'],
  ['call:bookTable{guests:2}', ''],
  ['<tool_call>{"name": "x"}</tool_call>', ''],
  ['```json\n{"name": "bookTable", "args": {"guests": 2}}\n```', ''],
  ['Calling {"name": "bookTable", "arguments": {}}', 'Calling '],
])('%j is a printed call, and no stream shows it', (written, text) => {
  expect(screen(written)).toEqual({ text, printedCall: true });
  expect(previews(written).filter((shown) => !text.startsWith(shown))).toEqual([]);
});

test.each([
  ['THOUGHT: They greet me.\nSo I greet back.\n\nHello!', 'Hello!'],
  ['thought\nThey greet me.\n\nHello!', 'Hello!'],
  ['<thinking>Hm.\n\nYes.</thinking>\nHello!', 'Hello!'],
  ['THOUGHT: And nothing else.', ''],
])('%j loses its reasoning, in a stream too', (written, text) => {
  expect(screen(written)).toEqual({ text, printedCall: false });
  expect(previews(written).filter((shown) => !text.startsWith(shown))).toEqual([]);
});

test.each([
  'Thoughtful of you! I thought: why not?',
  'I can use bookTable (for up to 8 guests).',
  'Total(incl. tax) is 5.\n[1] See {the menu}.',
  '```json\n{"name": "Ada", "args": []}\n```',
  'Please call: 555 0100',
])('%j is left as it is', (text) => {
  expect(screen(text)).toEqual({ text, printedCall: false });
  expect(previews(text).filter((shown) => !text.startsWith(shown))).toEqual([]);
});

test('ordinary text streams without delay', () => {
  expect(screenSoFar('Your table is booked', ['bookTable'])).toBe('Your table is booked');
});

describe('through the agent', () => {
  const printed = say('print(default_api.bookTable(guests=2))');

  test('a printed call is asked for again, with the reason', async () => {
    const book = spyTool('bookTable');
    const { session, model } = await startSession({
      tools: [book],
      script: [printed, call('bookTable')],
    });
    const events = await session.stream('Book');
    expect(JSON.stringify(events)).not.toContain('default_api');
    expect([events.at(-1).reply, book.runs.length]).toEqual(['OK.', 1]);
    expect(JSON.stringify(model.requests[1].body.contents)).toContain('written as text');
  });

  test('a printed call beside a real one is only left out', async () => {
    const script = [together(printed, call('bookTable'))];
    const { session } = await startSession({ tools: [spyTool('bookTable')], script });
    expect(await session.send('Book')).toMatchObject({ reply: 'OK.', usage: { steps: 2 } });
  });

  test.each([
    ['default_api.bookTable', 'Success'],
    ['functions:BookTable', 'Success'],
    ['book_table', 'Success'],
    ['bookTables', 'unknown_tool'],
    ['calendar.bookTable', 'unknown_tool'],
  ])('the name %s ends as %s, and is answered as it was written', async (name, outcome) => {
    const { session, model } = await startSession({
      tools: [spyTool('bookTable')],
      script: [call(name)],
    });
    expect(outcomesOf(await session.send('Book'))).toEqual([outcome]);
    expect(lastResponses(model.last())[0].name).toBe(name);
  });
});
