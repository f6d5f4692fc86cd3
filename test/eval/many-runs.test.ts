import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compareReports, readEarlierReport } from '../../infra/eval/compare-reports.js';
import { findCost, pricesOption } from '../../infra/eval/prices.js';
import { findShortfall } from '../../infra/eval/report.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { agentFile, createProject, toolImports } from '../build/fixture-project.js';
import { cliArguments, spawnCommand } from '../support/stack.js';
import { answerAsStandIn, followScript, isPerson, refuse } from './script-people.js';

const STAMP = {
  'functions/agent.ts': agentFile(['stamp']),
  'functions/stamp.ts': `${toolImports}import { commit, openStore } from 'surehand/store';
    let inMemory = 0;
    export default defineTool({ name: 'stamp', description: 'Stamps.', parameters: z.object({}),
      async run() {
        await commit([{ operation: 'create', collection: 'stamps', id: crypto.randomUUID(), data: {} }]);
        const stored = await openStore().query('stamps', { limit: 10 });
        return success({}, { receipt: 'Stored ' + stored.length + ', in memory ' + ++inMemory });
      } });`,
};
const saying = (text) => `turns: [{ say: ${text} }]\nexpect: { calls: [stamp] }`;

async function evaluate(scenarios, args, respond) {
  const project = createProject({ ...STAMP, ...scenarios });
  const model = await startGeminiServer((request) => respond(request, cli.child));
  onTestFinished(() => model.close());
  const env = {
    GEMINI_API_KEY: 'scripted',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_MODEL: 'own',
  };
  const command = [...cliArguments, 'eval', '--json', 'out/report.json', ...args];
  const cli = spawnCommand(process.execPath, command, { project, env });
  const code = await cli.closed;
  const report = JSON.parse(readFileSync(join(project, 'out/report.json'), 'utf8'));
  return { code, report, output: cli.output() };
}

test('runs go on together, each with its own data, and the person is billed apart', async () => {
  const persona = `persona: { goal: Get a stamp. }
expect: { receipts: [{ text: 'Stored 1, in memory 1' }], documents: { stamps: [{}] } }`;
  // No request is answered until all three runs have made theirs.
  const held = [];
  const earlier = {
    model: 'old',
    scenarios: [{ name: 'one', tokens: 9, runs: [{ failures: ['No.'] }] }],
  };
  const { code, report, output } = await evaluate(
    { 'evals/one.yaml': persona, 'old.json': JSON.stringify(earlier) },
    '--repeat 3 --concurrency 3 --person-model actor --prices own=2/2 --compare old.json'.split(
      ' ',
    ),
    async ({ body, model }) => {
      await new Promise((go) => held.push(go) === 3 && held.splice(0).forEach((one) => one()));
      if (isPerson(body) !== (model === 'actor')) return refuse(404, 'Wrong model.');
      return isPerson(body) ? followScript(body, ['stamp']) : answerAsStandIn(body);
    },
  );

  expect(code, output).toBe(0);
  const [one] = report.scenarios;
  expect(one).toMatchObject({ verdict: 'passed', passed: 3, steps: 2, personCost: null });
  const used = one.runs[0].turns[0].usage;
  expect(one.runs[0].tokens).toBe(used.inputTokens + used.outputTokens);
  expect(one.cost).toBeCloseTo((one.tokens * 2) / 1e6, 9);
  expect(one.personTokens).toBeGreaterThan(0);
  expect(output).toMatch(/one +better +0\/1 → 3\/3/);
});

test('a run finds nothing in memory of the one before it', async () => {
  const scenario = `turns: [{ say: stamp }]\nexpect: { receipts: [{ text: in memory 1 }] }`;
  const { code, output } = await evaluate(
    { 'evals/a.yaml': scenario },
    ['--repeat', '2'],
    ({ body }) => answerAsStandIn(body),
  );
  expect(code, output).toBe(0);
});

