import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { TESTED_GEMINI } from '../../infra/build/packages/tested-versions.js';
import { run } from '../deploy/run-surehand.js';
import { agentFile, createProject, toolFile, writeFiles } from './fixture-project.js';

type Change = [file: string, from: RegExp, to: string];

/** A copy of Surehand with its own copies of the packages that `changes` alter, as a project. */
function install(changes: Record<string, Change[]>) {
  const root = createProject({
    'functions/agent.ts': agentFile(['a']),
    'functions/a.ts': toolFile('a'),
  });
  for (const name of ['package.json', 'shared', 'infra'])
    cpSync(name, join(root, name), { recursive: true });
  const names = readdirSync('node_modules').flatMap((name) =>
    name.startsWith('@')
      ? readdirSync(`node_modules/${name}`).map((end) => `${name}/${end}`)
      : name,
  );
  for (const name of names) {
    const folder = join(root, 'node_modules', name);
    mkdirSync(join(folder, '..'), { recursive: true });
    if (!changes[name]) symlinkSync(resolve('node_modules', name), folder);
    else cpSync(`node_modules/${name}`, folder, { recursive: true });
    for (const [file, from, to] of changes[name] ?? []) {
      const text = readFileSync(join(folder, file), 'utf8');
      expect(text).toMatch(from);
      writeFileSync(join(folder, file), text.replace(from, to));
    }
  }
  return root;
}

const runSource = (root: string, ...args: string[]) =>
  run(process.execPath, ['--import', 'tsx', '--conditions=surehand-source', ...args], {
    cwd: root,
  });
const build = (root: string) => runSource(root, 'infra/cli/main.ts', 'build');
const renumber: Change = ['package.json', /"version": ".*?"/, '"version": "99.0.0"'];

test('each canary fails when its package changes what Surehand leans on', async () => {
  const changes: Record<string, Change[]> = {
    zod: [
      renumber,
      ['v4/core/util.js', /export function finalizeIssue/, 'export function renamed'],
    ],
    '@google/genai': [renumber, ['dist/node/index.mjs', /\['candidates'\]/g, "['answers']"]],
    '@google-cloud/functions-framework': [
      renumber,
      ['build/src/server.js', /app\.enable\('trust proxy'\)/, ''],
    ],
  };
  const root = install(changes);
  writeFiles(root, {
    'try.ts': `import { runCanaries } from './infra/build/checks/run-canaries.js';
      for (const subject of ${JSON.stringify(Object.keys(changes))})
        await runCanaries({ root: process.cwd(), scratch: process.cwd(), subjects: [subject] })
          .catch((error) => console.log(JSON.stringify(error.message)));`,
  });
  const [{ stdout }, built] = await Promise.all([runSource(root, 'try.ts'), build(root)]);
  const causes = ['could not be read', 'Sing.', 'Taken over.'];
  expect(stdout.trim().split('\n')).toEqual(
    Object.keys(changes).map((name, index) =>
      expect.stringMatching(
        `installed ${name} 99.0.0.* npm install .*${name}@\\d.*${causes[index]}`,
      ),
    ),
  );
  expect(built).toMatchObject({ code: 1, stderr: expect.stringContaining('installed zod 99.0.0') });
});

test("the framework's canary fails when its SIGTERM listener is added at another time", async () => {
  const root = install({
    '@google-cloud/functions-framework': [
      ['build/src/main.js', /errorHandler\.register\(\)/, 'process.nextTick(() => $&)'],
    ],
  });
  expect(await build(root)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The framework's SIGTERM listener was left."),
  });
});

test("Gemini's client at another version is bundled whole, with one line that says so", async () => {
  const root = install({ '@google/genai': [renumber] });
  const { stdout, stderr } = await build(root);
  expect(stderr).toBe('');
  expect(stdout.match(/^(Note|Warning).*/gm)).toEqual([
    expect.stringMatching(/@google\/genai 99.0.0, .* bundled whole/),
  ]);
  const agent = readFileSync(join(root, 'dist/functions/agent/index.js'), 'utf8');
  const holds = (text: string) => agent.includes(text);
  expect(['node_modules/ws/', '/canaries/'].map(holds)).toEqual([true, false]);
});

test('the architecture page lists every tested version', () => {
  const page = readFileSync('docs/maintainers/architecture.md', 'utf8');
  expect(TESTED_GEMINI.filter((version) => !page.includes(version))).toEqual([]);
});
