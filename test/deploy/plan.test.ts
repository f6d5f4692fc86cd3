import { beforeAll, describe, expect, test } from 'vitest';
import { describeFunctions } from '../../infra/deploy/services/describe-functions.js';
import { agentFile, createProject, toolFile, writeFiles } from '../build/fixture-project.js';
import { spyTool } from '../support/agent.js';
import {
  account,
  copyReferenceApp,
  createEverySetting,
  ODD_VALUE,
  place,
  plan,
  surehand,
} from './run-surehand.js';

const flag = (args, name) =>
  args.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3);
const deploys = (commands) => commands.filter(([, verb]) => verb === 'deploy');
const deployOf = (commands, name) => deploys(commands).find((args) => args[2] === name);
const membersOf = (commands, text) =>
  commands
    .filter((args) => args.includes('add-iam-policy-binding') && args.join(' ').includes(text))
    .map((args) => flag(args, 'member'));

describe('the reference app', () => {
  let commands;
  beforeAll(async () => {
    const root = copyReferenceApp();
    writeFiles(root, {
      'surehand.json':
        '{ "functions": { "processPayment": { "secrets": ["STRIPE_SECRET_KEY"] } } }',
    });
    commands = await plan(root);
  });

  test('the MCP function may invoke the tools that it offers, and has no other right', () => {
    const grants = commands.filter((args) =>
      args.some((arg) => arg.startsWith('--member=serviceAccount:sh-fn-mcp@')),
    );
    expect(grants.map((args) => args.slice(0, 2).join(' '))).toEqual(Array(6).fill('run services'));
    expect(grants.flat()).not.toContain('process-payment');
  });

  test('only the webhooks are public, and they may invoke only the wakeups function', () => {
    const names = deploys(commands).map(([, , name]) => name);
    const open = deploys(commands).filter((args) => !args.includes('--invoker-iam-check'));
    expect(names).toHaveLength(23);
    expect(open.map(([, , name]) => name).sort()).toEqual(['mailbox', 'sandbox', 'stripe']);
    expect(names.indexOf('agent')).toBeGreaterThan(names.indexOf('process-payment'));
    const invokersOf = (service) =>
      membersOf(commands, `run services add-iam-policy-binding ${service} `).sort();
    expect(invokersOf('wakeups')).toEqual(['mailbox', 'sandbox', 'stripe'].map(account));
    expect(invokersOf('agent')).toEqual([expect.stringContaining('tasks@')]);
    expect(invokersOf('process-payment')).toEqual([account('agent')]);
    expect(membersOf(commands, 'run.invoker')).toHaveLength(17 + 6 + 3 + 1);
  });

  test("the sandbox's page is told that Stripe's key exists, and has no secret", () => {
    const sandbox = deployOf(commands, 'sandbox');
    expect(flag(sandbox, 'set-env-vars')).toContain('HAS_STRIPE_SECRET_KEY=true');
    expect(sandbox).toContain('--clear-secrets');
  });

  test('conversations and secrets are reached only by their owners', () => {
    expect(membersOf(commands, 'surehand-conversations')).toEqual([account('agent')]);
    expect(membersOf(commands, 'VAULT_SECRET')).toEqual([account('agent'), account('wakeups')]);
    expect(membersOf(commands, 'STRIPE_SECRET_KEY')).toEqual([
      account('process-payment'),
      account('create-payment-link'),
      account('refund-payment'),
    ]);
    expect(membersOf(commands, 'databases/(default)')).not.toContain(account('agent'));
    expect(membersOf(commands, 'datastore.viewer')).toContain(account('get-group'));
    expect(membersOf(commands, 'datastore.')).toEqual(membersOf(commands, 'resource.name=='));
    expect(membersOf(commands, 'roles/')).not.toContain(account('save-contact'));
  });
});

test('every cloud setting reaches gcloud, and only an agent for end users is public', async () => {
  const commands = await plan(createEverySetting());
  const orders = deployOf(commands, 'orders');

  expect(orders).toEqual(
    expect.arrayContaining([
      ...['--memory=1Gi', '--timeout=90', '--concurrency=8', '--min-instances=1'],
      ...['--max-instances=3', '--set-secrets=PGPASSWORD=PGPASSWORD:latest', '--cpu=2'],
      ...['--set-cloudsql-instances=demo-shop:us-central1:shop', '--network=default'],
      ...['--subnet=inner', '--vpc-egress=all-traffic', '--no-allow-unauthenticated'],
    ]),
  );
  // Either of these would make gcloud drop the egress setting.
  expect(orders.join()).not.toMatch(/--clear-(network|vpc-connector)/);
  const [, delimiter, list] = /^\^(.+?)\^(.*)/.exec(flag(orders, 'set-env-vars'));
  expect(list.split(delimiter)).toContain(`ODD=${ODD_VALUE}`);
  expect(deployOf(commands, 'stock')).toContain('--vpc-connector=link');
  expect(deployOf(commands, 'agent')).toContain('--no-invoker-iam-check');
  expect(membersOf(commands, 'binding orders')).toEqual([
    account('agent'),
    'group:staff@example.com',
  ]);
  for (const role of ['pubsub.publisher', 'cloudsql.client'])
    expect(membersOf(commands, role)).toEqual([account('orders')]);
  expect(commands.at(-1)).toContain('--schedule=*/10 * * * *');
});

