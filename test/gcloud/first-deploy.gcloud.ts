import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentFile, createProject, toolFile, writeFiles } from '../build/fixture-project.js';
import { account, webhookFiles } from '../deploy/run-surehand.js';
import { startStory } from './story.js';

const root = createProject(webhookFiles);
const { state, cli, succeed, grants, members, listOpen } = await startStory(root);
const signer = 'sh-tasks@demo-shop.iam.gserviceaccount.com';
let first;

test('a missing account and a missing secret are named, with the command that mends each', async () => {
  const signedOut = await cli(['deploy'], { env: {} });
  expect(signedOut).toMatchObject({ code: 1, output: expect.stringContaining('not signed in') });

  const lacking = await cli(['deploy']);
  expect(lacking).toMatchObject({ code: 1, writes: [] });
  expect(lacking.output).toMatch(/services enable secretmanager.* secrets create BANK_SECRET/);
});

test("a first deploy outlasts the quota and the role's delay, within the organization's policy", async () => {
  state.apis.push('secretmanager.googleapis.com');
  state.secrets.BANK_SECRET = ['a-signing-secret'];
  first = await succeed(['deploy']);
  const { output, writes } = first;

  expect(output).toMatch(/Granting roles.run.builder[^]*Waiting 2 s for IAM's quota/);
  expect(output.match(/for IAM's quota/g)).toHaveLength(1);
  expect(output).toMatch(/Deploying stock.*\n +Waiting 1 s for IAM to catch up/);
  expect(output).toContain('curl https://agent-1234.us-central1.run.app/sessions');
  expect(listOpen()).toEqual(['bank', 'sms']);
  expect(members('bank')).toEqual([]);
  expect(writes.find(({ line }) => line.endsWith('builds:submit')).body).toMatchObject({
    buildpackBuild: { functionTarget: 'handler', baseImage: 'nodejs24' },
    serviceAccount: expect.stringContaining('/sh-builder@'),
  });
});

test('it made the roles, the database, the queue, its sweep and the webhooks', () => {
  expect(first.output).toContain('The webhook sms is at https://sms-1234.us-central1.run.app/');
  expect(grants('demo-shop').sort()).toEqual([
    'serviceAccount:sh-builder@demo-shop.iam.gserviceaccount.com roles/run.builder',
    `${account('agent')} roles/aiplatform.user`,
    `${account('agent')} roles/datastore.user resource.name=="projects/demo-shop/databases/surehand-conversations"`,
  ]);
  expect(state.databases).toMatchObject([{ type: 'FIRESTORE_NATIVE', locationId: 'us-central1' }]);
  expect(state.indexes.map(({ name }) => name).join()).toContain('/surehandSessions/');
  expect(Object.values(state.fields).filter((field) => field.ttlConfig)).not.toEqual([]);
  expect(Object.values(state.queues)).toMatchObject([
    {
      name: 'projects/demo-shop/locations/us-central1/queues/surehand',
      retryConfig: { minBackoff: '1s', maxBackoff: '60s', maxRetryDuration: '604800s' },
    },
  ]);
  expect(Object.values(state.jobs)).toMatchObject([
    { schedule: '* * * * *', httpTarget: { oidcToken: { serviceAccountEmail: signer } } },
  ]);
  for (const id of ['surehand', signer])
    expect(members(id)).toEqual([account('agent'), account('wakeups')]);
  expect(members('wakeups')).toEqual([account('bank'), account('sms')]);
  expect(members('stock')).toEqual([account('agent')]);
});

test("no secret's value is in the output, or in gcloud's log of its arguments", () => {
  const logs = readdirSync(join(process.env.CLOUDSDK_CONFIG, 'logs'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join();
  expect(logs.includes('SUREHAND_VAULT_SECRET')).toBe(true);
  expect(state.secrets.SUREHAND_VAULT_SECRET).toEqual([expect.stringMatching(/^[\w-]{43}$/)]);
  for (const value of Object.values(state.secrets).flat())
    expect((first.output + logs).includes(value)).toBe(false);
});

test('a function learns that a secret has come to exist, and cannot read it', async () => {
  const variables = () => state.services.sms.spec.template.spec.containers[0].env;
  expect(JSON.stringify(variables())).not.toContain('SMS_KEY');
  state.secrets.SMS_KEY = ['a-key'];
  const { output } = await succeed(['deploy', 'stock']);
  expect(output).toContain('sms lacks HAS_SMS_KEY. Run: surehand deploy sms');

  expect((await succeed(['deploy', '--only', 'code'])).deployed).toEqual(['sms']);
  expect(variables().filter(({ name }) => name.includes('SMS_KEY'))).toEqual([
    { name: 'HAS_SMS_KEY', value: 'true' },
  ]);
  expect(members('SMS_KEY')).toEqual([]);
});

test('an agent that stops waiting loses its roles, its callers and its job, and the queue stays', async () => {
  writeFiles(root, { 'functions/agent.ts': agentFile(['stock']) });
  await succeed(['deploy', '--only', 'provision']);

  expect([members('surehand'), members(signer), state.jobs]).toEqual([[], [], {}]);
  expect([members('agent'), listOpen()]).toEqual([[], []]);
  expect(Object.keys(state.queues)).toHaveLength(1);
});

test('its first side effect brings them back, which code alone cannot', async () => {
  await succeed(['deploy', 'agent']);
  writeFiles(root, { 'functions/stock.ts': toolFile('stock').replace('readOnly: true,', '') });
  const early = await cli(['deploy', '--only', 'code']);
  expect(early).toMatchObject({
    code: 1,
    writes: [],
    output: expect.stringContaining('needs a queue'),
  });

  await succeed(['deploy']);
  expect([members('surehand'), members(signer)]).toEqual([[account('agent')], [account('agent')]]);
  expect(Object.values(state.jobs)).toMatchObject([{ schedule: '* * * * *' }]);
  expect((await succeed(['deploy', 'stock', '--only', 'code'])).writes).toEqual([]);
});

test("undeploy empties the queue, and keeps the queue's name, data and secrets", async () => {
  const { writes } = await succeed(['undeploy'], { input: 'y\n' });

  const onQueue = writes.filter(({ line }) => / cloudtasks (?!.*IamPolicy)/.test(line));
  expect(onQueue.map(({ line }) => line.split('/').at(-1))).toEqual(['surehand:purge']);
  expect([state.services, state.accounts]).toEqual([{}, {}]);
  expect([...grants('demo-shop'), ...grants('SUREHAND_VAULT_SECRET')]).toEqual([]);
  expect(writes.filter(({ line }) => /^DELETE (firestore|secret)/.test(line))).toEqual([]);
});
