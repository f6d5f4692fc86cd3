import { expect, onTestFinished, test, vi } from 'vitest';
import { SECRET_KEY, startStripeServer } from '../functions/stripe-server.js';
import { serve } from '../support/agent.js';
import { createCloudStorage } from '../support/cloud-storage.js';
import { createCloudTasks } from '../support/cloud-tasks.js';
import { runLiveCheck } from './run-live-check.js';
import { cloudStorage } from './services/cloud-storage.js';
import { cloudTasks } from './services/cloud-tasks.js';
import { firestore } from './services/firestore.js';
import { gemini } from './services/gemini.js';
import { stripe } from './services/stripe.js';

/** A server on loopback can then play the real service. Without its address, nothing is opened. */
const onLoopback = (service) => ({
  ...service,
  redirects: [],
  open(run) {
    expect(process.env[service.redirects[0]]).toMatch(/^http:\/\/127\.0\.0\.1:/);
    return service.open(run);
  },
});

/** `onLine` gets each line as it is printed, and a Ctrl-C. */
async function run(services, args, environment, onLine?) {
  const [lines, stopping] = [[], new AbortController()];
  const exitCode = await runLiveCheck({
    services: services.map(onLoopback),
    args,
    environment: {
      METADATA_SERVER_DETECTION: 'none',
      GOOGLE_CLOUD_PROJECT: 'demo',
      ...environment,
    },
    signal: stopping.signal,
    print: (line) => (lines.push(line), onLine?.(line, () => stopping.abort())),
  });
  return { exitCode, output: lines.join('\n'), report: lines.at(-1) };
}

async function startStripe() {
  const server = await startStripeServer();
  onTestFinished(server.close);
  const statuses = () =>
    new Set([...server.objects.values()].map((one) => (one.deleted ? 'deleted' : one.status)));
  return {
    server,
    statuses,
    environment: { STRIPE_SECRET_KEY: SECRET_KEY, STRIPE_BASE_URL: server.url },
  };
}

async function startStorage() {
  const cloud = createCloudStorage('files');
  const url = await serve(cloud.handle);
  return { ...cloud, environment: { STORAGE_EMULATOR_HOST: url, SUREHAND_BUCKET: 'files' } };
}

async function startTasks(meddle = (handle) => handle) {
  const cloud = createCloudTasks();
  const url = await serve(meddle(cloud.handle));
  const environment = {
    SUREHAND_TASKS_URL: url,
    GOOGLE_CLOUD_REGION: 'here',
    SUREHAND_TASKS_ACCOUNT: 'tasks@demo',
  };
  return { ...cloud, environment };
}

test("with no name, the fakes are met and the environment's keys and addresses are not used", async () => {
  const trap = vi.fn((_request, response) => response.writeHead(400).end());
  const url = await serve(trap);
  const services = [gemini, cloudTasks, cloudStorage, stripe];
  const environment = {
    ...Object.fromEntries(
      services.flatMap(({ redirects }) => redirects).map((name) => [name, url]),
    ),
    GOOGLE_API_KEY: 'mine',
    GEMINI_MODEL: 'mine',
    STRIPE_SECRET_KEY: 'sk_live_mine',
    SUREHAND_TEST_STORE: 'embedded',
  };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const { exitCode, report } = await run([firestore, ...services], [], environment);
  expect(report).toContain('Firestore: skipped (SUREHAND_TEST_STORE=embedded).');
  expect(report.match(/met a fake\. \d+ held, 0 failed, 0 skipped/g)).toHaveLength(4);
  expect([exitCode, trap.mock.calls.length]).toEqual([0, 0]);
  expect(process.env.GEMINI_MODEL).toBe('mine');
});

test('a named service is planned, then met, then cleaned up, and the others are skipped', async () => {
  const { server, statuses, environment } = await startStripe();
  let atPlan;
  const padded = { ...environment, STRIPE_SECRET_KEY: ` ${SECRET_KEY}\r\n` };
  const { exitCode, report } = await run([gemini, stripe], ['stripe'], padded, (line) => {
    if (line.includes('it will create')) atPlan = server.objects.size;
  });
  expect([exitCode, atPlan]).toEqual([0, 0]);
  expect(report).toContain('Gemini: skipped (it was not named).');
  expect(report).toMatch(/Stripe: met the real service\. \d+ held, 0 failed/);
  expect(statuses()).toEqual(new Set(['succeeded', 'canceled', 'expired', 'deleted']));
});

