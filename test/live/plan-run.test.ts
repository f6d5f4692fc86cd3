// Planning sends nothing, so these tests may name the services as they are.
import { expect, test } from 'vitest';
import { planRun } from './plan-run.js';
import { cloudStorage } from './services/cloud-storage.js';
import { cloudTasks } from './services/cloud-tasks.js';
import { firestore } from './services/firestore.js';
import { gemini } from './services/gemini.js';
import { stripe } from './services/stripe.js';

const services = [gemini, firestore, cloudTasks, cloudStorage, stripe];
const COMPLETE = {
  GEMINI_API_KEY: 'key',
  GOOGLE_CLOUD_PROJECT: 'demo-shop',
  GOOGLE_CLOUD_REGION: 'here',
  SUREHAND_TASKS_ACCOUNT: 'tasks@demo-shop.iam.gserviceaccount.com',
  SUREHAND_BUCKET: 'files',
  STRIPE_SECRET_KEY: 'sk_test_a',
};

const plan = (args, changes = {}) => planRun(services, args, { ...COMPLETE, ...changes }, 'run-1');
const namesIn = ({ plans }) => [...plans.keys()].map(({ name }) => name);

test('only what is named is planned, whatever credentials there are', () => {
  expect(namesIn(plan([], { STRIPE_SECRET_KEY: 'sk_live_a' }))).toEqual([]);
  expect(namesIn(plan(['Stripe,', 'gemini', 'stripe']))).toEqual(['gemini', 'stripe']);
});

test.each(['strpie', 'all', '--stripe'])('%s is refused, with the names that there are', (word) => {
  expect(() => plan(['gemini', word])).toThrow(
    `${word} is no service or option.\nUsage: npm run test:live -- [--dry-run] [gemini] [firestore] [tasks] [storage] [stripe]`,
  );
});

test.each([
  ['gemini', 'to gemini-3.8-flash, by API key'],
  ['firestore', 'run-1-* of the database (default) in demo-shop'],
  ['tasks', 'projects/demo-shop/locations/here/queues/run-1'],
  ['storage', 'gs://files/run-1-*'],
  ['stripe', 'marked run-1'],
])('the plan for %s says where it acts', (name, words) => {
  expect([...plan([name]).plans.values()]).toEqual([expect.stringContaining(words)]);
});

test.each([
  ['sk_live_a', 'is a live key'],
  ['rk_live_a', 'is a live key'],
  ['"sk_live_a"', 'is a live key'],
  ['sk_live_sk_test_a', 'is a live key'],
  ['pk_test_a', 'is no test key'],
  ['sk_a', 'is no test key'],
])('the Stripe key %s is refused, and not quoted', (STRIPE_SECRET_KEY, reason) => {
  expect(() => plan(['stripe'], { STRIPE_SECRET_KEY })).toThrow(reason);
  expect(() => plan(['stripe'], { STRIPE_SECRET_KEY })).not.toThrow(STRIPE_SECRET_KEY);
});

test('a restricted test key is taken, and Vertex needs no key', () => {
  const changes = {
    STRIPE_SECRET_KEY: 'rk_test_a',
    GEMINI_API_KEY: undefined,
    GOOGLE_GENAI_USE_ENTERPRISE: 'true',
  };
  expect(plan(['gemini', 'stripe'], changes).plans.get(gemini)).toContain('on Vertex in demo-shop');
});

test('every missing setting is told at once', () => {
  const names = services.map(({ name }) => name);
  expect(() => planRun(services, names, {}, 'run-1')).toThrow(
    [
      'Gemini: Set GEMINI_API_KEY in the environment.',
      'Firestore: Set GOOGLE_CLOUD_PROJECT in the environment.',
      'Cloud Tasks: Set GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_REGION and SUREHAND_TASKS_ACCOUNT in the environment.',
      'Cloud Storage: Set GOOGLE_CLOUD_PROJECT and SUREHAND_BUCKET in the environment.',
      'Stripe: Set STRIPE_SECRET_KEY in the environment.',
    ].join('\n'),
  );
});

test.each([
  ['gemini', 'GOOGLE_GEMINI_BASE_URL'],
  ['gemini', 'GOOGLE_VERTEX_BASE_URL'],
  ['firestore', 'FIRESTORE_EMULATOR_HOST'],
  ['tasks', 'SUREHAND_TASKS_URL'],
  ['storage', 'STORAGE_EMULATOR_HOST'],
  ['storage', 'SUREHAND_FILES_FOLDER'],
  ['stripe', 'STRIPE_BASE_URL'],
])('%s is refused while %s leads elsewhere', (name, variable) => {
  expect(() => plan([name], { [variable]: '127.0.0.1:1' })).toThrow(`${variable} is set`);
});
