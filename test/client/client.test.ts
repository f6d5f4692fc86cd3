import { build } from 'esbuild';
import { createClient } from 'surehand/client';
import { expect, test, vi } from 'vitest';
import { call, say, spyTool, startAgent } from '../support/agent.js';

const REPLY = 'Très bien, that is now done for you.';

async function start(options = {}, definition = {}) {
  const tool = spyTool('act', definition);
  const agent = await startAgent({ tools: [tool], script: [call('act'), say(REPLY)] });
  const client = createClient({ url: `${agent.url}/`, userId: 'demo', ...options });
  return { tool, client, session: await client.createSession({ key: 'one' }) };
}

/** A fetch that lets the agent finish the first turn, and then spoils the answer. */
function spoilOnce(spoil) {
  let spoiled = false;
  return async (url, init) => {
    const response = await fetch(url, init);
    if (spoiled || !url.endsWith('/messages')) return response;
    spoiled = true;
    return spoil(await response.text());
  };
}

test('talks, approves, reads and deletes', async () => {
  const { tool, client, session } = await start({ roles: ['staff'] }, { confirm: () => 'Act?' });
  const { confirmation } = await session.send('Act');
  expect((await session.approve(confirmation.id)).reply).toBe(REPLY);
  expect(tool.runs).toMatchObject([{ context: { userId: 'demo', roles: ['staff'] } }]);
  expect((await client.session(session.id).read()).messages).toHaveLength(4);
  expect((await client.listSessions()).sessions).toMatchObject([{ sessionId: session.id }]);
  await session.delete();
  await expect(session.send('Hi')).rejects.toMatchObject({
    name: 'AgentError',
    status: 404,
    code: 'session_not_found',
  });
});

test('reads a stream that arrives a byte at a time', async () => {
  const byBytes = (text) =>
    new Response(ReadableStream.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte))));
  const { session } = await start({ fetch: spoilOnce(byBytes) });
  let shown = '';
  const turn = await session.send('Act', { onEvent: (event) => (shown += event.text ?? '') });
  expect([shown, turn.reply]).toEqual([REPLY, REPLY]);
});

test.each([
  ['a lost connection', () => Promise.reject(new TypeError('fetch failed'))],
  ["a proxy's error page", () => new Response('<html>', { status: 502 })],
  ['a cut stream', (text) => new Response(text.slice(0, -30))],
])('gets the same turn after %s, and nothing runs twice', async (_fault, spoil) => {
  const { tool, session } = await start({ fetch: spoilOnce(spoil) });
  const onEvent = vi.fn();
  expect((await session.send('Act', { onEvent })).reply).toBe(REPLY);
  expect(onEvent).toHaveBeenCalledWith({ type: 'retry' });
  expect([tool.runs.length, (await session.read()).messages.length]).toEqual([1, 2]);
});

test.each([
  [400, 'invalid_request', 1],
  [502, 'model_credentials', 1],
  [503, 'model_unavailable', 2],
])('asks again after %d %s only if that can help', async (status, code, attempts) => {
  const send = vi.fn(async () => Response.json({ code, detail: 'No.' }, { status }));
  const token = vi.fn(() => 'fresh');
  const client = createClient({ url: 'http://127.0.0.1', fetch: send, token, retries: 1 });
  await expect(client.session('a').send('Hi')).rejects.toMatchObject({
    status,
    code,
    message: 'No.',
  });
  expect([send.mock.calls.length, token.mock.calls.length]).toEqual([attempts, attempts]);
});

test('stops waiting for a busy session when it is aborted', async () => {
  const leave = new AbortController();
  const busy = async () => (
    setImmediate(() => leave.abort()),
    Response.json({ code: 'session_busy' }, { status: 409 })
  );
  const sending = createClient({ url: 'http://127.0.0.1', fetch: busy })
    .session('a')
    .send('Hi', { signal: leave.signal });
  await expect(sending).rejects.toMatchObject({ name: 'AbortError' });
});

test('bundles for a browser with nothing but its own files', async () => {
  const { metafile } = await build({
    entryPoints: ['shared/client/index.ts'],
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith('shared/client/'))).toEqual(
    [],
  );
});
