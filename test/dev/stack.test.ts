import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentFile, createProject, toolFile, writeFiles } from '../build/fixture-project.js';
import { runCli, startStack, type Stack } from '../support/stack.js';

const project = createProject({
  '.env': 'TIDE_KEY=k1\nREGION=north',
  'functions/agent.ts': agentFile(['weather', 'tide']),
  'functions/weather.ts': toolFile(
    'weather',
    '{ key: process.env.TIDE_KEY, region: process.env.REGION }',
  ),
  'functions/tide.ts': toolFile(
    'tide',
    '(console.warn("low water"), process.env.TIDE_KEY)',
    `cloud: { secrets: ['TIDE_KEY'] }`,
  ),
});
let stack: Stack;
beforeAll(async () => void (stack = await startStack({ store: 'embedded', project })));
afterAll(() => stack.stop());

async function call(name: string) {
  const response = await fetch(`${stack.url}/tools/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ args: {}, context: { userId: 'demo' } }),
  });
  return (await response.json()).result;
}

const status = async () => (await fetch(`${stack.url}/status`)).json();
const pids = async () =>
  Object.fromEntries((await status()).functions.map(({ name, pid }) => [name, pid]));

test('status names the store and the stand-in, and gives each function a process', async () => {
  expect(await status()).toMatchObject({
    store: 'embedded',
    model: expect.stringContaining('no language model'),
  });
  expect(await pids()).toEqual({
    agent: expect.any(Number),
    mcp: expect.any(Number),
    weather: expect.any(Number),
    tide: expect.any(Number),
  });
});

test('a declared secret reaches only the function that declares it', async () => {
  expect(await call('tide')).toBe('k1');
  expect(await call('weather')).toEqual({ region: 'north' });
});

test("a function's output is shown and logged", async () => {
  await call('tide');
  await expect.poll(stack.output).toContain('[tide] low water');
  await expect
    .poll(() => readFileSync(join(stack.data, 'functions.log'), 'utf8'))
    .toContain('low water');
});

test.each([
  ['/tools/agent', {}, 404],
  ['/tools/constructor', {}, 404],
  ['/agents', {}, 404],
  ['/status', { host: 'example.com' }, 403],
  ['/status', { origin: 'http://localhost:1' }, 403],
])('%s with %j is a %i problem', async (path, headers, code) => {
  const [response] = await once(get(stack.url + path, { headers }), 'response');
  response.resume();
  expect([response.statusCode, response.headers['content-type']]).toEqual([
    code,
    'application/problem+json',
  ]);
});

test('a function that dies is started again', async () => {
  process.kill((await pids()).tide, 'SIGKILL');
  await expect.poll(stack.output, { timeout: 20_000 }).toContain('[tide] ended with SIGKILL');
  expect(await call('tide')).toBe('k1');
});

test('a broken edit keeps the last build, and a good one restarts only its function', async () => {
  const before = await pids();
  writeFiles(project, { 'functions/weather.ts': 'export default (' });
  expect(await call('weather')).toEqual({ region: 'north' });
  await expect.poll(stack.output).toContain('functions/weather.ts:1');

  writeFiles(project, { 'functions/weather.ts': toolFile('weather', '"sunny"') });
  expect(await call('weather')).toBe('sunny');
  expect(await pids()).toMatchObject({ agent: before.agent, tide: before.tide });
});

test('a tool added while running is called by the agent', async () => {
  writeFiles(project, { 'functions/agent.ts': agentFile(['weather', 'tide', 'snowfall']) });
  expect(await call('snowfall')).toBeUndefined();
  writeFiles(project, { 'functions/snowfall.ts': toolFile('snowfall') });
  const { output } = await runCli(['chat', `${stack.url}/agent`], {
    input: 'Report the snowfall\n',
  });
  expect(output).toContain('← Success "code of snowfall"');
  expect(output).toContain('no language model');
});

test('a taken port or data folder is refused in one line', async () => {
  const { port } = new URL(stack.url);
  expect(await runCli(['dev', '--port', port], { project })).toEqual({
    code: 1,
    output: `surehand: Port ${port} is already in use. Choose another with --port.\n`,
  });
  expect(await runCli(['dev', '--port', '0', '--data', stack.data], { project })).toEqual({
    code: 1,
    output: expect.stringMatching(/^surehand: Another stack is using .*\n$/),
  });
});
