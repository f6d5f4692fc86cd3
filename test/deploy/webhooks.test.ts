import { expect, onTestFinished, test, vi } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { emptyProject } from '../../infra/deploy/cloud/cloud-state.js';
import { readService } from '../../infra/deploy/cloud/read-service.js';
import { deploy } from '../../infra/deploy/deploy.js';
import { planOnly } from '../../infra/deploy/deployment.js';
import { readTarget } from '../../infra/deploy/target/read-target.js';
import { createProject } from '../build/fixture-project.js';
import { account, webhookFiles } from './run-surehand.js';

const root = createProject(webhookFiles);
const built = await buildProject(root, process.env);
const target = readTarget(root, { project: 'demo-shop', region: 'us-central1' });
const signer = 'sh-tasks@demo-shop.iam.gserviceaccount.com';
const urlOf = (name) => `https://${name}-PROJECT_NUMBER.us-central1.run.app`;
const serviceNamed = (name) => ({
  name,
  labels: { 'surehand-deployment': 'surehand' },
  secrets: [],
});

async function listCommands({
  agent = {},
  webhooks = built.project.webhooks,
  state = {},
  dryRun = true,
  options = {},
} = {}) {
  const commands: string[][] = [];
  const project = { ...built.project, agent: { ...built.project.agent, ...agent }, webhooks };
  const apply = async (changes) => void commands.push(...changes.map(({ args }) => args));
  const deployment = { ...planOnly(target), state: { ...emptyProject, ...state }, apply, dryRun };
  await deploy(deployment, { ...built, project }, { names: [], healthCheck: false, ...options });
  return commands;
}

const flag = (args, name) =>
  args.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3);
const edits = (commands, member, verb = 'add-iam-policy-binding') =>
  commands
    .filter((args) => args.includes(verb) && flag(args, 'member') === member)
    .map((args) => `${flag(args, 'role').slice(6)} ${args[args.indexOf(verb) + 1]}`)
    .sort();

const commands = await listCommands();
const deploys = commands.filter(([, verb]) => verb === 'deploy');
const variablesOf = (name) =>
  Object.fromEntries(
    flag(
      deploys.find((args) => args[2] === name),
      'set-env-vars',
    )
      .split(',')
      .map((pair) => pair.split('=')),
  );

test('only webhooks are public, and they go last', () => {
  expect(deploys.map((args) => [args[2], args.includes('--no-invoker-iam-check')])).toEqual([
    ['stock', false],
    ['agent', false],
    ['wakeups', false],
    ['bank', true],
    ['sms', true],
  ]);
});

test.each([
  [account('bank'), ['run.invoker wakeups', 'secretmanager.secretAccessor BANK_SECRET']],
  [account('sms'), ['run.invoker agent', 'run.invoker wakeups']],
  [
    account('wakeups'),
    [
      'cloudtasks.enqueuer surehand',
      `iam.serviceAccountUser ${signer}`,
      'secretmanager.secretAccessor SUREHAND_VAULT_SECRET',
    ],
  ],
  [`serviceAccount:${signer}`, ['run.invoker agent']],
  ['serviceAccount:crm@example.com', ['run.invoker agent']],
])('%s holds exactly %j', (member, roles) => {
  expect(edits(commands, member)).toEqual(roles);
});

test('each function is told of the others that it may call', () => {
  const queue = {
    SUREHAND_QUEUE: 'projects/demo-shop/locations/us-central1/queues/surehand',
    SUREHAND_TASKS_ACCOUNT: signer,
    SUREHAND_AGENT_URL: urlOf('agent'),
  };
  const common = {
    GOOGLE_CLOUD_PROJECT: 'demo-shop',
    SUREHAND_WEBHOOK_URL_BANK: urlOf('bank'),
    SUREHAND_WEBHOOK_URL_SMS: urlOf('sms'),
  };
  const bank = { ...common, SUREHAND_WAKEUPS_URL: urlOf('wakeups') };
  expect(variablesOf('stock')).toEqual(common);
  expect(variablesOf('wakeups')).toEqual({ ...common, ...queue });
  expect(variablesOf('bank')).toEqual(bank);
  expect(variablesOf('sms')).toEqual({ ...bank, SUREHAND_AGENT_URL: urlOf('agent') });
  expect(variablesOf('agent')).toMatchObject({
    ...queue,
    SUREHAND_TRUSTED_ACCOUNTS: account('sms').replace('serviceAccount:', ''),
  });
});

