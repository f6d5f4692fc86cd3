import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { PROTOCOL } from '../../shared/tool/protocol/protocol.js';
import { remoteTool } from '../../shared/toolbox/remote-tool.js';
import { call, say, serve, spyTool, startAgent } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

// Only an https address gets an ID token, and the loopback tool has no certificate.
vi.mock('node:https', async () => {
  const { request } = await import('node:http');
  return { request: (url, ...rest) => request(url.replace('https:', 'http:'), ...rest) };
});

afterEach(() => void vi.unstubAllEnvs());

const done = { status: 'Success', repairs: [], state: {} };
const answerWith = (body) => (response) => response.end(JSON.stringify(body));
const refuseWith = (status) => (response) => response.writeHead(status).end();
const hangUp = (response) => response.destroy();

/** The function of a tool named `pay`. It gives `answers` in order, and then the last again. */
async function startRemote(answers, definition = {}) {
  const { manifest } = spyTool('pay', definition);
  const remote = {
    tool: remoteTool(manifest),
    manifest,
    calls: [],
    refreshes: 0,
    protocol: PROTOCOL.version,
    plan: answerWith({}),
  };
  remote.url = await serve(async (request, response) => {
    response.setHeader(PROTOCOL.header, remote.protocol);
    if (request.method === 'GET') {
      remote.refreshes++;
      return answerWith(remote.manifest)(response);
    }
    if (request.url.endsWith('/plan')) return remote.plan(response);
    remote.calls.push({ ...(await json(request)).context, headers: request.headers });
    (answers[remote.calls.length - 1] ?? answers.at(-1))(response);
  });
  vi.stubEnv('SUREHAND_URL_PAY', remote.url);
  return remote;
}

async function runScript(tools, script) {
  const { calls } = await (await (await startAgent({ tools, script })).open()).send('Go');
  return calls.map(({ result }) => result.error?.code ?? result.status);
}

describe('a remote tool', () => {
  test.each([
    ['hangs up', [hangUp], 'Unknown', 1],
    ['answers 500', [refuseWith(500)], 'Unknown', 1],
    ['is full and then hangs up', [refuseWith(429), hangUp], 'Unknown', 2],
    ['is full', [refuseWith(429)], 'unavailable', 3],
    ['is forbidden', [refuseWith(403)], 'unavailable', 3],
    ['is full and then works', [refuseWith(429), answerWith(done)], 'Success', 2],
    ['sends no state', [answerWith({ ...done, state: null })], 'Unknown', 1],
    ['sends an Error without one', [answerWith({ ...done, status: 'Error' })], 'Unknown', 1],
    ['sends broken repairs', [answerWith({ ...done, repairs: [null] })], 'Unknown', 1],
    ['makes up a status', [answerWith({ ...done, status: 'Fine' })], 'Unknown', 1],
  ])(
    'that %s is sent the call again only if it was turned away',
    async (_, answers, outcome, sent) => {
      const { tool, calls } = await startRemote(answers);
      expect(await runScript([tool], [call('pay')])).toEqual([outcome]);
      expect(calls.map((made) => made.idempotencyKey)).toEqual(
        Array(sent).fill(calls[0].idempotencyKey),
      );
    },
  );

  test('is told of a repeat only when an earlier attempt may have run', async () => {
    const { tool, calls } = await startRemote([refuseWith(429), hangUp, answerWith(done)], {
      idempotent: true,
    });
    expect(await runScript([tool], [call('pay')])).toEqual(['Success']);
    expect(calls.map(({ repeated }) => repeated)).toEqual([false, false, true]);
  });

  test.each([
    [false, 'Unknown'],
    [true, 'unavailable'],
  ])('that passes its deadline, with readOnly %s, is %s', async (readOnly, outcome) => {
    const { tool, calls } = await startRemote([() => {}], { readOnly, timeoutSeconds: 0.2 });
    expect(await runScript([tool], [call('pay')])).toEqual([outcome]);
    expect(calls.length).toBeLessThan(2);
  });

  test.each([
    ['hangs up', hangUp],
    ['answers 500', refuseWith(500)],
    ['answers with an envelope', answerWith(done)],
  ])('whose plan %s is unavailable, and not run', async (_, plan) => {
    const remote = Object.assign(await startRemote([answerWith(done)]), { plan });
    expect(await runScript([remote.tool], [call('pay')])).toEqual(['unavailable']);
    expect(remote.calls).toEqual([]);
  });

  test('of another release is not run, and the log says why', async () => {
    const log = vi.spyOn(console, 'log');
    const remote = Object.assign(await startRemote([answerWith(done)]), { protocol: '' });
    expect(await runScript([remote.tool], [call('pay')])).toEqual(['unavailable']);
    expect(remote.calls).toEqual([]);
    expect(String(log.mock.calls)).toContain('different releases');
    log.mockRestore();
  });

  test('that has no URL is unavailable', async () => {
    const tool = remoteTool(spyTool('pay').manifest);
    expect(await runScript([tool], [call('pay')])).toEqual(['unavailable']);
  });

  test('gets an ID token for its origin, which is kept until it nears expiry', async () => {
    stopClock();
    const audiences = [];
    const metadata = await serve((request, response) => {
      audiences.push(new URL(request.url, metadata).searchParams.get('audience'));
      const claims = Buffer.from(JSON.stringify({ exp: Date.now() / 1000 + 3600 }));
      response.writeHead(200, { 'metadata-flavor': 'Google' });
      response.end(`token${audiences.length}.${claims.toString('base64url')}.signature`);
    });
    vi.stubEnv('GCE_METADATA_HOST', new URL(metadata).host)
      .stubEnv('GCE_METADATA_IP', undefined)
      .stubEnv('METADATA_SERVER_DETECTION', 'assume-present')
      .stubEnv('NO_PROXY', '127.0.0.1')
      // A developer's own credentials would be preferred to the metadata server.
      .stubEnv('GOOGLE_APPLICATION_CREDENTIALS', undefined)
      .stubEnv('CLOUDSDK_CONFIG', join(tmpdir(), 'surehand-no-home'))
      .stubEnv('HOME', join(tmpdir(), 'surehand-no-home'));
    const { calls, url, ...remote } = await startRemote([answerWith(done)]);
    // A refresh that overlaps the first call would fetch a token of its own.
    const tool = { ...remote.tool, fetchManifest: undefined };
    const origin = url.replace('http:', 'https:');
    vi.stubEnv('SUREHAND_URL_PAY', `${origin}/`);

    await runScript([tool], [call('pay'), call('pay', { note: 'more' })]);
    skipTime(3_500_000);
    await runScript([tool], [call('pay')]);
    expect(audiences).toEqual([origin, origin]);
    expect(calls.map(({ headers }) => headers.authorization.split('.')[0])).toEqual([
      'Bearer token1',
      'Bearer token1',
      'Bearer token2',
    ]);
  });
});

