import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { takeOverServer } from '../../shared/http/take-over-server.js';
import { serve } from '../support/agent.js';
import { startCrashStack } from '../support/crash-stack.js';

const MEBIBYTE = 1024 * 1024;

describe('under functions-framework', () => {
  let stack;
  beforeAll(async () => void (stack = await startCrashStack('embedded')));
  afterAll(() => stack.stop());

  describe.each([
    ['agent', '/agent/sessions', 201],
    ['pay', '/tools/pay', 200],
  ])('%s', (name, path, accepted) => {
    async function post(body, headers = {}) {
      const response = await fetch(stack.url + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-user-id': 'demo', ...headers },
        body,
        duplex: 'half',
      });
      return [response.status, response.headers.get('content-type'), (await response.json()).code];
    }

    test('answers malformed JSON with a problem, from its very first request', async () => {
      await stack.kill(name);
      const problem = [400, 'application/problem+json', 'invalid_json'];
      expect([await post('{"a":'), await post('{"a":')]).toEqual([problem, problem]);
    });

    test.each([
      ['declared', (text) => post(text)],
      ['chunked', (text) => post(new Blob([text]).stream())],
      ['compressed', (text) => post(gzipSync(text), { 'content-encoding': 'gzip' })],
    ])('takes a %s body of 1 MiB, and not a byte more', async (_, send) => {
      const problem = [413, 'application/problem+json', 'body_too_large'];
      expect(await send('{}'.padEnd(MEBIBYTE + 1))).toEqual(problem);
      expect((await send('{}'.padEnd(MEBIBYTE)))[0]).toBe(accepted);
    });

    test('finishes its work on SIGTERM, and then exits', async () => {
      const session = await stack.agent.open();
      let ended;
      stack.at('during the call', async () => void (ended = await stack.signal(name, 'SIGTERM')));
      expect((await session.send('@pay')).calls).toMatchObject([{ result: { status: 'Success' } }]);
      expect(stack.world.charges).toHaveLength(1);
      expect(await ended()).toBe('exit code 0');
    });
  });
});

test.each(['/app/server.js', '/home/functions-framework-demo/server.js'])(
  'a server started as %s keeps its requests and signals',
  async (script) => {
    const { argv } = process;
    onTestFinished(() => void (process.argv = argv));
    process.argv = [process.execPath, script];
    const signalListeners = process.listeners('SIGTERM');
    takeOverServer(async (_, response) => void response.end('function'));
    const app = (_, response) => response.end('host');
    const url = await serve(Object.assign(app, { settings: { 'trust proxy': true } }));

    expect(await (await fetch(url)).text()).toBe('host');
    expect(process.listeners('SIGTERM')).toEqual(signalListeners);
  },
);
