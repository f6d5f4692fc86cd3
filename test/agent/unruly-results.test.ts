import { expect, test } from 'vitest';
import * as z from 'zod';
import { failure, fields, success } from '../../shared/index.js';
import { call, outcomesOf, spyTool, startSession, together } from '../support/agent.js';

const long = '語'.repeat(400_000);
const nest = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);

test.each([
  ['a failure with no code and a long message', () => failure(undefined, long), 'Error'],
  ['a long code', () => failure(long, 'No.'), 'Error'],
  ['a result nested 3,000 deep', () => success(nest(3000)), 'Success'],
  ['long instructions', () => success(1, { instructions: Array(9).fill(long) }), 'Success'],
  ['instructions that are no text', () => success(1, { instructions: [null, 5] }), 'Success'],
  ['a long receipt', () => success(1, { receipt: long }), 'Success'],
  ['a receipt that is no text', () => success(1, { receipt: { paid: true } }), 'Success'],
])('a session outlives %s', async (_, run, status) => {
  const tools = [
    spyTool('odd', { run }),
    spyTool('next', { after: ['odd'], confirm: () => 'Next?' }),
  ];
  const { session } = await startSession({ tools, script: [call('odd'), call('next')] });
  expect((await session.send('Go')).calls[0].result.status).toBe(status);
  expect((await session.send('Hello')).reply).toBe('OK.');
  expect((await session.read()).messages).toHaveLength(4);
});

test('a session outlives prerequisites that add up to more than a document', async () => {
  const names = Array.from({ length: 19 }, (_, at) => `look${at}`);
  const run = () => success('語'.repeat(19_900));
  const tools = [
    ...names.map((name) => spyTool(name, { readOnly: true, run })),
    spyTool('all', { after: names }),
    spyTool('last', { after: ['look18'] }),
  ];
  const script = [together(...[...names, 'all'].map((name) => call(name))), call('last')];
  const { session } = await startSession({ tools, script });
  expect(outcomesOf(await session.send('Go')).slice(-2)).toEqual([
    'prerequisite_missing',
    'Success',
  ]);
  expect((await session.send('Hello')).reply).toBe('OK.');
});

test('a session outlives remembered values that add up to more than a document', async () => {
  const tools = Array.from({ length: 5 }, (_, tool) => {
    const names = Array.from({ length: 20 }, (_, at) => `value${tool}x${at}`);
    const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
    const options = {
      parameters: z.object(each(z.string())),
      remember: each('user'),
      run: () => success(),
    };
    return { ...spyTool(`keep${tool}`, options), args: each('語'.repeat(3900)) };
  });
  const script = tools.map(({ manifest, args }) => call(manifest.name, args));
  const { session } = await startSession({ tools, script });
  expect(outcomesOf(await session.send('Go'))).toEqual(Array(5).fill('Success'));
  expect((await session.read()).state.user).toHaveProperty('value4x19');
});

test('a deep result of a tool that took a card is cut, and the tool runs once', async () => {
  const pay = spyTool('pay', {
    parameters: z.object({ card: fields.cardNumber() }),
    run: () => success(nest(3000)),
  });
  const { session } = await startSession({
    tools: [pay],
    script: [call('pay', { card: '<CARD_1>' })],
  });
  expect(outcomesOf(await session.send('Use 4242 4242 4242 4242'))).toEqual(['Success']);
  expect(pay.runs).toHaveLength(1);
});

test('arguments nested 3,000 deep are never stored', async () => {
  const odd = spyTool('odd');
  const { session } = await startSession({
    tools: [odd],
    script: [call('odd', { note: nest(3000) })],
  });
  expect(await session.send('Go')).toMatchObject({ reply: 'OK.', calls: [] });
});
