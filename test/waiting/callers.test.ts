import { generateKeyPair } from 'jose';
import { expect, test, vi } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { call, say, startAgent, startModel } from '../support/agent.js';
import { hold, interceptStore } from '../support/durability.js';
import { signAsGoogle, startQueued, TASKS_ACCOUNT, waitingTool } from '../support/queue.js';

const BACKEND = 'backend@demo-surehand.iam.gserviceaccount.com';

test('only a verified token of a listed account is trusted', async () => {
  const authenticate = () => ({ userId: 'demo' });
  const { agent, session } = await startQueued({ authenticate, trustedAccounts: [BACKEND] });
  async function post(path, claims, key?) {
    const authorization = `Bearer ${await signAsGoogle({ aud: agent.url, ...claims }, key)}`;
    return (
      await agent.request('POST', path, path === '/sweep' ? {} : { text: 'Shipped' }, {
        authorization,
      })
    ).status;
  }
  const events = `${session.path}/events`;
  const { privateKey: stranger } = await generateKeyPair('RS256');
  expect([
    await post(events, { email: BACKEND }),
    await post(events, { email: TASKS_ACCOUNT }),
    await post(events, { email: BACKEND, email_verified: false }),
    await post(events, { email: BACKEND, iss: 'https://example.com' }),
    await post(events, { email: BACKEND, aud: 'https://example.com' }),
    await post(events, { email: BACKEND, exp: 1 }),
    await post(events, { email: BACKEND }, stranger),
    await post('/sweep', { email: TASKS_ACCOUNT }),
    await post('/sweep', { email: BACKEND }),
    await post('/tasks', { email: TASKS_ACCOUNT }, stranger),
    (await agent.request('POST', '/tasks', {})).status,
  ]).toEqual([202, 403, 403, 403, 401, 401, 401, 200, 401, 401, 401]);
});

test('a read after a cursor gives each message once, and costs one read when there is none', async () => {
  const reads = [];
  const base = createEmbeddedStore(':memory:');
  const store = { ...interceptStore(base, (_, proceed) => proceed()) };
  store.getMany = (refs) => (reads.push(...refs), base.getMany(refs));
  const slow = hold(say('Hello.'));
  const { session, event, pass, agent } = await startQueued({ store, script: [slow.answer] });
  let cursor = (await session.read()).latestCursor;
  async function readOn() {
    const { messages, latestCursor } = await session.read(`?after=${cursor}`);
    cursor = latestCursor;
    return messages.map(({ text }) => text);
  }

  const turn = session.send('Hi');
  await slow.reached;
  expect(await readOn()).toEqual(['Hi']);
  slow.release();
  await turn;
  expect(await readOn()).toEqual(['Hello.']);
  reads.length = 0;
  expect([await readOn(), reads.length]).toEqual([[], 1]);

  const texts = Array.from({ length: 60 }, (_, index) => `Tick ${index}`);
  for (const text of texts) await event(text);
  await pass();
  const pages = [await readOn(), await readOn()];
  expect([pages.flat(), pages[1].length > 0]).toEqual([texts, true]);

  await agent.request('DELETE', session.path);
  await (await agent.open('a')).send('Anew');
  expect(await readOn()).toEqual(['Anew', 'OK.']);
  expect((await agent.request('GET', `${session.path}?after=7`)).body.code).toBe('invalid_cursor');
});

test("the client keeps one session's sends in order", async () => {
  const slow = hold(say('One.'));
  const { url } = await startAgent({ script: [slow.answer] });
  const session = await createClient({ url, userId: 'demo', retries: 0 }).createSession();
  const stop = new AbortController();
  const sends = [session.send('1'), session.send('2'), session.send('3')];
  const dropped = session.send('Never', { signal: stop.signal });
  stop.abort();
  await expect(dropped).rejects.toThrow('aborted');
  slow.release();
  await Promise.all([...sends, session.send('4')]);
  const { messages } = await session.read();
  expect(messages.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual([
    ...'1234',
  ]);
});

test('in a server of its own, an agent uses timers, and the client watches', async () => {
  const [tool, deliver] = [waitingTool(), vi.fn()];
  const model = await startModel([call('export'), say('Begun.'), say('Ready.')]);
  const { url } = await startAgent({ tools: [tool], model, deliver });
  const client = createClient({ url, userId: 'demo' });
  const session = await client.createSession();
  await session.queue('Export');
  const seen = [];
  for await (const { messages } of session.watch({ intervalMs: 20 })) {
    seen.push(...messages.map(({ text }) => text));
    if (seen.at(-1) === 'Ready.') break;
    if (messages.at(-1)?.text !== 'Begun.') continue;
    tool.finish();
    expect([await client.wake(tool.ticket()), await client.wake('x')]).toEqual([true, false]);
  }
  expect(seen).toEqual(['Export', 'Begun.', 'It is done.', 'Ready.']);
  await expect
    .poll(() => deliver.mock.calls.map(([{ text }]) => text))
    .toEqual(['Begun.', 'Ready.']);
});

test('after a restart, the first request takes up what was waiting', async () => {
  const chat = await startQueued();
  await chat.queue('Anyone there?');
  vi.unstubAllEnvs();
  const deliver = vi.fn();
  const restarted = await startAgent({ store: chat.agent.store, model: chat.model, deliver });
  await restarted.request('GET', '/sessions');
  await expect
    .poll(() => deliver.mock.calls, { timeout: 20_000 })
    .toMatchObject([[{ text: 'OK.' }]]);
});
