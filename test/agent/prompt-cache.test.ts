import { expect, test } from 'vitest';
import * as z from 'zod';
import { failure, fields, success } from '../../shared/index.js';
import { call, isForSummary, spyTool, startSession, together } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

const notesOf = ({ contents }) =>
  contents.flatMap(
    ({ role, parts }) =>
      (role === 'user' &&
        parts.length > 1 &&
        parts.at(-1).text?.split('\n').slice(1).join(' | ')) ||
      [],
  );
const rulesOf = async (...tools) => {
  const { session, model } = await startSession({ tools, instructions: 'Be brief.' });
  await session.send('Hi');
  return model.last().systemInstruction.parts[0].text;
};

test('each request begins with the one before, and a note has only what has changed', async () => {
  stopClock();
  skipTime(Date.parse('2031-03-03T23:57Z') - Date.now());
  const parameters = z.object({ city: z.string() });
  const ship = spyTool('ship', {
    parameters,
    remember: { city: 'session' },
    confirm: () => 'Ship?',
  });
  const { session, model } = await startSession({
    tools: [ship],
    context: () => 'gold',
    script: [call('ship', { city: 'Oslo' })],
  });
  const asked = await session.send('Ship');
  skipTime(60_000);
  await session.approve(asked);
  await session.send('Thanks');
  await session.send('Again');
  skipTime(180_000);
  await session.send('Good night');

  expect(notesOf(model.last())).toEqual([
    'Today: 2031-03-03, Monday, 23:57 in UTC (UTC+00:00) | About the user: gold',
    'Time: 23:58 | Already known: {"city":"Oslo"}',
    'Today: 2031-03-04, Tuesday, 00:01 in UTC (UTC+00:00)',
  ]);
  for (const { body } of model.requests) {
    expect({
      ...model.last(),
      contents: model.last().contents.slice(0, body.contents.length),
    }).toEqual(body);
  }
});

test('what the app no longer says of the user is not shown', async () => {
  const plans = ['gold', 'gold', 'tin'];
  const { session, model } = await startSession({ context: () => plans.shift() });
  for (let turn = 0; turn < 4; turn++) await session.send('Hi');
  expect(
    model.requests.map(({ body }) =>
      notesOf(body)
        .join()
        .match(/gold|tin/g),
    ),
  ).toEqual([['gold'], ['gold'], ['tin'], null]);
});

test('what the window has moved past is said again', async () => {
  const { session, model } = await startSession({
    context: () => 'gold',
    limits: { messagesPerMinute: 100 },
  });
  for (let turn = 0; turn < 65; turn++) await session.send(`Message ${turn}`);
  const turns = model.requests.filter((request) => !isForSummary(request));
  expect(JSON.stringify(turns.at(-1).body)).not.toContain('Message 0');
  for (const { body } of turns)
    expect(
      notesOf(body)
        .join()
        .match(/Today|gold/g),
    ).toEqual(['Today', 'gold']);
});

test('the prompt has only the rules that its tools need, each once', async () => {
  expect(await rulesOf()).toBe('Be brief.');
  expect(await rulesOf(spyTool('find', { readOnly: true }))).not.toMatch(
    /IdKey|Success|approve|Card/,
  );
  const parameters = z.object({ order: fields.idKey('Order') });
  const rules = await rulesOf(
    ...['a', 'b'].map((name) => spyTool(name, { parameters, confirm: () => 'Sure?' })),
  );
  expect(rules.match(/IdKey|Success|approve a, b/g)).toEqual(['Success', 'IdKey', 'approve a, b']);
});

test.each([
  ['alone', [call('pay')], 'Paid.'],
  ['after a lookup', [together(call('find'), call('pay'))], 'Paid.'],
  ['before a lookup', [together(call('pay'), call('find'))], 'OK.'],
  ['after a failure that has no receipt', [together(call('miss'), call('pay'))], 'OK.'],
])('a call with endsTurn, %s', async (_, script, reply) => {
  const pay = spyTool('pay', {
    confirm: () => 'Pay?',
    run: () => success({}, { receipt: 'Paid.', endsTurn: true }),
  });
  const tools = [
    pay,
    spyTool('find', { readOnly: true }),
    spyTool('miss', { readOnly: true, run: () => failure('no', 'No.') }),
  ];
  const { session, model } = await startSession({ tools, script });
  const turn = await session.approve(await session.send('Pay'));
  expect([turn.reply, turn.receipts[0].text, model.requests.length]).toEqual([
    reply,
    'Paid.',
    reply === 'OK.' ? 2 : 1,
  ]);
  expect((await session.send('Thanks')).reply).toBe('OK.');
  expect(JSON.stringify(model.last())).not.toContain('endsTurn');
});

test("the model reads the summary that was approved, and an error's issues once", async () => {
  const pay = spyTool('pay', {
    parameters: z.object({ sum: z.number() }),
    confirm: () => 'Pay 5, and a fee of 1?',
  });
  const { session, model } = await startSession({
    tools: [pay],
    script: [call('pay'), call('pay', { sum: 5 })],
  });
  const asked = await session.send('Pay');
  await session.approve(asked);
  const sent = JSON.stringify(model.last().contents);
  const [{ message }] = asked.calls[0].result.error.issues;
  expect([sent.split(JSON.stringify(message).slice(1, -1)).length, sent]).toEqual([
    2,
    expect.stringContaining('"userApproved":"Pay 5, and a fee of 1?"'),
  ]);
});