test("the agent's sweep is signed as its tasks are", () => {
  const job = commands.find(([group]) => group === 'scheduler');
  expect(
    ['uri', 'oidc-service-account-email', 'oidc-token-audience'].map((name) => flag(job, name)),
  ).toEqual([`${urlOf('agent')}/sweep`, signer, urlOf('agent')]);
});

test('an agent that does not wait gets no queue, even with trustedAccounts', async () => {
  const plain = (await listCommands({ agent: { usesQueue: false }, webhooks: [] })).flat().join();
  expect(plain).toContain(`SUREHAND_AGENT_URL=${urlOf('agent')}`);
  expect(plain).not.toMatch(/tasks|scheduler|wakeups|SUREHAND_QUEUE/i);
});

test('a webhook that is removed or no longer trusted loses the agent, and a grant by hand stays', async () => {
  const members = [account('bank'), account('sms'), 'user:ada@example.com'];
  const state = {
    services: async () => [serviceNamed('sms')],
    bindings: async (resource) =>
      resource.at(-1) === 'agent'
        ? members.map((member) => ({ role: 'roles/run.invoker', member }))
        : [],
  };
  const changed = await listCommands({ webhooks: built.project.webhooks.slice(0, 1), state });
  expect(members.map((member) => edits(changed, member, 'remove-iam-policy-binding'))).toEqual([
    ['run.invoker agent'],
    ['run.invoker agent'],
    [],
  ]);
});

test('a previous secret that exists goes to the functions that have the current one', async () => {
  const existing = ['SUREHAND_VAULT_SECRET_PREVIOUS', 'SUREHAND_KEY_SECRET_PREVIOUS'];
  const secrets = async (ids) =>
    new Map(ids.filter((id) => [...existing, 'BANK_SECRET'].includes(id)).map((id) => [id, '3']));
  const state = { secrets, apis: async () => ['secretmanager.googleapis.com'] };
  const rotated = await listCommands({ state, dryRun: false });
  const naming = (name) => rotated.filter((args) => args.join().includes(name));
  expect(naming(existing[0]).map((args) => flag(args, 'member') ?? args[2])).toEqual([
    ...[account('agent'), account('wakeups')],
    ...['agent', 'wakeups'],
  ]);
  expect(naming(existing[1])).toEqual([]);
  expect(commands.join()).not.toContain('PREVIOUS');
});

test('the address that is printed is the audience that the agent accepts', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const state = {
    apis: async () => ['secretmanager.googleapis.com'],
    secrets: async (ids) => new Map(ids.map((id) => [id, '1'])),
    services: async () => [{ ...serviceNamed('agent'), variables: [], url: 'http://127.0.0.1:1' }],
  };
  await listCommands({ state, dryRun: false });
  const printed = log.mock.calls.join('\n');
  expect(printed).toContain(`The agent is at ${variablesOf('agent').SUREHAND_AGENT_URL}\n`);
  expect(printed).not.toContain('127.0.0.1');
});

test('a caller that an earlier deploy declared loses the agent, and a grant by hand stays', async () => {
  const members = ['serviceAccount:crm@example.com', 'user:ada@example.com'];
  const env = Object.entries(variablesOf('agent')).map(([name, value]) => ({ name, value }));
  const spec = { template: { spec: { containers: [{ env }] } } };
  const state = {
    services: async () => [readService({ metadata: serviceNamed('agent'), spec })],
    bindings: async (resource) =>
      resource.at(-1) === 'agent'
        ? members.map((member) => ({ role: 'roles/run.invoker', member }))
        : [],
  };
  const revoked = async (agent) => {
    const changed = await listCommands({ agent, state });
    return members.map((member) => edits(changed, member, 'remove-iam-policy-binding'));
  };
  expect(await revoked({})).toEqual([[], []]);
  expect(await revoked({ trustedAccounts: [] })).toEqual([['run.invoker agent'], []]);
});

test('a public function that has left the project is closed both ways', async () => {
  const state = {
    services: async () => [{ ...serviceNamed('old'), skipsIam: true }],
    bindings: async (resource) =>
      resource.at(-1) === 'old' ? [{ role: 'roles/run.invoker', member: 'allUsers' }] : [],
  };
  const changed = await listCommands({ state });
  expect(changed.find((args) => args[2] === 'update')).toEqual(
    expect.arrayContaining(['old', '--invoker-iam-check']),
  );
  expect(edits(changed, 'allUsers', 'remove-iam-policy-binding')).toEqual(['run.invoker old']);
});

test('a trusted account must be an email', async () => {
  await expect(listCommands({ agent: { trustedAccounts: ['crm'] } })).rejects.toThrow(
    '"crm", which is not',
  );
});
