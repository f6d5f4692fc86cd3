import { expect, test, vi } from 'vitest';
import { connect, startAgent, startSession } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

const limits = { requestsPerMinute: 3 };
const authenticate = ({ headers }) => ({ userId: headers['x-user-id'] });

async function repeat(request, ...line) {
  const answers = [];
  for (let count = 0; count < 4; count++) answers.push(await request(...line));
  return answers;
}

test.each([
  ['POST', '/sessions'],
  ['GET', '/sessions'],
  ['GET', `/sessions/${'0'.repeat(32)}`],
  ['DELETE', '/user'],
  ['GET', '/inbox'],
  ['GET', '/ready'],
  ['GET', '/features'],
  ['GET', '/nothing'],
  ['POST', '/tasks', {}],
  ['POST', '/wakeups', {}],
  ['POST', '/wakeups', { ticket: 'none' }],
])('%s %s is limited, for a minute', async (...line) => {
  stopClock();
  const agent = await startAgent({ authenticate, limits });
  const answers = await repeat(agent.request, ...line);
  expect(answers.map(({ status }) => status === 429)).toEqual([false, false, false, true]);
  expect(answers[3].headers.get('retry-after')).toBe('60');
  expect((await agent.as('other').request('GET', '/sessions')).status).toBe(200);
  skipTime(60_000);
  expect((await agent.request(...line)).status).toBe(answers[0].status);
});

test('failed sign-ins are limited, and a trusted backend is not', async () => {
  const stranger = connect((await startAgent({ authenticate, limits })).url, {});
  expect((await repeat(stranger.request, 'GET', '/sessions')).map(({ status }) => status)).toEqual([
    401, 401, 401, 429,
  ]);
  const backend = await startAgent({ limits });
  expect((await repeat(backend.request, 'GET', '/sessions')).at(-1).status).toBe(200);
});

test('a long transcript is read, and paged, by its bytes', async () => {
  const { agent, session } = await startSession();
  const { latestCursor } = await session.read();
  const texts = [...Array(12).keys()].map((at) => `${at} ${'語'.repeat(90_000)}`);
  for (const text of texts) await session.send(text);
  const reader = (await startAgent({ store: agent.store })).session(session.id);
  const reads = vi.spyOn(agent.store, 'getMany');

  const [older, newer] = [[await reader.read()], [await reader.read(`?after=${latestCursor}`)]];
  while (older[0].nextCursor) older.unshift(await reader.read(`?cursor=${older[0].nextCursor}`));
  while (newer.at(-1).messages.length > 0)
    newer.push(await reader.read(`?after=${newer.at(-1).latestCursor}`));
  for (const pages of [older, newer]) {
    const starts = pages.flatMap(({ messages }) => messages.map(({ text }) => text.slice(0, 3)));
    expect(starts).toEqual(texts.flatMap((text) => [text.slice(0, 3), 'OK.']));
    expect(Math.max(...pages.map((page) => Buffer.byteLength(JSON.stringify(page))))).toBeLessThan(
      600_000,
    );
  }
  expect(Math.max(...reads.mock.calls.map(([refs]) => refs.length))).toBeLessThan(12);
});
