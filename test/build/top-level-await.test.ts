import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { inspectProject } from '../../infra/build/inspection/inspect-project.js';
import { surehand } from '../deploy/run-surehand.js';
import { startStack } from '../support/stack.js';
import {
  agentFile,
  agentWithWebhooks,
  createProject,
  toolExpression,
  toolFile,
  toolImports,
  webhookFile,
} from './fixture-project.js';

const later = (value: string) => `await new Promise((done) => setTimeout(done, 5, '${value}'))`;

/** Every kind of file waits. Two modules import each other, and one is imported on demand. */
const WAITING = {
  'functions/agent.ts': agentWithWebhooks(['tide', 'sky'], ['bell']).replace(
    /import sky .*/,
    `const { default: sky } = await import('./sky.js');`,
  ),
  'functions/tide.ts': `import { readFile } from 'node:fs/promises';
    import { port } from './port.js';
    const { unit } = await import('./unit.js');
    const height = await readFile(new URL('height.txt', import.meta.url), 'utf8');
    ${toolFile('tide', '[port, height, unit]')}`,
  'functions/height.txt': '4',
  'functions/coast.ts': `export const coast = ${later('North')};`,
  'functions/port.ts': `import { coast } from './coast.js'; import { name } from './name.js';
    export const port = name(coast); export function kind() { return 'port'; }`,
  'functions/name.ts': `import { kind } from './port.js';
    export const name = (coast) => coast + ' ' + kind();`,
  'functions/unit.ts': `import { metre } from './metre.js'; export const unit = metre;`,
  'functions/metre.ts': `export const metre = ${later('m')};`,
  'functions/sky.ts': `${toolImports}import { defineToolset } from 'surehand'; import './coast.js';
    const speed = ${later('calm')};
    export default defineToolset({ name: 'sky', tools: [${toolExpression('wind', 'speed')}] });`,
  'functions/bell.ts': `const sound = ${later('ding')};
    ${webhookFile('bell', '', '() => new Response(sound)')}`,
  'functions/seed.ts': `import { commit } from 'surehand/store'; import { coast } from './coast.js';
    export default () => commit([{ operation: 'set', collection: 'coasts', id: 'a', data: { coast } }]);`,
  'evals/tide.yaml': `turns: [{ say: tide }]
expect: { calls: [{ name: tide, result: [North port, '4', m] }], documents: { coasts: [{ coast: North }] } }`,
};
const TIDE = { status: 'Success', result: ['North port', '4', 'm'] };

const post = (url: string) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' });

/** On a socket file, since the framework would listen on every interface. */
async function askBuilt(root: string, name: string, method: string, path: string) {
  const socketPath = join(root, `${name}.sock`);
  const framework = resolve('node_modules/@google-cloud/functions-framework/build/src/main.js');
  const child = spawn(process.execPath, [framework, '--target=handler', `--port=${socketPath}`], {
    cwd: join(root, 'dist/functions', name),
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ask = async () => {
    const [response] = await once(request({ socketPath, method, path }).end(), 'response');
    return text(response);
  };
  return vi.waitFor(ask, { timeout: 30_000, interval: 100 });
}

test('the built functions start under the functions framework, and answer', async () => {
  const root = createProject(WAITING);
  const { notices } = await buildProject(root, {});
  expect(notices.join()).not.toMatch(/did not start/);
  expect(readFileSync(join(root, 'dist/openapi.json'), 'utf8')).toContain('Reports the wind.');

  const [tide, wind, bell, health] = await Promise.all([
    askBuilt(root, 'tide', 'POST', '/'),
    askBuilt(root, 'sky', 'POST', '/tools/wind'),
    askBuilt(root, 'bell', 'POST', '/'),
    askBuilt(root, 'agent', 'GET', '/features'),
  ]);
  expect(JSON.parse(tide)).toMatchObject(TIDE);
  expect(JSON.parse(wind)).toMatchObject({ result: 'calm' });
  expect(bell).toBe('ding');
  expect(JSON.parse(health)).toMatchObject({ guests: false });
});

test('the local stack seeds and serves it, and an eval plays it', async () => {
  const project = createProject(WAITING);
  const stack = await startStack({ store: 'embedded', project });
  onTestFinished(() => stack.stop());
  expect(await (await post(`${stack.url}/tools/tide`)).json()).toMatchObject(TIDE);
  expect(await (await post(`${stack.url}/webhooks/bell`)).text()).toBe('ding');

  const { code, stdout } = await surehand(project, ['eval'], { env: { GEMINI_API_KEY: '' } });
  expect([code, stdout]).toEqual([0, expect.stringContaining('100% of 1 scenario')]);
});

const withTop = (top: string) =>
  createProject({
    'functions/agent.ts': agentFile(['tide']),
    'functions/tide.ts': `import { openStore } from 'surehand/store';\n${top};\n${toolFile('tide')}`,
  });

test('a build gives an empty store to a file that reads one as it loads', async () => {
  const root = withTop(`const found = await openStore().query('ports', { limit: 1 });
    console.warn('Ports: ' + found.length)`);
  const { notices } = await buildProject(root, { FIRESTORE_EMULATOR_HOST: '127.0.0.1:1' });
  expect(notices.filter((line) => /Warning|start/.test(line))).toEqual(['Warning: Ports: 0']);
});

test.each([
  [`await Promise.reject(new Error('No tide table.'))`, 'No tide table.'],
  ['await new Promise(() => {})', 'a top-level await never ends'],
])('%s is explained', async (top, message) => {
  const inspection = { root: withTop(top), scratch: createProject({}), environment: {} };
  await expect(inspectProject(inspection)).rejects.toThrow(message);
});
