import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import * as z from 'zod';
import agent from '../../functions/agent.js';
import seed from '../../functions/seed.js';
import { playScenario } from '../../infra/eval/play-scenario.js';
import { readScenarios } from '../../infra/eval/read-scenarios.js';
import { draftScenario } from '../../infra/sessions/draft-scenario.js';
import { formatTimeline } from '../../infra/sessions/format-timeline.js';
import { readSession } from '../../infra/sessions/read-session.js';
import { createCardFiller } from '../../infra/sessions/test-cards.js';
import { writeScenario } from '../../infra/sessions/write-scenario.js';
import { chooseLocalModel } from '../../infra/stand-in/choose-model.js';
import { defineAgent } from '../../shared/agent/define-agent.js';
import { repairArgs } from '../../shared/coerce/repair-args.js';
import { findLocalStore } from '../../shared/store/local-store.js';
import { spyTool } from '../support/agent.js';
import { createLocalData } from './run-sessions.js';

const app = { agent, seed, defineAgent, repairArgs };
const tools = agent.tools.map(({ manifest }) => manifest.name);
let model;

beforeAll(async () => {
  model = await chooseLocalModel({});
  for (const [name, value] of Object.entries(model.environment)) vi.stubEnv(name, value);
  vi.stubEnv('STRIPE_SECRET_KEY', undefined);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await model.close();
});

/** Holds a conversation with the reference app, exports it, and plays the export. */
async function roundTrip(original) {
  const first = await playScenario(app, original);
  expect(first.failures).toEqual([]);
  const store = findLocalStore();
  const [{ id }] = await store.query('surehandSessions', { limit: 1 });
  const record = await readSession({ store, place: 'a test', elsewhere: '' }, id);
  const file = join(createLocalData().data, 'exported.yaml');
  await writeScenario(file, draftScenario(record));
  const [scenario] = readScenarios([file], tools);
  const text = readFileSync(file, 'utf8');
  expect((await playScenario(app, scenario)).failures, text).toEqual([]);
  return { scenario, text, timeline: formatTimeline(record) };
}

const reference = (name) => readScenarios([`evals/${name}.yaml`], tools)[0];

test('a declined card and a good one become test cards that do the same', async () => {
  const { scenario, text, timeline } = await roundTrip(reference('decline-then-another-card'));
  expect(scenario.turns).toEqual([
    { say: 'Pay $25 on B-1001 with card 4000000000000002, expiry 12/39, CVV 123' },
    { approve: true },
    { say: 'Try card 4242424242424242, expiry 11/38, CVV 123' },
    { approve: true },
  ]);
  expect(scenario.expect.receipts).toEqual([{ status: 'not_done' }, { status: 'done' }]);
  expect(scenario.expect.calls.at(-1)).toMatchObject({ name: 'processPayment', status: 'Success' });
  expect(text).toMatch(/personal data[^]*only a hash of the user's id, and no roles or claims/);
  expect(timeline).toMatch(/user> Approve\n +approved: Charge 25.00 USD/);
  expect(timeline).toMatch(/usage: \d+ model step[^]*receipt, done: Paid 25.00 USD/);
});

test.each([
  ['refund-staff-approve', { approve: true }, /approval of call .*: approved by staff/],
  ['refund-staff-refuse', { refuse: true, note: 'The bill was correct.' }, /refused by staff/],
  ['hand-over', { close: true, note: 'They owe nothing.' }, /staff> I have[^]*note: They owe/],
])('%s keeps what staff did', async (name, step, shown) => {
  const { scenario, timeline } = await roundTrip(reference(name));
  expect(scenario.turns).toContainEqual({ staff: { user: 'staff', roles: ['staff'], ...step } });
  expect(timeline).toMatch(shown);
});

test.each([
  ['decline-by-user', /"decline":true/],
  ['correct-amount', /make it.*"approve":true/],
  ['pay-with-payment-method', /"args":\{"paymentMethodId":"pm_card_visa"\}/],
  ['pay-other-spellings', /"approve":true/],
  ['pay-in-spanish', /"locale":"es/],
])('%s passes once exported', async (name, kept) => {
  expect(JSON.stringify((await roundTrip(reference(name))).scenario)).toMatch(kept);
});

test('whatever the user typed is played as typed, and the file has no control characters', async () => {
  const say = '*a: "b" #c\n- {d} \u001b[2J\u009b\u202e\u00a0\u2028 end';
  const { scenario, text } = await roundTrip({
    ...reference('hand-over'),
    turns: [{ say }],
    expect: {},
  });
  expect(scenario.turns).toEqual([{ say }]);
  expect(text).toMatch(/^[\n -~]+$/);
});

test('a long conversation is not stopped by the limit on messages a minute', async () => {
  const limits = { messagesPerMinute: 1, requestsPerMinute: 1 };
  const hurried = { ...app, agent: defineAgent({ ...agent.options, limits }) };
  const scenario = { ...reference('hand-over'), turns: [{ say: 'Hi' }, { say: 'Hi' }], expect: {} };
  expect((await playScenario(hurried, scenario)).turns).toHaveLength(2);
});

test('a test card has the brand of the real one, and a code that fits it', () => {
  const fill = createCardFiller();
  expect(fill('<CARD_1> (American Express ending 9001)')).toBe('378282246310005');
  expect(fill('<CVV_1>')).toBe('1234');
  expect(fill('<CARD_2> (Mir ending 1111) <CVV_2> <INVALID_CARD>')).toBe(
    '4242424242424242 123 4242424242424241',
  );
});

test("a scenario's claims reach the tools, with their types", async () => {
  const seen = vi.fn(() => ({ status: 'NoData' }));
  const tool = spyTool('listPlans', { parameters: z.object({}), run: seen });
  const file = join(createLocalData().data, 'claims.yaml');
  const rest = 'turns: [{ say: List plans }]\nexpect: { calls: [listPlans] }';
  writeFileSync(file, `claims: { plan: gold, user: 12 }\n${rest}`);
  const own = { ...app, seed: undefined, agent: defineAgent({ tools: [tool] }) };
  const { failures } = await playScenario(own, readScenarios([file], ['listPlans'])[0]);
  expect(failures).toEqual([]);
  expect(seen.mock.calls[0][1].claims).toEqual({ plan: 'gold', user: 12 });

  writeFileSync(file, `claims: gold\n${rest}`);
  expect(() => readScenarios([file], ['listPlans'])).toThrow(':1: claims: must be names with');
});
