import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { agentFile, createProject, webhookFile, writeFiles } from '../build/fixture-project.js';
import { startStack, type Stack } from '../support/stack.js';
import { readSamples, startProvider } from './documented-project.js';

const patience = { timeout: 30_000 };
const jobs = new Map();
const provider = await startProvider(({ method, url }, body) => {
  if (method === 'PUT') jobs.set(url, JSON.parse(body));
  return jobs.get(url);
});
const importTool = `import startExport from './start-export.js';`;
const project = createProject({
  ...readSamples('functions/start-export.ts', 'functions/exports.ts'),
  '.env': `EXPORTS_URL=${provider}\nBANK_KEY=k1\nMAIL_KEY=k2`,
  'functions/agent.ts': agentFile(
    ['startExport'],
    `${importTool} import done from './exports.js'; import bank from './bank.js';`,
  ).replace('tools: [', `cloud: { secrets: ['MAIL_KEY'] }, webhooks: [done, bank], tools: [`),
  'functions/bank.ts': webhookFile(
    'bank',
    `cloud: { secrets: ['BANK_KEY'] }`,
    `async (request) => Response.json({ body: await request.text(), url: request.url,
      secrets: Object.keys(process.env).filter((name) => /^(BANK|MAIL)_KEY|^SUREHAND_.*(SECRET|TOKEN)/.test(name)) })`,
  ),
});
let stack: Stack;
beforeAll(async () => void (stack = await startStack({ store: 'embedded', project })));
afterAll(() => stack.stop());

const client = () => createClient({ url: `${stack.url}/agent`, userId: 'ada' });
const outcomes = async (id) =>
  (await client().session(id).read()).messages
    .filter(({ role }) => role === 'event')
    .map(({ text }) => text);

async function startExport() {
  const session = await client().createSession();
  const { receipts } = await session.send('Start an export of the giving history');
  expect(receipts).toMatchObject([{ text: 'Your export has started.' }]);
  return { id: session.id, job: [...jobs.values()].at(-1) };
}

test('a webhook is announced, and gets the raw body and only its own secrets', async () => {
  const url = `${stack.url}/webhooks/bank`;
  const body = '{ "not":  json';
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${url}?a=1`, { method: 'POST', headers, body });
  expect(await response.json()).toEqual({ body, url: `${url}?a=1`, secrets: ['BANK_KEY'] });
  expect(stack.output()).toContain(url);
});

test.each([
  ['/webhooks/bank', 200],
  ['/webhooks/agent', 404],
  ['/agent/health', 403],
  ['/google/keys', 403],
])("with a tunnel's Host, %s answers %i", async (path, status) => {
  const [response] = await once(
    get(stack.url + path, { headers: { host: 'tunnel.localhost' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(status);
});

test.each([
  [{ 'x-forwarded-for': '192.0.2.7' }, 403],
  [{ 'x-forwarded-for': '127.0.0.1, 192.0.2.7' }, 403],
  [{ 'x-forwarded-host': 'tunnel.localhost' }, 403],
  [{ forwarded: 'for="[2001:db8::7]:4711";proto=https' }, 403],
  [{ 'x-forwarded-for': '::ffff:127.0.0.1', 'x-forwarded-host': 'localhost:3000' }, 200],
  [{ forwarded: 'for="[::1]";host=localhost:3000' }, 200],
])(
  'with a rewritten Host and %j, the agent answers %i and a webhook 200',
  async (headers, status) => {
    const statusOf = async (path) => (await fetch(stack.url + path, { headers })).status;
    expect([await statusOf('/agent/health'), await statusOf('/webhooks/bank')]).toEqual([
      status,
      200,
    ]);
  },
);

test('the queue takes no task for anything but the agent', async () => {
  const queue = 'projects/demo-surehand/locations/local/queues/surehand';
  const oidcToken = { serviceAccountEmail: 'a@example.com', audience: provider };
  const response = await fetch(`${stack.url}/google/v2/${queue}/tasks`, {
    method: 'POST',
    body: JSON.stringify({ task: { httpRequest: { url: provider, oidcToken } } }),
  });
  expect(await response.json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining('/agent/tasks'),
  });
});

test('a webhook wakes a pending call, whose outcome enters the transcript', async () => {
  const { id, job } = await startExport();
  const callBack = async (body) => (await fetch(job.callback, { method: 'POST', body })).status;
  expect([await callBack('no ticket'), await callBack(job.reference)]).toEqual([404, 204]);
  expect(await outcomes(id)).toEqual([]);

  job.done = true;
  expect(await callBack(job.reference)).toBe(204);
  await expect.poll(() => outcomes(id), patience).toEqual(['Your export is ready.']);
  expect(stack.output()).not.toContain('Warning');
  expect(readFileSync(join(stack.data, 'functions.log'), 'utf8')).not.toContain('"ERROR"');
});

test('a call outlasts the stack, and a side effect needs no setting for that', async () => {
  const calls = [await startExport(), await startExport()];
  await stack.stop();
  for (const { job } of calls) job.done = true;
  writeFiles(project, { 'functions/agent.ts': agentFile(['startExport'], importTool) });
  stack = await startStack({ store: 'embedded', project, data: stack.data });

  for (const { id } of calls)
    await expect.poll(() => outcomes(id), patience).toEqual(['Your export is ready.']);
  expect(stack.output()).not.toContain('Warning');
});

test('the stack warns once if an agent with only lookups leaves work for later', async () => {
  await stack.stop();
  writeFiles(project, { 'functions/agent.ts': agentFile([]) });
  stack = await startStack({ store: 'embedded', project, data: stack.data });
  const session = await client().createSession();
  for (const text of ['Hello', 'Hello again']) await session.queue(text);

  await expect
    .poll(() => stack.output().match(/cloud: \{ queue: true \}/g), patience)
    .toHaveLength(1);
});
