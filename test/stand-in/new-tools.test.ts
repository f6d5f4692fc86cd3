import { afterAll, expect, test } from 'vitest';
import { startStandIn } from '../../infra/stand-in/start-stand-in.js';
import { failure, success } from '../../shared/result/envelope.js';
import { declare, startChat, text } from './chat.js';

const standIn = await startStandIn();
afterAll(() => standIn.close());

const tools = [
  declare('getWeather', 'Gives the weather in a city.', { city: text('') }, { required: ['city'] }),
  declare(
    'trackOrder',
    'Finds where a parcel is.',
    { orderId: text('', { pattern: '^ORD-\\d+$' }) },
    { required: ['orderId'] },
  ),
  declare(
    'bookTable',
    'Reserves a table.',
    {
      guests: { type: 'integer' },
      day: text('', { format: 'date' }),
      meal: text('', { enum: ['lunch', 'late_dinner'] }),
      outdoors: { type: 'boolean' },
    },
    { required: ['guests', 'day', 'meal', 'outdoors'] },
  ),
];
const openChat = (options = {}) =>
  startChat(standIn.url, { tools, run: () => success({ sky: 'clear' }), ...options });
const booking = { guests: '4', day: '2026-12-26', meal: 'late_dinner', outdoors: 'false' };

test.each([
  [["What's the weather in Paris?"], 'getWeather', { city: 'Paris' }],
  [['weather in new york today'], 'getWeather', { city: 'new york' }],
  [['How is the weather?', 'oslo'], 'getWeather', { city: 'oslo' }],
  [['Where is my order?', "It's ORD-17."], 'trackOrder', { orderId: 'ORD-17' }],
  [['Book a table for four tomorrow, late dinner, not outdoors'], 'bookTable', booking],
  [['Book a table', '4', 'December 26th', 'Late dinner', 'no'], 'bookTable', booking],
])('drives a tool from %j', async (messages, name, args) => {
  const chat = openChat();
  expect((await chat.say(...messages)).at(-1)).toBe('Done.\nsky: clear');
  expect(chat.calls).toEqual([[name, args]]);
});

test('bends arguments in each way', async () => {
  const chat = openChat();
  await chat.say(...Array(4).fill('track order ORD-1'));
  expect(chat.sent.map((args) => args.orderId)).toEqual([
    { value: 'ORD-1' },
    'ORD-1',
    { text: 'ORD-1' },
    ['ORD-1'],
  ]);
  await chat.say('book for 2', 'today', 'lunch', 'yes', 'book for 2', 'today', 'lunch', 'yes');
  expect(chat.sent.slice(4).map((args) => args.guests)).toEqual([{ value: 2 }, '2']);
});

test('asks again for a value that the tool rejected', async () => {
  const issues = [{ path: 'orderId', message: 'Too short.' }];
  const run = (_, { orderId }) =>
    orderId === '7' ? failure('invalid_arguments', 'Bad.', { issues }) : success('On its way');
  const replies = await openChat({ run }).say('track my order', '7', 'ORD-7');
  expect(replies.slice(1)).toEqual(['Too short. What is the order id?', 'Done.\nOn its way']);
});

test('follows a missing prerequisite, and gives up when that does not help', async () => {
  const run = (name) =>
    name === 'trackOrder' ? failure('prerequisite_missing', 'Call signIn first.') : success({});
  const chat = openChat({ tools: [...tools, declare('signIn', 'Signs in.')], run });
  await chat.say('track ORD-1');
  expect(chat.calls.map(([name]) => name)).toEqual([
    'trackOrder',
    'signIn',
    'trackOrder',
    'signIn',
  ]);
});

test('calls nothing in mode NONE, or after "never mind"', async () => {
  const muted = openChat({ mode: 'NONE' });
  await muted.say('weather in Paris');
  const cancelled = openChat();
  await cancelled.say('weather?', 'never mind', 'Paris');
  expect([...muted.calls, ...cancelled.calls]).toEqual([]);
});

test('says what it is and what it can do when nothing matches', async () => {
  const [reply] = await openChat().say('Good morning');
  expect(reply).toContain('keyword matching, and no language model');
  expect(reply).toContain('- Reserves a table.');
});
