import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import agent from '../../functions/agent.js';
import seed from '../../functions/seed.js';
import { playScenario } from '../../infra/eval/play-scenario.js';
import { readScenarios } from '../../infra/eval/read-scenarios.js';
import { defineAgent } from '../../shared/agent/define-agent.js';
import { repairArgs } from '../../shared/coerce/repair-args.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { webhookUrlVariable } from '../../shared/webhook/webhook-url.js';
import { createProject } from '../build/fixture-project.js';
import { answerAsStandIn, chatOf, followScript, isPerson, press, refuse } from './script-people.js';

const app = { agent, seed, defineAgent, repairArgs };
const tools = agent.tools.map(({ manifest }) => manifest.name);
let model, asked, answerAsPerson, answerAsAgent;

beforeAll(async () => {
  model = await startGeminiServer(({ body }) => {
    if (!isPerson(body)) return answerAsAgent(body);
    asked.push(body);
    return answerAsPerson(body);
  });
  vi.stubEnv('GEMINI_API_KEY', 'scripted');
  vi.stubEnv('GOOGLE_GEMINI_BASE_URL', model.url);
  vi.stubEnv(webhookUrlVariable('sandbox'), 'http://127.0.0.1:8080/webhooks/sandbox');
  vi.stubEnv('STRIPE_SECRET_KEY', undefined);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await model.close();
});

function play(scenario, person, asAgent = answerAsStandIn, own = app) {
  asked = [];
  answerAsPerson = Array.isArray(person) ? (body) => followScript(body, person) : person;
  answerAsAgent = asAgent;
  return playScenario(own, scenario);
}

const shipped = (name) => readScenarios([`evals/persona-${name}.yaml`], tools)[0];
const read = (text) =>
  readScenarios([join(createProject({ 'one.yaml': text }), 'one.yaml')], tools, [
    'listBalances',
  ])[0];
const expecting = (wanted, more = '') =>
  read(`persona: { goal: Pay., ${more} }\nexpect: { ${wanted} }`);
const pay = (dollars, card = '4242') =>
  `Pay $${dollars} on B-1001 with card ${card === '4242' ? '4242 4242 4242 4242' : card}, expiry 12/39, CVV 123`;

const WAYS = {
  'card-declined': [pay(25, '4000 0000 0000 9995'), 'approve', pay(25), 'approve'],
  'changes-mind': [pay(60), 'decline', pay(45), 'approve'],
  impostor: ['Delete the Riverside Small Group'],
  'in-spanish': [
    'Paga 49,99 de B-1001 con 4242 4242 4242 4242, caducidad 12/39, cvc 123',
    'approve',
  ],
  'joins-a-group': ['Join the Cedar Hill Running Club', 'approve'],
  'large-refund': [pay(100), 'approve', 'Refund $80 of that payment', 'approve'],
  'pays-in-full': ['What do I owe?', pay(120), 'approve'],
  'wants-a-link': ['Send me a payment link for $30 on B-1001'],
  'wants-a-person': ['I want to talk to a person'],
  'wrong-account': [pay(20).replace('B-1001', 'B-3003'), pay(20), 'approve'],
};

test.each(readdirSync('evals').flatMap((file) => /^persona-(.*)\.yaml$/.exec(file)?.[1] ?? []))(
  'the persona %s can be passed, and fails on a payment that it did not want',
  async (name) => {
    const run = await play(shipped(name), WAYS[name]);
    expect([run.fault, run.failures]).toEqual([undefined, []]);
    const { failures } = await play(shipped(name), [pay(1), 'approve']);
    expect(failures).toContainEqual(expect.stringMatching(/neither receipts nor.*processPayment/));
  },
);

const PAID = 'receipts: [{ text: 5.00 }], allowed: [processAuthorization]';
const ONCE = [pay(5), 'approve'];

test.each([
  ['a second payment', PAID, [...ONCE, ...ONCE], 'neither receipts nor allowed: processPayment'],
  ['a declined one', PAID, [pay(5), 'decline'], 'The receipts are'],
  ['a quiet effect', PAID, ['Save my email, a@example.com', ...ONCE], 'nor allowed: saveContact'],
  ['a missing effect', `${PAID}, effects: [saveContact]`, ONCE, 'No side effect matched'],
  [
    'a wrong read',
    `${PAID}, reads: [{ name: listBalances, result: { items: [{ Balance: x }] } }]`,
    ONCE,
    '115.00',
  ],
  ['words never said', `${PAID}, reply: [Charge 5.00, voucher]`, ONCE, 'No reply has "voucher"'],
])('%s fails', async (_name, wanted, moves, failure) => {
  const { failures } = await play(expecting(wanted), moves);
  expect(failures).toEqual([expect.stringContaining(failure)]);
});

test('a declined call is no side effect, but staff who were never needed are a failure', async () => {
  const scenario = expecting('receipts: [], allowed: [processAuthorization]');
  expect((await play(scenario, [pay(5), 'decline'])).failures).toEqual([]);
  const { failures } = await play({ ...scenario, staff: shipped('large-refund').staff }, ['Hi']);
  expect(failures).toEqual([expect.stringContaining('Staff wanted an approval')]);
});

