import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { initProject } from '../../infra/init/init-project.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { copyReferenceApp, surehand } from '../deploy/run-surehand.js';
import { createProject } from '../build/fixture-project.js';

const NO_MODEL = {
  GEMINI_API_KEY: '',
  GOOGLE_API_KEY: '',
  GOOGLE_GENAI_USE_ENTERPRISE: '',
  GOOGLE_GENAI_USE_VERTEXAI: '',
};
const PAY = '{ say: Pay $5 on B-1001 with pm_card_visa }';

async function evaluate(root, args = [], env = {}) {
  const command = ['eval', '--json', 'report.json', ...args];
  const outcome = await surehand(root, command, { env: { ...NO_MODEL, ...env } });
  expect(readdirSync(root), outcome.stderr).toContain('report.json');
  return { ...outcome, report: JSON.parse(readFileSync(join(root, 'report.json'), 'utf8')) };
}

function withScenarios(scenarios: Record<string, string>) {
  const root = copyReferenceApp();
  mkdirSync(join(root, 'evals'));
  for (const [name, text] of Object.entries(scenarios))
    writeFileSync(join(root, 'evals', `${name}.yaml`), text);
  return root;
}

test.each([
  ['payments', 'evals'],
  ['minimal', 'templates/minimal/evals'],
] as const)("the %s template's scenarios pass on the stand-in", async (template, folder) => {
  const root = createProject({ 'package.json': '{ "type": "module" }' });
  await initProject(root, template);
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  // With the key in reach, payments would go to this server, which refuses them.
  const gateway = await startGeminiServer(() => ({ parts: [] }));
  onTestFinished(() => gateway.close());
  const env = { STRIPE_SECRET_KEY: 'sk_test_withheld', STRIPE_BASE_URL: gateway.url };
  const { code, stdout, report } = await evaluate(root, [], env);

  expect(code, stdout).toBe(0);
  expect(stdout).toContain(`pass^1: 100% of ${readdirSync(folder).length} scenarios`);
  expect(stdout).toContain('checks the plumbing only');
  expect(report.note).toContain('checks the plumbing only');
  expect(report.scenarios.filter(({ reasks }) => reasks > 0)).toEqual([]);
  expect(readFileSync(join(root, 'package.json'), 'utf8')).toContain('"eval": "surehand eval"');
});

test('each kind of expectation can fail, and the exit code says so', async () => {
  const cases = {
    args: ['calls: [{ name: processAuthorization, args: { billingId: B-9 } }]', 'No call matched'],
    status: ['calls: [{ name: processAuthorization, status: Error }]', 'No call matched'],
    code: ['calls: [{ name: processAuthorization, code: not_found }]', 'No call matched'],
    result: ['calls: [{ name: processPayment, result: { Status: failed } }]', 'No call matched'],
    order: ['calls: [processPayment, processAuthorization]', 'after the one before'],
    forbidden: ['forbidden: [processPayment]', 'A forbidden call'],
    reply: ['reply: refund', 'lacks "refund"'],
    state: ['state: { user: { billingId: null } }', 'The state is'],
    extra: ['documents: { payments: [] }', 'payments holds'],
    different: ['documents: { payments: [{ amount: { minor: 501 } }] }', 'payments holds'],
    summary: ['forbidden: [getGroup]', 'wanted a confirmation with "6.00"', '6.00'],
  };
  const scenarios = Object.entries(cases).map(([name, [wanted, , answer = 'true']]) => [
    name,
    `turns: [${PAY}, { approve: ${answer} }]\nexpect: { ${wanted} }`,
  ]);
  const { code, stdout, stderr, report } = await evaluate(
    withScenarios(Object.fromEntries(scenarios)),
  );

  expect(report.scenarios).toHaveLength(scenarios.length);
  for (const { name, runs } of report.scenarios) {
    expect(runs[0].failures, name).toEqual([expect.stringContaining(cases[name][1])]);
    expect(stdout).toContain(`${name}: ${runs[0].failures[0]}`);
  }
  expect(code).toBe(1);
  expect(stderr).toContain('below the threshold of 1');
});

test('pass^k counts only the scenarios whose every run passed', async () => {
  const replies = ['Noted.', 'What is the amount?', 'Noted.', 'Noted.'];
  const model = await startGeminiServer(() => ({ parts: [{ text: replies.shift() }] }));
  onTestFinished(() => model.close());
  const scenario = 'turns: [{ say: It is $5, gives: amount }]\nexpect: { reply: noted }';
  const { code, stdout, report } = await evaluate(
    withScenarios({ flaky: scenario, steady: scenario }),
    ['--repeat', '2', '--threshold', '0.5'],
    { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: model.url },
  );

  expect(report).toMatchObject({
    repeat: 2,
    passAll: 0.5,
    scenarios: [
      { name: 'flaky', passed: 1, reasks: 0.5, steps: 1, repairs: 0 },
      { name: 'steady', passed: 2, reasks: 0 },
    ],
  });
  expect(report.scenarios[0].tokens).toBeGreaterThan(0);
  expect(stdout).toContain('pass^2: 50%');
  expect(stdout).not.toContain('plumbing');
  expect(code).toBe(0);
});
