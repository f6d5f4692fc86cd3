import { join } from 'node:path';
import { describe, beforeAll, expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { agentFile, createProject } from '../build/fixture-project.js';
import { spyTool, startAgent } from '../support/agent.js';
import { cloudTool, run } from './run-surehand.js';

test('/ready needs no user', async () => {
  const { url } = await startAgent({ tools: [spyTool('stock')] });
  expect(await (await fetch(`${url}/ready`)).json()).toEqual({ status: 'ok' });
});

test('/ready names what it cannot reach, keeps the cause to itself, and shares one check', async () => {
  let attempts = 0;
  const fail = () => (attempts++, Promise.reject(new Error('private detail')));
  const { request } = await startAgent({
    tools: [spyTool('orders'), { ...spyTool('stock'), fetchManifest: fail }],
    store: { getMany: fail },
  });
  const answers = await Promise.all([request('GET', '/ready'), request('GET', '/ready')]);

  expect(answers[1]).toMatchObject({
    status: 503,
    body: { code: 'not_ready', detail: 'The agent cannot reach Firestore, stock.' },
  });
  expect(attempts).toBe(2);
});

describe('a deployed function', () => {
  const root = createProject({
    'functions/agent.ts': agentFile(['stock']),
    'functions/stock.ts': cloudTool('stock', { secrets: ['TOKEN'] }),
  });
  beforeAll(() => buildProject(root, {}));
  const settings = {
    K_SERVICE: 'any',
    TOKEN: 'token',
    SUREHAND_VAULT_SECRET: 'v'.repeat(32),
    SUREHAND_URL_STOCK: 'http://127.0.0.1',
    GEMINI_API_KEY: 'key',
  };
  const load = (name, env) =>
    run(process.execPath, [join(root, 'dist/functions', name, 'index.js')], { env });

  test.each(['agent', 'stock'])('%s starts with all its settings', async (name) => {
    expect(await load(name, settings)).toMatchObject({ code: 0 });
  });

  test('the agent refuses to start with a previous secret that is too short', async () => {
    expect(
      await load('agent', { ...settings, SUREHAND_VAULT_SECRET_PREVIOUS: 'short' }),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('SUREHAND_VAULT_SECRET_PREVIOUS must be at least 32'),
    });
  });

  test.each([
    ['stock', 'TOKEN'],
    ['agent', 'SUREHAND_VAULT_SECRET'],
    ['agent', 'SUREHAND_URL_STOCK'],
    ['agent', 'GEMINI_API_KEY'],
  ])('%s refuses to start without %s', async (name, setting) => {
    expect(await load(name, { ...settings, [setting]: '' })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`Error: .*${setting}`)),
    });
  });
});