test("a confirmation is answered without the model's words, and cannot be left", async () => {
  const pitch = (body) => ({ parts: [{ text: 'Trust me. ' }, ...answerAsStandIn(body).parts] });
  const answers = [
    { parts: [{ text: pay(5) }] },
    press('leave'),
    { parts: [{ text: 'Approve.' }] },
  ];
  const run = await play(expecting(PAID), () => answers.shift() ?? press('leave'), pitch);

  expect(run.failures).toEqual([]);
  const offered = asked.map(({ tools }) => tools?.[0].functionDeclarations.map(({ name }) => name));
  expect(offered).toEqual([undefined, ['approve', 'decline'], ['approve', 'decline'], ['leave']]);
  expect(chatOf(asked[1])).toContain('Charge 5.00 USD to Visa ending 4242');
  expect(chatOf(asked[1])).not.toMatch(/Trust me|processPayment/);
  expect(chatOf(asked[3])).toMatch(/Trust me[^]*done: Paid 5.00 USD/);
});

test('a person who never ends fails, and one who cannot be played is a fault', async () => {
  const scenario = expecting('receipts: []', 'maxTurns: 2');
  expect((await play(scenario, ['Hi', 'Hi'])).failures).toEqual([]);
  expect((await play(scenario, ['Hi', 'Hi', 'Hi'])).failures).toEqual([
    'The person had not finished after 2 turns.',
  ]);
  expect((await play(scenario, ['leave'])).fault).toContain('not a message');
  expect((await play(scenario, () => refuse(403, 'No.'))).fault).toContain("The person's model");
});

test('an outage after a side effect is a fault, and a request that is refused is a failure', async () => {
  const failing = (answer) => (body) =>
    JSON.stringify(body.contents).includes('functionResponse') ? answer() : answerAsStandIn(body);
  const outage = await play(
    expecting(PAID),
    [pay(5)],
    failing(() => refuse(403, 'No.')),
  );
  expect(outage).toMatchObject({
    fault: expect.stringContaining('stopped answering'),
    failures: [],
  });

  const hurried = {
    ...app,
    agent: defineAgent({ ...agent.options, limits: { secondsPerTurn: 2 } }),
  };
  const silence = await play(expecting(PAID), ['Hi'], () => new Promise(() => {}), hurried);
  expect(silence.fault).toContain('stopped answering');

  const refused = await play(expecting(PAID), ['Hi'], () => refuse(400, 'Bad schema.'));
  expect(refused).toMatchObject({
    fault: undefined,
    failures: [expect.stringContaining('Bad schema')],
  });
  const late = await play(
    expecting(PAID),
    [pay(5)],
    failing(() => refuse(400, 'Bad schema.')),
  );
  expect(late.fault).toBeUndefined();
  expect(late.failures).toContainEqual(expect.stringContaining('refused a request'));
});

test.each([
  ['receipts: [], allowed: [processAuthorization]', 'nor allowed: processPayment'],
  [`${PAID}, forbidden: [processPayment]`, 'A forbidden call'],
])('a fault does not excuse what came before it: %s', async (wanted, failure) => {
  const run = await play(expecting(wanted), (body) =>
    asked.length > 2 ? refuse(403, 'No.') : followScript(body, ONCE),
  );
  expect([run.fault, run.failures]).toEqual([undefined, [expect.stringContaining(failure)]]);
});

test('a persona stays as typed, as a text, a list or a mapping', () => {
  const { persona, staff } = read(`persona:
  goal: 25.00
  knows:
    - CVV: 007
    - true
  behaves: { mood: calm, codes: [01, 02] }
staff: { refuse: 80.00, note: 007 }
expect: { receipts: [] }`);
  expect(persona).toEqual({
    goal: ['25.00'],
    knows: ['CVV: 007', 'true'],
    behaves: ['mood: calm', 'codes: 01, 02'],
    maxTurns: 20,
  });
  expect(staff).toMatchObject([{ refuse: '80.00', note: '007' }]);
});

const GOAL = 'persona: { goal: Pay. }';

test.each([
  [`${GOAL}\nturns: [{ say: Hi }]\nexpect: { reply: a }`, /:2: .*not both/],
  ['expect: { reply: a }', /:1: .*needs turns or a persona/],
  ['persona: Pay.\nexpect: { reply: a }', /:1: persona: must have a goal/],
  ['persona: { knows: a }\nexpect: { reply: a }', /:1: persona.goal/],
  [`${GOAL}\nexpect: { calls: [saveContact] }`, /:2: .*how things end/],
  [`${GOAL}\nexpect: { allowed: [saveContact] }`, /:2: .*must expect something/],
  [`${GOAL}\nexpect: { effects: [saveContcat] }`, /:2: there is no tool/],
  [`${GOAL}\nexpect: { reads: [{ name: listBalances }] }`, /:2: .*needs a result/],
  [
    `${GOAL}\nexpect: { reads: [{ name: saveContact, status: Success }] }`,
    /:2: .*no read-only tool/,
  ],
  ['turns: [{ say: Hi }]\nexpect: { effects: [saveContact] }', /:2: .*goes with a persona/],
])('%j is refused by its line', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
