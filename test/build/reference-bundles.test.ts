import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildProject, type BuiltProject } from '../../infra/build/build-project.js';
import { createProject } from './fixture-project.js';

let built: BuiltProject;

function buildCopy(folder: string) {
  const root = join(createProject({}), folder);
  cpSync('functions', join(root, 'functions'), { recursive: true });
  return buildProject(root, {});
}

const holding = (text: string) =>
  [...built.bundles]
    .filter(([, { files }]) => files['index.js']?.includes(text))
    .map(([name]) => name)
    .sort();

beforeAll(async () => {
  built = await buildCopy('.');
});

test.each([
  ['node_modules/@google/genai/', ['agent']],
  [
    'node_modules/stripe/',
    [
      'createPaymentLink',
      'getPayment',
      'listPayments',
      'processPayment',
      'refundPayment',
      'stripe',
    ],
  ],
  ['node_modules/chrono-node/', ['agent']],
  ['libsql', []],
  ['node_modules/@google-cloud/storage/', []],
  ['node_modules/file-type/', []],
  ['shared/api/route-table.', []],
  ['shared/api/agent-api.', []],
  ['shared/api/staff-api.', []],
  ['shared/api/requests.', ['agent', 'wakeups']],
  ['zod/v4/locales/fr.js', []],
  ['SUREHAND_VAULT_SECRET', ['agent', 'wakeups']],
  [
    'SUREHAND_KEY_SECRET',
    [
      'createPaymentLink',
      'deleteGroup',
      'finishVerification',
      'getGroup',
      'getPayment',
      'joinGroup',
      'listBalances',
      'listGroups',
      'listPayments',
      'lookupGroupTypes',
      'processAuthorization',
      'processPayment',
      'refundPayment',
      'saveGroup',
      'startVerification',
    ],
  ],
])('%s is in %j', (text, names) => {
  expect(holding(text)).toEqual(names);
});

test('Firestore is in the agent and in the functions that declare it', () => {
  const tools = built.project.tools.filter(({ cloud }) => cloud.firestore);
  expect(holding('node_modules/@google-cloud/firestore/')).toEqual(
    ['agent', 'sandbox', ...tools.map(({ manifest }) => manifest.name)].sort(),
  );
});

test("a tool's code is in its own bundle alone", () => {
  for (const { file, manifest } of built.project.tools) {
    // Those that come after it hold a stub under its file's name, as the agent does.
    const followers = built.project.tools.filter((tool) =>
      tool.manifest.after.includes(manifest.name),
    );
    const stubbed = ['agent', 'mcp', ...followers.map((tool) => tool.manifest.name)];
    const users = [...built.bundles].filter(
      ([name, { sources }]) => !stubbed.includes(name) && sources.includes(file),
    );
    expect(users.map(([name]) => name)).toEqual([manifest.name]);
  }
  expect(holding('name: "processAuthorization",')).toEqual(['processAuthorization']);
  for (const helper of ['payments/ledger.ts', 'groups/directory.ts']) {
    expect(holding(`// functions/${helper}`)).not.toEqual([]);
    expect(holding(`// functions/${helper}`)).not.toContain('agent');
  }
});

test('another folder, at another depth, gives the same bytes', async () => {
  const other = await buildCopy('a/b');
  for (const [name, { directory, files }] of built.bundles) {
    for (const file of Object.keys(files)) {
      const text = readFileSync(join(directory, file), 'utf8');
      expect(text === other.bundles.get(name)?.files[file], `${name}/${file}`).toBe(true);
      expect(text.includes(`${process.cwd()}/`), `${name}/${file}`).toBe(false);
    }
  }
});
