import { expect, test } from 'vitest';
import { call, outcomesOf, say, spyTool, startSession } from '../support/agent.js';

async function start(tools = []) {
  const { agent, model, session } = await startSession({ tools });
  const post = (text, page) => agent.request('POST', `${session.path}/messages`, { text, page });
  return { agent, model, post };
}

test('the model is shown the page when it changes, with cards hidden', async () => {
  const { agent, model, post } = await start();
  const page = { sku: 'OAK-12', form: '4242 4242 4242 4242' };
  for (const given of [page, page, { sku: 'ASH-3' }, undefined]) await post('In stock?', given);
  const shown = model
    .last()
    .contents.filter(({ role }) => role === 'user')
    .map(
      ({ parts }) => parts.find(({ text }) => text.startsWith('[The page'))?.text.split('\n')[1],
    );
  expect(shown).toEqual([expect.stringContaining('OAK-12'), undefined, '{"sku":"ASH-3"}', 'null']);
  const stored = await agent.store.query('surehandEntries', { limit: 20 });
  expect(JSON.stringify([model.last(), stored])).not.toContain('4242 4242');
});

test('a page is a source only for a rule that names it', async () => {
  const tools = [
    spyTool('stock', { readOnly: true, from: { note: ['page'] } }),
    spyTool('buy', { from: { note: ['page.sku'] } }),
    spyTool('send', { from: { note: ['user'] } }),
  ];
  const { model, post } = await start(tools);
  const calls = [
    ['stock', 'OAK-12'],
    ['stock', 'OAK'],
    ['buy', 'ASH-3'],
    ['buy', 'OAK-12'],
    ['send', 'OAK-12'],
  ];
  model.script.push(...calls.map(([name, note]) => call(name, { note })), say('OK.'));
  const { body } = await post('This one.', { sku: 'OAK-12', related: ['ASH-3'] });
  const refused = 'unsourced_argument';
  expect(outcomesOf(body)).toEqual(['Success', refused, refused, 'Success', refused]);
});

test('a large page, and a message of nothing, are refused by name', async () => {
  const { post } = await start();
  expect((await post('Hi', { html: 'x'.repeat(4000) })).body.detail).toContain(
    'page: It may have 4,000',
  );
  expect((await post(' ', { sku: 'A' })).body.detail).toContain('text: It must not be empty');
});
