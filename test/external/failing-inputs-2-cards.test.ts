import { expect, test } from 'vitest';
import * as z from 'zod';
import { fields } from '../../shared/index.js';
import { call, say, spyTool, startSession } from '../support/agent.js';
import { readLines } from './read-lines.js';

interface Case {
  id: string;
  area: string;
  input: { agentAsked: string; user: string };
  expected: string;
}

const cases = readLines<Case>('failing-inputs-2.jsonl').filter(({ area }) => area === 'cards');

/** Each `expected`, as what the model reads and what the tool gets. */
const wanted: Record<string, [read: string, given?: object]> = {
  'the model reads 120; the card and 123 are hidden': [
    '120. <CARD_1> (Visa ending 4242) code <CVV_1>',
    { card: { number: '4242424242424242' }, cvv: '123' },
  ],
  'the model reads 245': ['its 245'],
  'the model reads 615': ['615'],
  'the model reads 380, and the tool gets the 16 digits of the Mastercard': [
    '380, <CARD_1> (Mastercard ending 4444), cvc <CVV_1>',
    { card: { number: '5555555555554444' }, cvv: '917' },
  ],
};

test('every expectation has its assertions', () => {
  expect(new Set(cases.map(({ expected }) => expected))).toEqual(new Set(Object.keys(wanted)));
});

test.each(cases)('$id: $expected', async ({ input, expected }) => {
  const [read, given] = wanted[expected];
  const pay = spyTool('pay', {
    parameters: z.object({ card: fields.cardNumber(), cvv: fields.cvv() }),
  });
  const script = [say(input.agentAsked), call('pay', { card: '<CARD_1>', cvv: '<CVV_1>' })];
  const { session, model } = await startSession({ tools: [pay], script });
  await session.send('I want to pay');
  await session.send(input.user);
  expect(model.last().contents[2].parts[0].text).toBe(read);
  expect(pay.runs.map(({ args }) => args)).toMatchObject(given ? [given] : []);
});
