import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadEvalEnvironment } from '../../infra/eval/eval-environment.js';
import { findFailures } from '../../infra/eval/judge.js';
import { initProject } from '../../infra/init/init-project.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { copyReferenceApp, surehand } from '../deploy/run-surehand.js';
import { agentFile, createProject, toolFile } from '../build/fixture-project.js';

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
  const names = readdirSync(folder).flatMap((file) => /(.*)\.yaml$/.exec(file)?.[1] ?? []);
  const personas = names.filter((name) => name.startsWith('persona-'));
  expect(stdout).toContain(`pass^1: 100% of ${names.length - personas.length} scenarios`);
  const skipped = report.scenarios.filter(({ verdict }) => verdict === 'skipped');
  expect(skipped.map(({ name }) => name)).toEqual(personas);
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
    pending: ['calls: [{ name: processPayment, status: Pending }]', 'No call matched'],
    receiptStatus: ['receipts: [{ status: not_done, text: Paid 5.00 }]', 'The receipts are'],
    receiptText: ['receipts: [{ status: done, text: Paid 6.00 }]', 'Paid 5.00 USD'],
    secondReceipt: ['receipts: [{ status: done }, { status: done }]', 'The receipts are'],
    noReceipt: ['receipts: []', 'The receipts are'],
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

test('a refusal is matched by its tool, its rule and its verdict', async () => {
  const closed = `check: () => failure('closed', 'It is closed.')`;
  const ruled = (name: string, rules: string) =>
    `import { failure } from 'surehand';\n${toolFile(name, '1', rules)}`;
  const cases = {
    refused: ['tide', '{ name: tide, rule: check }', 1],
    logged: ['wind', '{ name: wind, rule: check, verdict: would_refuse }', 1],
    none: ['rain', '', 1],
    allowed: ['rain', '{ name: rain, rule: check }', 0],
    otherTool: ['tide', '{ name: wind, rule: check }', 0],
    otherRule: ['tide', '{ name: tide, rule: budget }', 0],
    onlyLogged: ['wind', '{ name: wind, rule: check }', 0],
    notOnlyLogged: ['tide', '{ name: tide, rule: check, verdict: would_refuse }', 0],
    notNone: ['wind', '', 0],
  };
  const root = createProject({
    'functions/agent.ts': agentFile(['tide', 'wind', 'rain']),
    'functions/tide.ts': ruled('tide', closed),
    'functions/wind.ts': ruled('wind', `${closed}, logOnly: ['check']`),
    'functions/rain.ts': ruled('rain', 'check() {}'),
    ...Object.fromEntries(
      Object.entries(cases).map(([name, [tool, refusal]]) => [
        `evals/${name}.yaml`,
        `turns: [{ say: ${tool} }]\nexpect: { calls: [${tool}], refusals: [${refusal}] }`,
      ]),
    ),
  });
  const { report } = await evaluate(root);

  expect(report.scenarios).toHaveLength(Object.keys(cases).length);
  for (const { name, runs } of report.scenarios) {
    const failures = cases[name][2] ? [] : [expect.stringContaining('The refusals are')];
    expect(runs[0].failures, name).toEqual(failures);
  }
});

test('only the last receipt of a side effect counts', async () => {
  const receipts = [
    { id: '1.0', status: 'pending', text: 'The link waits.' },
    { id: '1.0', status: 'done', text: 'Paid by link.' },
  ];
  const judge = (pattern) => findFailures({}, { receipts: [pattern] }, { turns: [], receipts });

  expect(await judge({ status: 'done', text: 'PAID' })).toEqual([]);
  expect(await judge({ status: 'pending' })).toEqual([expect.stringContaining('Paid by link.')]);
});

test("one session's receipt does not replace another's", async () => {
  const paid = `${PAY}, { approve: true }`;
  const sessions = `turns: [${paid}, { newSession: true }, ${paid.replace('$5', '$6')}]
expect: { receipts: [{ text: 5.00 }, { text: 6.00 }] }`;
  const { report } = await evaluate(withScenarios({ sessions }));
  expect(report.scenarios[0].runs[0].failures).toEqual([]);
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

test("tools get .env.eval, and of .env and the shell only the model's settings", async () => {
  const model = await startGeminiServer(({ body: { contents } }) => ({
    parts: [
      contents.length === 1 ? { functionCall: { name: 'peek', args: {} } } : { text: 'Seen.' },
    ],
  }));
  onTestFinished(() => model.close());
  const cloud = `cloud: { secrets: ['SHOP_TOKEN', 'SHOP_KEY'], optionalSecrets: ['SHOP_EXTRA'],
    variables: { SHOP_URL: 'declared', SHOP_REGION: 'declared' } }`;
  const root = createProject({
    'functions/agent.ts': agentFile(['peek']),
    'functions/peek.ts': `const seen = Object.entries(process.env).filter(([name]) => name.startsWith('SHOP_'));
      ${toolFile('peek', '{ atLoad: Object.fromEntries(seen), url: process.env.SHOP_URL, region: process.env.SHOP_REGION }', cloud)}`,
    'evals/peek.yaml': 'turns: [{ say: Peek }]\nexpect: { reply: seen }',
    '.env': `SHOP_TOKEN=real\nSHOP_PASSWORD=real\nGEMINI_API_KEY=scripted\nGOOGLE_GEMINI_BASE_URL=${model.url}`,
    '.env.eval': 'SHOP_TOKEN=test\nSHOP_EXTRA=test\nSHOP_URL=test',
  });
  const shell = { SHOP_TOKEN: 'real', SHOP_KEY: 'real', SHOP_UNDECLARED: 'real' };
  const { code, stderr, report } = await evaluate(root, [], {
    ...shell,
    GEMINI_API_KEY: undefined,
  });

  expect(report.scenarios[0].runs[0].turns[0].calls[0].result.result).toEqual({
    atLoad: { SHOP_TOKEN: 'test', SHOP_EXTRA: 'test', SHOP_URL: 'test', SHOP_REGION: 'declared' },
    url: 'test',
    region: 'declared',
  });
  expect([code, stderr]).toEqual([0, expect.stringContaining('no test value for SHOP_KEY.')]);
});

test("Google Cloud's settings pass only for Vertex, and an empty key in the shell unsets the file's", () => {
  const root = createProject({
    '.env': 'GOOGLE_CLOUD_PROJECT=live',
    '.env.eval': 'GEMINI_API_KEY=key',
  });
  const vertex = { GOOGLE_GENAI_USE_ENTERPRISE: 'true' };
  expect(loadEvalEnvironment(root, { PATH: '/bin' })).toEqual({
    PATH: '/bin',
    GEMINI_API_KEY: 'key',
  });
  expect(loadEvalEnvironment(root, { ...vertex, GEMINI_API_KEY: '' })).toEqual({
    ...vertex,
    GOOGLE_CLOUD_PROJECT: 'live',
  });
});
