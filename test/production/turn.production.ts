import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { request } from 'node:https';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { agentFile, createProject, toolImports } from '../build/fixture-project.js';
import { png } from '../support/files.js';
import { createIdToken, hostOf, PROJECT, startGoogle, startMetadataServer } from './google-mock.js';

const FRAMEWORK = 'node_modules/@google-cloud/functions-framework';

const services = {
  agent: { port: 8001, database: 'conversations', invoker: 'backend' },
  order: { port: 8002, database: 'shop', invoker: 'agent' },
};

const variables = {
  agent: {
    GOOGLE_GENAI_USE_ENTERPRISE: 'true',
    GOOGLE_CLOUD_LOCATION: 'global',
    SUREHAND_CONVERSATIONS_DATABASE: 'conversations',
    SUREHAND_BUCKET: 'files',
    SUREHAND_URL_ORDER: `https://${hostOf('order')}`,
    SUREHAND_KEY_SECRET: 'k'.repeat(32),
    SUREHAND_VAULT_SECRET: 'v'.repeat(32),
  },
  order: { SUREHAND_DATABASE: 'shop' },
};

const orderTool = `${toolImports}import { commit, defineCollection } from 'surehand/store';
  const orders = defineCollection({ name: 'orders', formatVersion: 1 });
  export default defineTool({
    name: 'order',
    description: 'Orders an item.',
    parameters: z.object({ item: z.string() }),
    cloud: { firestore: 'write' },
    confirm: ({ item }) => 'Order ' + item + '?',
    run: async ({ item }, { idempotencyKey }) => {
      await commit([orders.create(idempotencyKey, { item })]);
      return success((await orders.get(idempotencyKey)).data);
    },
  });`;

/** Starts a built function as Cloud Run does. It inherits none of this machine's settings. */
async function startFunction(root, name, certificateFile, problems) {
  const cwd = join(root, 'dist/functions', name);
  mkdirSync(dirname(join(cwd, FRAMEWORK)), { recursive: true });
  symlinkSync(resolve(FRAMEWORK), join(cwd, FRAMEWORK));
  const env = {
    K_SERVICE: name,
    PORT: services[name].port,
    NODE_ENV: 'production',
    FUNCTION_TARGET: 'handler',
    GOOGLE_CLOUD_PROJECT: PROJECT,
    GCE_METADATA_HOST: await startMetadataServer(name),
    NODE_EXTRA_CA_CERTS: certificateFile,
    HOME: root,
    ...variables[name],
  };
  const main = join(FRAMEWORK, 'build/src/main.js');
  const child = spawn(process.execPath, [main], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  createInterface(child.stdout).on('line', (line) => {
    if (/"severity":"(WARNING|ERROR)"/.test(line)) problems.push(line);
  });
  // In production the framework says nothing when it listens.
  const askHealth = async () => (await fetch(`http://127.0.0.1:${env.PORT}/health`)).status;
  await expect.poll(askHealth, { timeout: 60_000 }).toBe(200);
}

test('the built functions take a turn with a photo and an approved side effect', async () => {
  const root = createProject({
    'functions/agent.ts': agentFile(['order']).replace('tools:', 'files: true, tools:'),
    'functions/order.ts': orderTool,
  });
  await buildProject(root, {});

  const modelPaths = [];
  const shown = [];
  const gemini = await startGeminiServer(({ path, body }) => {
    modelPaths.push(path);
    shown.push(
      ...body.contents.flatMap(({ parts }) => parts.flatMap((one) => one.inlineData ?? [])),
    );
    const outcome = body.contents.flatMap(({ parts }) => parts).find((one) => one.functionResponse);
    const functionCall = { name: 'order', args: { item: 'crème' } };
    return { parts: [outcome ? { text: 'It is ordered.' } : { functionCall }] };
  });
  onTestFinished(() => gemini.close());
  const google = await startGoogle({ folder: root, services, geminiUrl: gemini.url });
  const problems = [];
  await Promise.all(
    ['order', 'agent'].map((name) => startFunction(root, name, google.certificateFile, problems)),
  );

  async function call(method, path, body) {
    const origin = `https://${hostOf('agent')}`;
    const headers = {
      authorization: `Bearer ${createIdToken('backend', origin)}`,
      'content-type': Buffer.isBuffer(body) ? 'image/png' : 'application/json',
      'x-user-id': 'demo',
    };
    const sent = request(origin + path, { method, headers, ca: google.certificate });
    const [response] = await once(
      sent.end(Buffer.isBuffer(body) ? body : JSON.stringify(body)),
      'response',
    );
    const answer = await text(response);
    expect(response.statusCode, [answer, ...problems].join('\n')).toBeLessThan(300);
    return answer && JSON.parse(answer);
  }
  const stored = (database, collection) =>
    [...google.documents.values()].filter(({ name }) =>
      name.includes(`/databases/${database}/documents/${collection}/`),
    );

  const { sessionId } = await call('POST', '/sessions', {});
  const session = `/sessions/${sessionId}`;
  const photo = png(7, 7_000_000);
  google.storage.faults.push(503);
  const { fileId } = await call('POST', `${session}/files?name=cup.png`, photo);
  expect([google.storage.faults, google.storage.objects.size]).toEqual([[], 1]);
  google.faults.readsToReset = 1;
  const { confirmation } = await call('POST', `${session}/messages`, {
    text: 'Order crème.',
    files: [fileId],
  });
  expect(confirmation, problems.join('\n')).toMatchObject({ summary: 'Order crème?' });
  expect(shown.map(({ data }) => data === photo.toString('base64'))).toEqual([true]);
  expect(google.faults.readsToReset).toBe(0);
  expect(stored('shop', 'orders')).toEqual([]);

  const turn = await call('POST', `${session}/confirmations/${confirmation.id}`, { approve: true });
  expect(turn).toMatchObject({ reply: 'It is ordered.', receipts: [{ status: 'done' }] });
  expect(stored('shop', 'orders')).toMatchObject([{ fields: { item: { stringValue: 'crème' } } }]);
  expect(stored('conversations', 'surehandSessions')).toHaveLength(1);
  expect(await call('GET', '/sessions')).toMatchObject({ sessions: [{ sessionId }] });
  await call('DELETE', session);
  expect(google.storage.objects.size).toBe(0);

  const vertexPath = `/v1beta1/projects/${PROJECT}/locations/global/publishers/google/models/`;
  expect(modelPaths).toEqual(Array(2).fill(expect.stringContaining(vertexPath)));
  expect({ refused: google.refused, problems }).toEqual({ refused: [], problems: [] });
});
