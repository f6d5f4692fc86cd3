import { expect, onTestFinished, test, vi } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { emptyProject } from '../../infra/deploy/cloud/cloud-state.js';
import { deploy } from '../../infra/deploy/deploy.js';
import { planOnly } from '../../infra/deploy/deployment.js';
import { readTarget } from '../../infra/deploy/target/read-target.js';
import { createProject, toolFile } from '../build/fixture-project.js';
import { cloudTool, endUserAgent } from './run-surehand.js';

const root = createProject({
  'functions/agent.ts': endUserAgent(['stock', 'orders']),
  'functions/stock.ts': cloudTool('stock', {}),
  'functions/orders.ts': `import { openStore } from 'surehand/store';
    ${toolFile('orders', 'await openStore().getMany([])', "cloud: { firestore: 'read' }")}`,
});
const built = await buildProject(root, process.env);
const target = readTarget(root, { project: 'demo-shop', region: 'us-central1' });
const closed = { name: 'agent', labels: { 'surehand-deployment': 'surehand' }, secrets: [] };
const POLICIES = {
  '--no-invoker-iam-check': 'Constraint constraints/run.managed.requireInvokerIam violated.',
  '--member=allUsers': 'One or more users do not belong to a permitted customer.',
};

/** The agent's commands that went through, each as its verb and what it says of access. */
async function deployAgent(services, forbidden = []) {
  const made = [];
  async function apply(changes) {
    for (const { args } of changes) {
      const refused = forbidden.find((flag) => args.includes(flag));
      if (refused) throw new Error(POLICIES[refused]);
      made.push(args.filter((arg) => /^(deploy|update)$|iam-check|allUsers/.test(arg)).join(' '));
    }
  }
  const state = { ...emptyProject, services: async () => services };
  await deploy({ ...planOnly(target), state, apply }, built, { names: ['agent'], only: 'code' });
  return made;
}

test('an agent that turns public opens only after its code is replaced', async () => {
  expect(await deployAgent([closed])).toEqual([
    'deploy --invoker-iam-check',
    'update --no-invoker-iam-check',
  ]);
});

test.each([[[]], [[closed]]])(
  "where IAM's check is required, allUsers is bound",
  async (services) => {
    expect(await deployAgent(services, ['--no-invoker-iam-check'])).toEqual([
      'deploy --invoker-iam-check',
      '--member=allUsers',
    ]);
  },
);

test('where both ways are forbidden, the policy is named', async () => {
  await expect(deployAgent([], Object.keys(POLICIES))).rejects.toThrow(
    /agent cannot be made public.*requireInvokerIam.*permitted customer/,
  );
});

test('a database in Datastore mode is refused before an account is made', async () => {
  const made = [];
  const databases = async () => [{ id: 'surehand-conversations', type: 'DATASTORE_MODE' }];
  const deployment = {
    ...planOnly(target),
    state: { ...emptyProject, databases },
    apply: async (changes) => void made.push(...changes.map(({ title }) => title)),
  };
  await expect(deploy(deployment, built, { names: [] })).rejects.toThrow('is in DATASTORE_MODE');
  expect(made).toEqual(['Enabling APIs']);
});

test("a built function asks for the base image's Node, and only one with a store bundles its check", () => {
  const { files } = built.bundles.get('stock');
  expect(JSON.parse(files['package.json']).engines).toEqual({ node: '24.x' });
  expect(files['index.js']).not.toMatch(/createFirestoreStore|probeStore/);
  expect(built.bundles.get('orders').files['index.js']).toMatch(/^offerStoreCheck\(/m);
});

/** A dry run's commands and warnings, with these changes to the agent and to every tool. */
async function planWith(agent, cloud = {}) {
  const commands = [];
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const project = {
    ...built.project,
    agent: { ...built.project.agent, ...agent },
    tools: built.project.tools.map((tool) => ({ ...tool, cloud: { ...tool.cloud, ...cloud } })),
  };
  const apply = async (changes) => void commands.push(...changes.map(({ args }) => args.join(' ')));
  const options = { names: [], healthCheck: false };
  await deploy({ ...planOnly(target), apply }, { ...built, project }, options);
  return { commands: commands.join('\n'), warnings: warn.mock.calls.join('\n') };
}

test.each([
  [{}, /^$/],
  [{ authKind: 'backend' }, /has guests, but its function is private.* an authenticate/],
  [{ authKind: 'unknown' }, /has guests, but its function is private.* public: true/],
])('an agent with guests and %j is warned only if it is private', async (agent, warning) => {
  expect((await planWith({ admitsGuests: true, ...agent })).warnings).toMatch(warning);
});

test('only an agent with files has a bucket, which no role of a tool may reach', async () => {
  const cloud = { roles: ['roles/storage.objectViewer'] };
  expect((await planWith({}, cloud)).commands).not.toMatch(/bucket|storage.googleapis/i);
  expect((await planWith({ takesFiles: true })).commands).toContain(
    'storage buckets create gs://surehand-files-PROJECT_NUMBER',
  );
  await expect(planWith({ takesFiles: true }, cloud)).rejects.toThrow(
    "stock has roles/storage.objectViewer on the whole project, which would reach users' files.",
  );
});
