import { describe, expect, test } from 'vitest';
import { success } from '../../shared/index.js';
import {
  call,
  lastResponses,
  say,
  spyTool,
  startAgent,
  startModel,
  together,
} from '../support/agent.js';
import { testStores } from '../support/stores.js';

const blocked = { status: 200, raw: '{"promptFeedback":{"blockReason":"OTHER"}}' };
const ending = (finishReason, answer = together(say('Secret draft'), call('act'))) => ({
  ...answer,
  finishReason,
});
const events = (chunks, tail = '') => ({
  status: 200,
  raw: chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('') + tail,
});
const chunk = ({ parts }, finishReason?) => ({
  candidates: [{ content: { parts }, finishReason }],
});

test.each(testStores)(
  'parts go back as they came, from another instance on $name',
  async ({ create }) => {
    const parts = [
      { text: 'Hmm.', thought: true },
      {
        functionCall: { id: 'a', name: 'act', args: { note: 7, grid: [[1], []], '': null } },
        thoughtSignature: 'c2ln+/==',
      },
      { functionCall: { id: 'b', name: 'act' } },
    ];
    const reply = [
      { text: 'Plan.', thought: true },
      { text: 'Done.' },
      { text: '', thoughtSignature: 'ZW5k' },
    ];
    const model = await startModel([{ parts }, { parts: reply }], { anySignature: true });
    const shared = { model, store: create(), tools: [spyTool('act')] };
    const session = await (await startAgent(shared)).open();
    expect((await session.send('Go')).reply).toBe('Done.');
    await (await startAgent(shared)).session(session.id).send('Again');
    const turns = model.last().contents.filter(({ role }) => role === 'model');
    expect(turns.map((turn) => turn.parts)).toEqual([parts, reply]);
  },
);

test('a refused signature costs one request, once', async () => {
  const foreign = { parts: [{ ...call('act').parts[0], thoughtSignature: 'Zm9yZWlnbg==' }] };
  const act = spyTool('act');
  const agent = await startAgent({ script: [foreign, say('Done.')], tools: [act] });
  const session = await agent.open();
  expect((await session.send('Go')).reply).toBe('Done.');
  expect((await session.send('More')).reply).toBe('OK.');
  expect(agent.model.last().contents[1].parts[0].thoughtSignature).toBe(
    'skip_thought_signature_validator',
  );
  expect(act.runs).toHaveLength(1);
});

test('every call gets its response, though one throws, one hangs and one names no tool', async () => {
  const tools = [
    spyTool('hangs', { timeoutSeconds: 1, run: () => new Promise(() => {}) }),
    spyTool('throws', { readOnly: true, run: () => Promise.reject(new Error('Broken')) }),
    spyTool('works', { readOnly: true }),
  ];
  const names = ['hangs', 'throws', 'missing', 'works'];
  const agent = await startAgent({ script: [together(...names.map((name) => call(name)))], tools });
  const session = await agent.open();
  const turn = await session.send('Go');
  const responses = lastResponses(agent.model.last());
  const ids = agent.model
    .last()
    .contents.at(-2)
    .parts.map((part) => part.functionCall.id);
  expect(responses.map(({ id, name }) => [id, name])).toEqual(
    names.map((name, at) => [ids[at], name]),
  );
  expect(responses.map(({ response }) => response.status)).toEqual([
    'Unknown',
    'Error',
    'Error',
    'Success',
  ]);
  expect(responses[2].response.error.message).toContain('hangs, throws, works');
  expect((await session.read()).messages[1].calls).toEqual(turn.calls);
});

describe.each(['plain', 'streamed'])('a %s turn', (mode) => {
  const ask = async (session, text) =>
    mode === 'plain' ? session.send(text) : (await session.stream(text)).at(-1);

  test.each([
    ['blocked', 1, mode === 'plain' ? blocked : events([JSON.parse(blocked.raw)])],
    ['safety', 1, ending('SAFETY')],
    ['safety', 1, ending('RECITATION')],
    ['safety', 1, ending('MODEL_ARMOR')],
    ['blocked', 1, ending('ESCALATION')],
    ['too_long', 1, ending('MAX_TOKENS')],
    ['too_long', 1, together(...Array(101).fill(call('act')))],
    ['no_answer', 3, ending('MALFORMED_FUNCTION_CALL', call('act'))],
    ['no_answer', 3, ending('A_FUTURE_REASON', call('act'))],
    ['no_answer', 3, say(' \n')],
    ['no_answer', 3, { parts: [] }],
  ])(
    'stops as %s after %i requests, runs nothing, and goes on (%#)',
    async (stopped, count, answer) => {
      const act = spyTool('act');
      const agent = await startAgent({ script: Array(count).fill(answer), tools: [act] });
      const session = await agent.open();
      expect(await ask(session, 'First')).toMatchObject({
        stopped,
        calls: [],
        reply: expect.stringContaining('Please'),
      });
      expect(agent.model.requests).toHaveLength(count);
      expect((await ask(session, 'Second')).reply).toBe('OK.');
      const history = JSON.stringify(agent.model.last().contents);
      expect(history).not.toMatch(/Secret draft|functionCall/);
      expect(history.includes('First')).toBe(
        answer.finishReason === 'RECITATION' || !['blocked', 'safety'].includes(stopped),
      );
      expect(act.runs).toEqual([]);
    },
  );
});

