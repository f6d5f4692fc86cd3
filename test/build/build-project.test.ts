import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import {
  agentFile,
  agentWithWebhooks,
  createProject,
  toolExpression,
  toolFile,
  toolImports,
  webhookFile,
  writeFiles,
} from './fixture-project.js';

const read = (root: string, name: string) =>
  readFileSync(join(root, 'dist/functions', name, 'index.js'), 'utf8');

test('each function holds only its own code, through barrels and named exports', async () => {
  const root = createProject({
    'functions/agent.ts': agentFile(
      ['weather', 'sea'],
      `import { weather, sea } from './tools/index.js';`,
    ),
    'functions/tools/index.ts': `export { default as weather } from './weather.js'; export { tide as sea } from './tide.js';`,
    'functions/tools/weather.ts': toolFile('weather'),
    'functions/tools/tide.js': `${toolImports}export const tide = ${toolExpression('tide')};`,
  });
  await buildProject(root, {});

  expect(readdirSync(join(root, 'dist/functions/tide'))).toEqual(
    expect.arrayContaining([
      '.gcloudignore',
      'index.js',
      'index.js.map',
      'package-lock.json',
      'package.json',
    ]),
  );
  expect(read(root, 'tide')).toContain('code of tide');
  expect(/code of weather|@google\/genai|@google-cloud\/firestore/.test(read(root, 'tide'))).toBe(
    false,
  );
  expect(read(root, 'agent').includes('Reports the tide.')).toBe(true);
  expect(
    /code of (tide|weather)|node_modules\/(libsql|chrono-node|libphonenumber)/.test(
      read(root, 'agent'),
    ),
  ).toBe(false);

  writeFiles(root, { 'functions/tools/weather.ts': 'export default {' });
  await expect(buildProject(root, {})).rejects.toThrow(/^functions\/tools\/weather.ts:1:17: /);
  expect(read(root, 'weather')).toContain('code of weather');
});

test("a webhook's code is in its own function alone, and wakeups holds no store", async () => {
  const root = createProject({
    'functions/agent.ts': agentWithWebhooks(['tide'], ['bank']),
    'functions/tide.ts': toolFile('tide'),
    'functions/bank.ts': webhookFile('bank'),
  });
  const { bundles } = await buildProject(root, {});
  const holding = (text: RegExp) =>
    [...bundles.keys()].filter((name) => text.test(read(root, name)));

  expect([...bundles.keys()].sort()).toEqual(['agent', 'bank', 'mcp', 'tide', 'wakeups']);
  expect(holding(/code of bank|function createWebhookHandler/)).toEqual(['bank']);
  expect(holding(/function createFirestoreStore|@google\/genai/)).toEqual(['agent']);
  expect(holding(/SUREHAND_VAULT_SECRET/)).toEqual(['agent', 'wakeups']);
});

test('a tool that imports another for its after holds only that name', async () => {
  const root = createProject({
    'functions/agent.ts': agentFile(['tide', 'sail']),
    'functions/tide.ts': toolFile('tide'),
    'functions/sail.ts': `import tide from './tide.js';
      ${toolFile('sail', undefined, 'after: [{ tool: tide, withinSeconds: 60 }]')}`,
  });
  const { project } = await buildProject(root, {});

  expect(project.tools.find(({ manifest }) => manifest.name === 'sail').manifest).toMatchObject({
    after: ['tide'],
    withinSeconds: { tide: 60 },
  });
  expect(read(root, 'tide')).toContain('code of tide');
  expect(read(root, 'sail')).toContain('code of sail');
  expect(/code of tide|Reports the tide/.test(read(root, 'sail'))).toBe(false);
});

const guarding = (from: string) => ({
  'functions/a.ts': toolFile('a', '1', `from: ${from}`).replace(
    'z.object({})',
    'z.object({ port: z.string() })',
  ),
});
const withWebhook = (name: string, more = {}) => ({
  'functions/agent.ts': agentWithWebhooks(['a'], ['hook']),
  'functions/hook.ts': webhookFile(name),
  ...more,
});

test.each<[string, Record<string, string>, RegExp]>([
  ['an invalid name', { 'functions/a.ts': toolFile('no spaces') }, /no spaces/],
  [
    'an unknown prerequisite',
    { 'functions/a.ts': toolFile('a', '1', `after: ['ghost']`) },
    /ghost/,
  ],
  ['an unknown tool in from', guarding(`{ port: ['ghost.Name'] }`), /a takes port from ghost/],
  ['an unknown path in from', guarding(`{ prot: ['user'] }`), /from names prot.*are: port/],
  [
    "a tool that needs more from its prerequisite's file",
    {
      'functions/agent.ts': agentFile(['a', 'b']),
      'functions/a.ts': `${toolFile('a')} export const limit = 1;`,
      'functions/b.ts': `import a, { limit } from './a.js'; ${toolFile('b', 'limit', 'after: [a]')}`,
    },
    /A tool holds no other tool's code, so move limit out/,
  ],
  ['a tool named Agent', { 'functions/a.ts': toolFile('Agent') }, /Agent.* agent/],
  [
    'no default export',
    { 'functions/agent.ts': 'export const x = 1;' },
    /export default defineAgent/,
  ],
  ['an exit on import', { 'functions/agent.ts': 'process.exit(3);' }, /exited with code 3/],
  [
    'a tool in the agent file',
    { 'functions/agent.ts': agentFile([toolExpression('a')], toolImports) },
    /a needs a file of its own/,
  ],
  [
    'two tools in a file',
    {
      'functions/agent.ts': agentFile(['a', 'b'], `import a, { b } from './a.js';`),
      'functions/a.ts': `${toolFile('a')} export const b = ${toolExpression('b')};`,
    },
    /defines both a and b/,
  ],
  [
    "a tool that imports another's file",
    {
      'functions/agent.ts': agentFile(['a', 'b']),
      'functions/b.ts': `import './a.js'; ${toolFile('b')}`,
    },
    /b imports functions\/a.ts/,
  ],
  [
    "an agent that needs more from a tool's file",
    {
      'functions/agent.ts': agentFile(
        ['a'],
        `import a, { limit } from './a.js'; console.log(limit);`,
      ),
      'functions/a.ts': `${toolFile('a')} export const limit = 1;`,
    },
    /move limit out of the tool's file/,
  ],
  ["a webhook with a tool's name", withWebhook('A'), /webhook A clashes with the function a/],
  ['a webhook named wakeups', withWebhook('wakeups'), /clashes with the function wakeups/],
  [
    "a tool that imports a webhook's file",
    withWebhook('hook', { 'functions/a.ts': `import './hook.js'; ${toolFile('a')}` }),
    /tool a imports functions\/hook.ts, which defines the webhook hook/,
  ],
])('%s fails the build', async (_name, files, message) => {
  const root = createProject({
    'functions/agent.ts': agentFile(['a']),
    'functions/a.ts': toolFile('a'),
    ...files,
  });
  await expect(buildProject(root, {})).rejects.toThrow(message);
});