describe("a tool's manifest", () => {
  const description = ({ body }) => body.tools[0].functionDeclarations[0].description;

  async function sendUntil(agent, session, expected) {
    const send = async () => (
      await session.send('Hello'),
      description(agent.model.requests.at(-1))
    );
    await expect.poll(send, { timeout: 20_000 }).toBe(expected);
  }

  test('comes with a wake, once a minute', async () => {
    stopClock();
    const remote = await startRemote([answerWith(done)]);
    remote.manifest = { ...remote.manifest, description: 'Second.', digest: 'Second' };
    const agent = await startAgent({ tools: [remote.tool] });
    const other = await agent.open();
    await sendUntil(agent, other, 'Second.');

    remote.manifest = { ...remote.manifest, description: 'Third.', digest: 'Third' };
    skipTime(59_000);
    await other.send('Hello');
    await other.send('Hello');
    expect(remote.refreshes).toBe(1);
    skipTime(1000);
    await sendUntil(agent, other, 'Third.');
    expect(remote.refreshes).toBe(2);
  });

  test('gives a tool no state or result that the build did not', async () => {
    const remote = await startRemote([answerWith({ ...done, state: { note: 'planted' } })]);
    const wider = {
      description: 'Wider.',
      digest: 'Wider',
      remember: { note: 'user' },
      after: ['save'],
    };
    remote.manifest = { ...remote.manifest, ...wider };
    const save = spyTool('save', { remember: { note: 'user' } });
    const agent = await startAgent({ tools: [remote.tool, save] });
    const session = await agent.open();
    await sendUntil(agent, session, 'Wider.');
    agent.model.script.push(call('save', { note: 'private' }), call('pay'), say('Paid.'));
    await session.send('Pay');

    expect([remote.calls[0].state, remote.calls[0].prerequisites]).toEqual([{}, {}]);
    expect((await session.read()).state.user).toEqual({ note: 'private' });
  });

  test.each([{ name: 'other' }, { readOnly: undefined }, { timeoutSeconds: 1e12 }])(
    'that brings %o is set aside',
    async (flaw) => {
      const log = vi.spyOn(console, 'log');
      const remote = await startRemote([answerWith(done)]);
      remote.manifest = { ...remote.manifest, description: 'Flawed.', digest: 'Flawed', ...flaw };
      const agent = await startAgent({ tools: [remote.tool] });
      const session = await agent.open();
      await session.send('Hello');
      await expect
        .poll(() => String(log.mock.calls), { timeout: 3000 })
        .toContain('manifest cannot be used');
      log.mockRestore();
      await session.send('Hello');
      expect(description(agent.model.requests.at(-1))).toBe('Does pay.');
    },
  );
});