test('an account that is restricted is a fault for the operator, and is not tried again', async () => {
  const agent = await startAgent({ script: [ending('PUP_LIMITED_DISABLED')] });
  const { status, body } = await (await agent.open()).post('Hi');
  expect([status, body.detail, agent.model.requests.length]).toEqual([
    502,
    expect.stringContaining('restricted'),
    1,
  ]);
});

test('an answer that misses a signature has the history sent without them', async () => {
  const agent = await startAgent({
    tools: [spyTool('act')],
    script: [call('act'), ending('MISSING_THOUGHT_SIGNATURE')],
  });
  expect((await (await agent.open()).send('Hi')).reply).toBe('OK.');
  expect(JSON.stringify(agent.model.last())).toContain('skip_thought_signature_validator');
});

test.each([
  ['ends early', events([chunk(together(say('Half'), call('act')))])],
  [
    'ends in a bare error',
    events([chunk(together(say('Half'), call('act')), 'STOP')], '{"error":{"code":499}}\n\n'),
  ],
])('a stream that %s is cut off', async (_, answer) => {
  const act = spyTool('act');
  const session = await (await startAgent({ script: [answer], tools: [act] })).open();
  expect((await session.stream('Go')).at(-1)).toMatchObject({ type: 'done', stopped: 'cut_off' });
  expect(act.runs).toEqual([]);
  expect((await session.send('Again')).reply).toBe('OK.');
});

test('a model that repeats itself is made to answer in text', async () => {
  const otherwise = ({ body }) =>
    body.toolConfig?.functionCallingConfig.mode === 'NONE' ? say('Enough.') : call('look');
  const look = spyTool('look', { readOnly: true });
  const agent = await startAgent({ model: await startModel([], { otherwise }), tools: [look] });
  const session = await agent.open();
  expect(await session.send('Go')).toMatchObject({ reply: 'Enough.', cutShort: true });
  expect(look.runs).toHaveLength(20);
  const notes = agent.model.requests.map(({ body }) => body.contents[0].parts[1].text);
  expect(notes.filter((note) => note.includes('limit of tool calls'))).toEqual([notes[20]]);
  expect((await session.read()).messages[1].cutShort).toBe(true);
});

test('calls past the step limit never run, and a repeated side effect runs once', async () => {
  const act = spyTool('act');
  const model = await startModel([], { otherwise: call('act') });
  const agent = await startAgent({ model, tools: [act], limits: { stepsPerTurn: 2 } });
  const turn = await (await agent.open()).send('Go');
  expect(turn).toMatchObject({
    stopped: 'no_answer',
    cutShort: true,
    reply: 'I could not come up with an answer. Some or all of what you asked for was done.',
  });
  expect([turn.calls.length, act.runs.length, model.requests.length]).toEqual([2, 1, 5]);
});

test('$ref keys and half surrogates are made harmless for the model alone', async () => {
  const result = { $ref: 'a', list: [{ $ref: { $ref: 1 } }], text: '{"$ref":1}', half: '\ud83d😀' };
  const tools = [spyTool('look', { run: () => success(result) })];
  const agent = await startAgent({ script: [call('look')], tools });
  const turn = await (await agent.open()).send('Go \ud83d');
  expect(turn.calls[0].result.result).toEqual(result);
  expect(agent.model.last().contents[0].parts[0].text).toBe('Go \ufffd');
  expect(lastResponses(agent.model.last())[0].response.result).toEqual({
    _$ref: 'a',
    list: [{ _$ref: { _$ref: 1 } }],
    text: result.text,
    half: '\ufffd😀',
  });
});

test.each([
  ['blocks', blocked],
  ['refuses', { status: 400, raw: '{"error":{"code":400,"message":"Invalid argument."}}' }],
])('history that Gemini %s is left behind, but only when it is the cause', async (_, refusal) => {
  let banned = 'Rude';
  const otherwise = ({ body }) =>
    JSON.stringify(body.contents).includes(banned) ? refusal : say('OK.');
  const agent = await startAgent({ model: await startModel([], { otherwise }) });
  const session = await agent.open();
  for (const text of ['Early', 'Rude', 'Rude']) await session.post(text);
  expect(agent.model.requests.at(-2).body.contents[0].parts[0].text).toBe('Early');
  banned = 'Nothing';
  await session.send('Polite');
  expect(agent.model.last().contents[0].parts[0].text).toBe('Early');

  banned = 'Early';
  await session.post('One');
  expect((await session.send('Two')).reply).toBe('OK.');
  expect((await session.send('Three')).reply).toBe('OK.');
  expect(agent.model.last().contents[0].parts.slice(0, 2)).toEqual([
    { text: expect.stringContaining('start of this conversation is missing') },
    { text: 'Two' },
  ]);
});
