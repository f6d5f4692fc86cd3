import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { execute } from './call-built.js';
import { agentFile, createProject, toolFile } from './fixture-project.js';

// Node 20 has no such cache.
const hasCache = parseInt(process.versions.node) >= 24;

test("gcp-build runs none of a function's code, and the function then starts from what it compiled", async () => {
  const root = createProject({
    'functions/agent.ts': agentFile(['tide']),
    'functions/tide.ts': `${toolFile('tide')}; if (process.env.LOUD) console.log('It has run.');`,
  });
  await buildProject(root, {});
  const cwd = createProject({});
  cpSync(join(root, 'dist/functions/tide'), cwd, { recursive: true });
  const env = { ...process.env, LOUD: '1' };
  expect((await execute('npm', ['run', 'gcp-build'], { cwd, env })).stdout).not.toContain(
    'It has run.',
  );
  expect(existsSync(join(cwd, '.compile-cache/filled'))).toBe(hasCache);

  const start =
    "import(require('node:path').resolve(require('./package.json').main)).then((entry) => console.log(typeof entry.handler))";
  const { stdout, stderr } = await execute(
    process.execPath,
    ['--max-old-space-size=200', '-e', start],
    {
      cwd,
      env: { ...env, NODE_DEBUG_NATIVE: 'compile_cache' },
    },
  );
  expect([stdout, /index\.js was accepted/.test(stderr)]).toEqual([
    'It has run.\nfunction\n',
    hasCache,
  ]);
});