test.each([
  [['--dry-run'], SECRET_KEY, 0, 'It will create the paused queue'],
  [[], 'rk_live_a', 2, 'is a live key'],
  [[], ' ', 2, 'Set STRIPE_SECRET_KEY'],
])('with %j and the key "%s", no service gets a request', async (flags, key, code, words) => {
  const trap = vi.fn((_request, response) => response.writeHead(400).end());
  const { environment } = await startTasks(() => trap);
  const all = {
    ...environment,
    STRIPE_BASE_URL: environment.SUREHAND_TASKS_URL,
    STRIPE_SECRET_KEY: key,
  };
  const { exitCode, output } = await run([cloudTasks, stripe], ['tasks', 'stripe', ...flags], all);
  expect(output).toContain(words);
  expect([exitCode, trap.mock.calls.length]).toEqual([code, 0]);
});

test('a service that differs has the wrong assumption named, with what it answered', async () => {
  const { server, environment } = await startStripe();
  server.refundStatus = 'pending';
  const { exitCode, output, report } = await run([stripe], ['stripe'], environment);
  expect(exitCode).toBe(1);
  expect(report.match(/(?<=FAILED: ).*/g)).toEqual([
    'One key gives one refund, which can be found by that key at once.',
    'Refunds can add up to the payment, and to no more.',
  ]);
  expect(output).toMatch(/Expected: { status: 'succeeded' }\n +Received: { status: 'accepted' }/);
});

test('the queue is paused before its first task, and deleted after a failure', async () => {
  const states = new Set();
  const { queues, environment } = await startTasks((handle) => (request, response) => {
    if (request.url.endsWith('/tasks')) queues.forEach(({ state }) => states.add(state));
    return request.url.includes('-missing')
      ? response.writeHead(409).end()
      : handle(request, response);
  });
  const { report } = await run([cloudTasks], ['tasks'], environment);
  expect(report.match(/(?<=FAILED: ).*/g)).toEqual([
    expect.stringContaining('A queue that does not exist'),
  ]);
  expect([states, queues.size]).toEqual([new Set(['PAUSED']), 0]);
});

test('Ctrl-C skips what is left, and cleans up', async () => {
  const { objects, environment } = await startStorage();
  const all = { ...environment, ...(await startStripe()).environment };
  let atStop;
  const { exitCode, report } = await run(
    [cloudStorage, stripe],
    ['storage', 'stripe'],
    all,
    (line, stop) => {
      if (line.startsWith('  held')) atStop = (stop(), objects.size);
    },
  );
  expect([exitCode, atStop, objects.size]).toEqual([130, 1, 0]);
  expect(report).toContain('Cloud Storage: met the real service. 1 held, 0 failed, 5 skipped.');
  expect(report).toContain('Stripe: skipped (the run was stopped).');
});

test('what cannot be removed is named and fails the run, and the rest is removed', async () => {
  const { objects, faults, environment } = await startStorage();
  const { exitCode, report } = await run([cloudStorage], ['storage'], environment, (line) => {
    if (line.includes('A write to a bucket')) faults.push(...Array(4).fill(403));
  });
  expect([exitCode, objects.size]).toEqual([1, 1]);
  expect(report).toContain(`NOT CLEANED UP: gs://files/${[...objects.keys()]} (Refused with 403.)`);
});

test('a key that is refused fails no assumption, and is not printed', async () => {
  const error = { code: 400, message: 'API key not valid: my-secret' };
  const url = await serve((_request, response) =>
    response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error })),
  );
  const environment = { GEMINI_API_KEY: 'my-secret', GOOGLE_GEMINI_BASE_URL: url };
  const { exitCode, output, report } = await run([gemini], ['gemini'], environment);
  expect(exitCode).toBe(1);
  expect(report).toMatch(/Gemini: NOT CHECKED\. .*API key not valid: \[key\]/);
  expect(output).not.toMatch(/my-secret|FAILED/);
});

test("a key that a failed assumption's error quotes is not printed", async () => {
  const { environment } = await startStripe();
  const assumptions = { 'It answers.': () => Promise.reject(new Error(`No ${SECRET_KEY}.`)) };
  const { output } = await run([{ ...stripe, assumptions }], ['stripe'], environment);
  expect(output).toMatch(/FAILED {2}It answers\.\n +No \[key\]\./);
});