const withTool = (source, files = {}) =>
  createProject({
    'functions/agent.ts': agentFile(['stock']),
    'functions/stock.ts': source,
    ...files,
  });

test('a dry run opens with a summary, in comments', async () => {
  const { stdout } = await surehand(createEverySetting(), ['deploy', '--dry-run', ...place]);
  expect(stdout).toMatch(/^# The plan for demo-shop in us-central1.*\n(# .*\n)+\ngcloud /);
  expect(stdout).toContain(
    '# Private functions (2): orders, stock\n# Public functions (1): agent\n',
  );
});

test('an agent with oidcAuth is public, and its tools are not', async () => {
  const authenticate = "oidcAuth({ issuer: 'https://127.0.0.1:1', audience: 'shop' })";
  const agent = agentFile(['stock'])
    .replace('{ defineAgent }', '{ defineAgent, oidcAuth }')
    .replace('tools: [', `authenticate: ${authenticate}, tools: [`);
  const commands = await plan(withTool(toolFile('stock'), { 'functions/agent.ts': agent }));
  expect(deployOf(commands, 'agent')).toContain('--no-invoker-iam-check');
  expect(deployOf(commands, 'stock')).toContain('--no-allow-unauthenticated');
});

test('--env picks named settings, from a file with a BOM and CRLF', async () => {
  const settings = {
    project: 'live',
    region: 'europe-west1',
    functions: { stock: { memory: '1Gi', secrets: ['TOKEN'] } },
    environments: { staging: { project: 'trial', functions: { stock: { memory: '2Gi' } } } },
  };
  const text = `\uFEFF${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`;
  const root = withTool(toolFile('stock'), { 'surehand.json': text });
  const commands = await plan(root, ['--env', 'staging']);

  expect(deployOf(commands, 'staging-stock')).toEqual(
    expect.arrayContaining([
      ...['--memory=2Gi', '--project=trial', 'europe-west1'],
      '--set-secrets=TOKEN=staging-TOKEN:latest',
    ]),
  );
  expect(commands.flat()).toContain('--database=surehand-staging-conversations');
});

const storeTool = `import { openStore } from 'surehand/store';
  ${toolFile('stock', 'await openStore().getMany([])')}`;
const settingsFile = (text) => [toolFile('stock'), { 'surehand.json': text }];

test.each([
  ['stock uses the store', storeTool, {}],
  ['surehand.json:3: this is not valid', ...settingsFile('{\r\n"prefix": "a",\r\n}')],
  ['"regoin"', ...settingsFile('{"regoin":"x"}')],
])('it refuses, before any command: %s', async (text, source, files) => {
  expect(await surehand(withTool(source, files), ['deploy', '--dry-run', ...place])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(text),
  });
});

test.each([
  ['stock cannot be public', { public: true }, {}],
  ['roles.0: would reach conversations', { roles: ['roles/editor'] }, {}],
  ['keeps it private', { flags: ['--allow-unauthenticated'] }, {}],
  ['The agent believes X-User-Id', {}, { agent: { public: true } }],
  ['a setting of the agent', { queue: true }, {}],
  ['stok, which is not a function', {}, { stok: {} }],
])('it refuses to describe the functions: %s', (text, cloud, functions) => {
  const target = { project: 'demo-shop', region: 'us-central1', prefix: '', functions };
  const project = {
    root: '.',
    agent: { cloud: {}, authKind: 'backend', secondsPerTurn: 60, trustedAccounts: [] },
    toolsets: [],
    webhooks: [],
    tools: [{ manifest: spyTool('stock').manifest, cloud }],
  };
  const bundles = new Map(
    ['agent', 'stock'].map((name) => [name, { directory: name, files: {}, shipped: {} }]),
  );
  expect(() => describeFunctions({ target, projectNumber: '1' }, project, bundles)).toThrow(text);
});

test('a change to a shipped file alone changes what is deployed', () => {
  const target = { project: 'demo-shop', region: 'us-central1', prefix: '', functions: {} };
  const project = {
    root: '.',
    agent: { cloud: {}, trustedAccounts: [] },
    tools: [],
    toolsets: [],
    webhooks: [],
  };
  const digests = ['Be kind.', 'Be brief.', 'Be kind.'].map((text) => {
    const bundle = { directory: 'agent', files: {}, shipped: { 'policy.md': Buffer.from(text) } };
    return describeFunctions({ target }, project, new Map([['agent', bundle]]))[0].sourceDigest;
  });
  expect(digests.map((digest) => digest === digests[0])).toEqual([true, false, true]);
});