test('an outage keeps what has finished, is no failure, and ends the eval', async () => {
  const { code, report, output } = await evaluate(
    {
      'evals/a.yaml': saying('stamp'),
      'evals/b.yaml': saying('hello'),
      ...Object.fromEntries([...'cdef'].map((name) => [`evals/${name}.yaml`, saying('outage')])),
    },
    ['--repeat', '2', '--threshold', '0'],
    ({ body }) =>
      JSON.stringify(body.contents).includes('outage')
        ? { status: 429, raw: '{"error":{"quotaId": "RequestsPerDay"}}' }
        : answerAsStandIn(body),
  );

  expect(
    report.scenarios.map(({ verdict, passed, failed, faults }) => [
      verdict,
      passed,
      failed,
      faults,
    ]),
  ).toEqual([
    ['passed', 2, 0, 0],
    ['failed', 0, 2, 0],
    ['undecided', 0, 0, 2],
    ['undecided', 0, 0, 2],
    ['undecided', 0, 0, 1],
    ['undecided', 0, 0, 0],
  ]);
  expect([code, report.passAll]).toEqual([1, 0.5]);
  expect(output).toContain('5 runs in a row met a fault. The daily quota for own is used up.');
});

test('Ctrl-C keeps what has finished, without waiting for the model', async () => {
  const { code, report } = await evaluate(
    { 'evals/a.yaml': saying('stamp'), 'evals/b.yaml': saying('linger') },
    [],
    ({ body }, child) =>
      JSON.stringify(body.contents).includes('linger')
        ? new Promise(() => child.kill('SIGINT'))
        : answerAsStandIn(body),
  );
  expect(code).toBe(1);
  expect(report).toMatchObject({
    stopped: 'It was interrupted.',
    scenarios: [{ verdict: 'passed' }, { verdict: 'undecided', runs: [] }],
  });
});

test('neither a fault nor a skipped persona earns a pass', () => {
  const judge = (verdicts, passAll, threshold) =>
    findShortfall({ passAll, scenarios: verdicts.map((verdict) => ({ verdict })) }, threshold);
  expect(judge(['passed', 'undecided'], 1, 1)).toContain('undecided');
  expect(judge(['passed', 'undecided'], 1, 0.5)).toBeUndefined();
  expect(judge(['passed', 'skipped'], 1, 1)).toBeUndefined();
  expect(judge(['skipped'], null, 0)).toBe('No scenario was scored.');
});

test('cached input and thinking have their prices, and none is guessed', () => {
  const prices = pricesOption.parse('a=$2/10/0.5, b=1/4');
  const usage = { inputTokens: 3e6, cachedTokens: 2e6, outputTokens: 1e6, thinkingTokens: 1e6 };
  const costs = ['a', 'b', 'c'].map((model) => findCost([{ model, usage }], prices));
  expect(costs).toEqual([23, 11, null]);
  expect(pricesOption.safeParse('a=1,5/7,5').success).toBe(false);
});

test('a comparison leaves faults out, and names what only one report has', () => {
  const runs = {
    p: { failures: [] },
    x: { failures: ['No.'] },
    f: { fault: 'Down.', failures: [] },
  };
  const reportOf = (scores) => ({
    model: 'own',
    scenarios: Object.entries(scores).map(([name, letters]) => ({
      ...{ name, tokens: 1, cost: null },
      runs: [...letters].map((letter) => runs[letter]),
    })),
  });
  const text = compareReports(
    reportOf({ a: 'pp', b: 'px', c: 'p' }),
    reportOf({ a: 'px', b: 'pxff', c: 'f', d: 'p' }),
  );
  expect(text).toMatch(/1 worse, 0 better, 1 same[^]*a +worse +2\/2 → 1\/2/);
  expect(text).toContain('Scored only now: d.\nScored only before: c.');
  expect(() => readEarlierReport('package.json')).toThrow('is not a report');
});
