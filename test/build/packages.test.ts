import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { bundle, writeBundle } from '../../infra/build/bundle/bundle.js';
import { startLocalStack } from '../../infra/dev/start-local-stack.js';
import { agentFile, createProject, packageFiles, toolFile } from './fixture-project.js';

function install(name: string, files: Record<string, string> = {}, fields = {}) {
  const reader = `module.exports = require('fs').readFileSync(__dirname + '/data.txt', 'utf8');`;
  return packageFiles(name, { 'index.js': reader, 'data.txt': name, ...files }, fields);
}

const locked = (more = {}) => ({
  version: '1.2.3',
  resolved: 'https://example.com/x/-/x-1.2.3.tgz',
  ...more,
});
const withTool = (source: string, files = {}) =>
  createProject({ 'functions/agent.ts': agentFile(['a']), 'functions/a.ts': source, ...files });

const files = {
  ...install('addon', { 'build/Release/addon.node': '' }),
  ...install('gyp', { 'binding.gyp': '' }),
  ...install('prebuilt', {}, { optionalDependencies: { 'prebuilt-linux-x64': '1.2.3' } }),
  ...install('listed'),
  ...install('plain', { 'index.js': `module.exports = 'plain';` }),
  'package-lock.json': JSON.stringify({
    packages: {
      'node_modules/addon': locked({ dependencies: { ms: '*' } }),
      'node_modules/addon/node_modules/ms': locked({ version: '0.0.1' }),
      'node_modules/gyp': locked({ dev: true }),
      'node_modules/prebuilt': locked({ optionalDependencies: { 'prebuilt-linux-x64': '1.2.3' } }),
      'node_modules/prebuilt-linux-x64': locked({ optional: true }),
      'node_modules/listed': locked(),
      'node_modules/plain': locked(),
    },
  }),
};
const names = ['addon', 'gyp', 'prebuilt', 'listed', 'plain'];
const tool =
  names.map((name) => `import ${name} from '${name}';`).join('') +
  toolFile('a', `[${names.join()}]`, `cloud: { packages: ['listed'] }`);

test('native and listed packages are pinned and locked, for the function that uses them', async () => {
  const { bundles } = await buildProject(withTool(tool, files), {});
  const read = (name: string, file: string) => JSON.parse(bundles.get(name)!.files[file]!);
  const framework = { '@google-cloud/functions-framework': expect.stringMatching(/^\d/) };
  const pinned = { addon: '1.2.3', gyp: '1.2.3', listed: '1.2.3', prebuilt: '1.2.3' };
  expect(read('a', 'package.json').dependencies).toEqual({ ...framework, ...pinned });
  expect(read('agent', 'package.json').dependencies).toEqual(framework);

  const { packages } = read('a', 'package-lock.json');
  expect(packages['node_modules/gyp']).toEqual({ version: '1.2.3' });
  expect(packages['node_modules/prebuilt-linux-x64']).toEqual({ version: '1.2.3', optional: true });
  expect(
    (packages['node_modules/addon/node_modules/ms'] ?? packages['node_modules/ms']).version,
  ).toBe('0.0.1');
  expect(packages).not.toHaveProperty(['node_modules/plain']);
});

test('they work in dev, with the data folder outside the project', async () => {
  const stack = await startLocalStack({
    root: withTool(tool, files),
    data: createProject({}),
    port: 0,
    store: 'embedded',
    environment: { PATH: process.env.PATH },
    print: console.log,
    signal: new AbortController().signal,
  });
  try {
    const response = await fetch(`${stack.url}/tools/a`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"args":{},"context":{"userId":"demo"}}',
    });
    expect(await response.json()).toMatchObject({ result: names });
  } finally {
    await stack.stop();
  }
});

test('a listed package that is missing is named', async () => {
  const root = withTool(toolFile('a', '1', `cloud: { packages: ['ghost'] }`));
  await expect(buildProject(root, {})).rejects.toThrow(/ghost, which is not installed/);
});

test("a stack trace names the source line, and zod's locales stay if they are used", async () => {
  const root = withTool(
    `${toolFile('a')} z.config(z.locales.fr());\nconsole.log(new Error(import.meta.url).stack);`,
  );
  const { bundles } = await buildProject(root, {});
  expect(bundles.get('a').files['index.js'].includes('locales/fr.js')).toBe(true);
  const file = join(root, 'dist/functions/a/index.js');
  const output = execFileSync(process.execPath, ['--enable-source-maps', file]);
  expect(String(output)).toContain('/functions/a.ts:4:');
});

test('zod is set up in time when a module that is loaded later uses zod/v4', async () => {
  const root = createProject({ 'later.js': `export { number } from 'zod/v4';` });
  const entry = `import * as z from 'zod';
    console.log(z.string().parse('a'), (await import('./later.js')).number().parse(1));`;
  await writeBundle(await bundle({ root, entry, directory: join(root, 'out'), packages: [] }));
  expect(String(execFileSync(process.execPath, [join(root, 'out/index.js')]))).toBe('a 1\n');
});
