import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { checkHealth } from '../../infra/deploy/health/check-health.js';
import { defineCollection } from '../../shared/store/index.js';
import { provideLocalStore } from '../../shared/store/local-store.js';
import { serveTool } from '../../shared/tool/server/serve-tool.js';
import { remoteTool } from '../../shared/toolbox/remote-tool.js';
import { serve, spyTool, startAgent } from '../support/agent.js';
import { startQueued, TASKS_ACCOUNT } from '../support/queue.js';

beforeEach(() => void vi.stubEnv('SUREHAND_HEALTH_KEY', 'the-key'));
afterEach(() => void vi.unstubAllEnvs());

async function ask({ url }, key = 'the-key') {
  const response = await fetch(`${url}/ready`, { headers: { 'x-surehand-health-key': key } });
  return { ...(await response.json()), status: response.status };
}
const refusal = (code, message) => ({
  status: code,
  raw: JSON.stringify({ error: { code, message } }),
});
const building = new Error(refusal(400, 'That index is currently building.').raw);
const unbuiltStore = { getMany: async () => [undefined], query: () => Promise.reject(building) };

test('only the key makes the agent ask Gemini, and it asks once', async () => {
  const agent = await startAgent();
  for (const key of ['', 'wrong']) expect((await ask(agent, key)).status).toBe(200);
  expect(agent.model.requests).toEqual([]);
  expect([(await ask(agent)).status, (await ask(agent)).status]).toEqual([200, 200]);
  expect(agent.model.requests).toHaveLength(1);
});

test("a wrong model fails a deploy's check at once, in Gemini's words", async () => {
  const { url } = await startAgent({ script: [refusal(404, 'models/gemini-0 is not found.')] });
  await expect(
    checkHealth({ url, isPublic: true, healthKey: 'the-key' }, () => {}),
  ).rejects.toThrow(/not healthy.*models\/gemini-0 is not found/);
});

test('a missing role is told, and waited for', async () => {
  const denied = "Permission 'aiplatform.endpoints.predict' denied.";
  const { url } = await startAgent({ script: [refusal(403, denied)] });
  const reports = [];
  await checkHealth({ url, isPublic: true, healthKey: 'the-key' }, (line) => reports.push(line));
  expect(reports[1]).toContain(`Gemini: ${denied} Trying again`);
});

test("an index of the agent's that is still building is told only to the key's holder", async () => {
  const agent = await startAgent({ store: unbuiltStore });
  expect(await ask(agent)).toMatchObject({
    status: 503,
    detail: expect.stringContaining('Firestore: That index is currently building.'),
  });
  expect(JSON.stringify(await ask(agent, 'wrong'))).not.toContain('index');
});

test("a tool's own store is tried", async () => {
  defineCollection({
    name: 'parcels',
    formatVersion: 1,
    indexes: [{ equals: ['owner'], orderBy: 'sentAt' }],
  });
  provideLocalStore(() => unbuiltStore);
  vi.stubEnv('SUREHAND_DATABASE', '(default)');
  const stock = spyTool('stock');
  vi.stubEnv('SUREHAND_URL_STOCK', await serve(serveTool(stock)));
  const tools = [remoteTool(stock.manifest)];

  const { status, detail } = await ask(await startAgent({ tools }));
  expect(status).toBe(503);
  expect(detail).toContain('stock: Its store failed: That index is currently building.');
});

test("a deploy's check ends only when its task has come through the queue", async () => {
  const { agent, tasks, dispatch } = await startQueued();
  expect([(await ask(agent, 'wrong')).status, tasks]).toEqual([200, []]);
  const checked = checkHealth({ url: agent.url, isPublic: true, healthKey: 'the-key' }, () => {});
  await expect.poll(() => tasks.length, { timeout: 15_000 }).toBe(1);
  const [task] = tasks.splice(0);
  expect(task.oidcToken.serviceAccountEmail).toBe(TASKS_ACCOUNT);
  await dispatch(task);
  await checked;
  await dispatch(task);
  expect(tasks).toEqual([]);
});

test('a task that does not arrive is told, with what to look at', async () => {
  const { agent, tasks } = await startQueued();
  const deadline = new AbortController();
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(deadline.signal);
  onTestFinished(() => timeout.mockRestore());
  const asked = ask(agent);
  await expect.poll(() => tasks.length, { timeout: 15_000 }).toBe(1);
  deadline.abort();
  const { status, detail } = await asked;
  expect(status).toBe(503);
  expect(detail).toContain(`it has not arrived at ${agent.url}/tasks`);
  expect(detail).toMatch(/queues\/agent is not paused, that tasks@.* roles\/run.invoker.*ingress/);
});

test("a task that cannot be added is told in Cloud Tasks' words", async () => {
  const { agent } = await startQueued();
  const denied = 'The principal lacks cloudtasks.tasks.create.';
  vi.stubEnv(
    'SUREHAND_TASKS_URL',
    await serve((_, response) => response.writeHead(403).end(denied)),
  );
  expect((await ask(agent)).detail).toContain(`queue: Cloud Tasks answered 403: ${denied}`);
});
