import { expect, test } from 'vitest';
import { openThread } from '../support/ag-ui.js';
import { call, say, spyTool, startAgent, together } from '../support/agent.js';

const REFUSAL = { status: 403, raw: '{"error":{"code":403,"message":"No."}}' };
const user = (id, content) => ({ id, role: 'user', content });
const image = (bytes) => ({
  type: 'image',
  source: { type: 'data', mimeType: 'image/png', value: Buffer.alloc(bytes).toString('base64') },
});
const countRead = (model, text) => JSON.stringify(model.last().contents).split(text).length - 1;

test('all new messages are read in one turn, and once', async () => {
  const { url, model } = await startAgent();
  const messages = [user('a', 'Pay invoice 17'), user('b', 'Use the savings account')];
  const lines = ['user: Pay invoice 17', 'user: Use the savings account', 'assistant: OK.'];
  for (let attempt = 0; attempt < 2; attempt++) {
    const thread = openThread(url, { messages });
    await thread.run();
    expect(thread.lines()).toEqual(lines);
  }
  expect(model.requests).toHaveLength(1);

  // This front end never saw a snapshot.
  const thread = openThread(url, { messages });
  expect((await thread.send('Thanks')).warnings).toEqual([]);
  expect(thread.lines()).toEqual([...lines, 'user: Thanks', 'assistant: OK.']);
  expect(messages.map(({ content }) => countRead(model, content))).toEqual([1, 1]);
});

test.each([[[]], [['Three']]])('messages whose turn failed count once, with %j', async (more) => {
  const script = [together(say('Looking.'), call('look')), REFUSAL];
  const { url, model } = await startAgent({ tools: [spyTool('look', { readOnly: true })], script });
  const thread = openThread(url, { messages: [user('a', 'One'), user('b', 'Two')] });
  expect((await thread.run()).end.type).toBe('RUN_ERROR');
  expect(thread.client.messages).toEqual([user('a', 'One'), user('b', 'Two')]);
  for (const text of more) thread.write(text);
  await thread.run();
  const texts = ['One', 'Two', ...more];
  expect(thread.lines().filter((line) => line.startsWith('user'))).toHaveLength(texts.length);
  for (const text of texts) expect(countRead(model, `${text}`), text).toBe(1);
});

test.each([0, 2])('an edit of message %i is refused, and the thread goes on', async (index) => {
  const { url, model } = await startAgent();
  const thread = openThread(url);
  await thread.send('Send 40 to Ana');
  await thread.send('And 40 to Bo');
  const [lines, messages] = [thread.lines(), structuredClone(thread.client.messages)];
  messages[index].content = 'Send 45 to Ana';
  thread.client.setMessages(messages);
  expect((await thread.send('Go ahead')).end).toMatchObject({
    code: 'message_edited',
    message: expect.stringContaining('An edit is not taken'),
  });
  expect([thread.lines(), model.requests.length]).toEqual([lines, 2]);
  expect((await thread.send('Hello')).preview).toBe('OK.');
});

test('a stored message that comes back as parts is no edit', async () => {
  const thread = openThread((await startAgent()).url);
  await thread.send('Card 4242 4242 4242 4242 ');
  const [first, reply] = thread.client.messages;
  thread.client.setMessages([
    { ...first, content: [{ type: 'text', text: first.content }] },
    reply,
  ]);
  expect((await thread.send('Hello')).preview).toBe('OK.');
});

test.each([
  [
    'idempotency_key_reused',
    [user('m', 'Send 45'), { id: 'r', role: 'assistant', content: 'OK.' }],
  ],
  ['idempotency_key_reused', [user('a', 'One'), user('a', 'Two')]],
  ['message_too_long', [user('a', 'a'.repeat(2_000_000))]],
  ['invalid_request', Array.from({ length: 50 }, (_, index) => user(`${index}`, 'Hi'))],
])('a run with an earlier message that is %s is refused whole', async (code, messages) => {
  const { url, model } = await startAgent();
  await openThread(url).send('Send 40', 'm');
  const thread = openThread(url, { messages });
  expect((await thread.send('Go ahead')).end).toMatchObject({ type: 'RUN_ERROR', code });
  expect(model.requests).toHaveLength(1);
  expect((await thread.send('Hello')).preview).toBe('OK.');
});

test('an image is skipped with a warning, and blocks nothing as history', async () => {
  const { url, model } = await startAgent();
  const first = user('a', [{ type: 'text', text: 'Pay this bill' }, image(7_000_000)]);
  const { warnings, preview } = await openThread(url, { messages: [first] }).run();
  expect(warnings).toEqual([
    { code: 'part_skipped', message: expect.stringContaining('image'), messageIds: ['a'] },
  ]);
  expect(preview).toBe('OK.');
  await openThread(url, { messages: [first] }).send('It is invoice 17');
  expect(['Pay this bill', 'invoice 17'].map((text) => countRead(model, text))).toEqual([1, 1]);
});

test('an image alone is refused, and beside another message is skipped', async () => {
  const thread = openThread((await startAgent()).url);
  expect((await thread.send([image(10)])).end.message).toContain('no text');
  thread.write([image(10)]);
  expect((await thread.send('Hello')).warnings).toMatchObject([{ code: 'part_skipped' }]);
  expect(thread.lines()).toEqual(['user: Hello', 'assistant: OK.']);
});

test('other routes keep their limit', async () => {
  const { request } = await startAgent();
  expect((await request('POST', '/sessions', { key: 'a'.repeat(2 ** 20) })).status).toBe(413);
});
