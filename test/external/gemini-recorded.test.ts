import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { spyTool, startAgent, startModel } from '../support/agent.js';
import { geminiOptions } from '../support/gemini-options.js';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const folder = `${process.env.EXTERNAL_DATA}/gemini-recorded`;
const read = (file) => readFileSync(`${folder}/${file}`, 'utf8');
const statuses = Object.fromEntries(
  read('INDEX.tsv')
    .split('\n')
    .map((row) => row.split('\t')),
);

const outcomes = {
  'text-signed.json': { reply: /^4/ },
  'text-stream.sse': { reply: /^There are \*\*3/ },
  'text-after-calls-stream.sse': { reply: /^Here are the results[^]*13/ },
  'thought-then-text.json': { reply: /^Crossing the street/ },
  'call-single.json': { calls: ['load_capability'] },
  'call-parallel.json': { calls: ['translator_es', 'translator_fr'] },
  'call-parallel-no-ids.json': { calls: Array(3).fill('generate_topic') },
  'call-stream.sse': { calls: ['get_user_country'] },
  'call-parallel-stream.sse': { calls: Array(3).fill('sum') },
  'thought-then-call.json': { calls: ['now'] },
  'thought-then-call-stream.sse': { calls: ['now'] },
  'call-partial-args-stream.sse': { stopped: 'no_answer', requests: 3 },
  'empty-content.json': { stopped: 'no_answer', requests: 3 },
  'unexpected-tool-call.json': { stopped: 'no_answer', requests: 3 },
  'unexpected-tool-call-stream.sse': { stopped: 'no_answer', requests: 3 },
  'synthetic-malformed-function-call.json': { stopped: 'no_answer', requests: 3 },
  'max-tokens-text.json': { stopped: 'too_long' },
  'max-tokens-empty.json': { stopped: 'too_long' },
  'safety.json': { stopped: 'safety' },
  'prompt-blocked.json': { stopped: 'blocked' },
  'prompt-blocked-stream.sse': { stopped: 'blocked' },
  'error-400-too-long.json': { stopped: 'blocked' },
  'error-mid-stream.sse': { stopped: 'cut_off' },
  'error-400-thinking-level.json': { status: 502, code: 'model_refused_request' },
  'error-400-api-key.json': { status: 502, code: 'model_credentials' },
  'error-404-model.json': { status: 502, code: 'model_not_found' },
  'error-429-quota.json': { status: 503, code: 'model_unavailable', requests: 4 },
  'synthetic-error-503.json': { status: 503, code: 'model_unavailable', requests: 4 },
};
const toolNames = new Set([
  ...Object.values(outcomes).flatMap(({ calls = [] }) => calls),
  ...['list_files', 'read_theme', 'read_screen'],
]);

function recordedParts(file) {
  const chunks = file.endsWith('.sse') ? read(file).match(/(?<=^data: ).*/gm) : [read(file)];
  return chunks
    .flatMap((chunk) => JSON.parse(chunk).candidates[0].content.parts)
    .filter((part) => part.text !== '' || part.thoughtSignature);
}

test('every recording has an expected outcome', () => {
  const files = readdirSync(folder).filter((file) => !['INDEX.tsv', 'LICENSES.txt'].includes(file));
  expect(Object.keys(outcomes).sort()).toEqual(files.sort());
});

describe.each(['API key', 'Vertex'])('by %s', (backend) => {
  test.each(Object.entries(outcomes))('%s', async (file, expected) => {
    const { reply, calls = [], stopped, status, code, requests = 1 } = expected;
    const recording = { status: Number(statuses[file]), raw: read(file) };
    const model = await startModel(Array(requests).fill(recording), { anySignature: true });
    const tools = [...toolNames].map((name) =>
      spyTool(name, { parameters: z.object({}), readOnly: true }),
    );
    const gemini = geminiOptions(backend, model.url);
    const session = await (await startAgent({ model, tools, gemini })).open();

    if (code) {
      expect(await session.post('Go')).toMatchObject({ status, body: { code } });
    } else {
      const turn = file.endsWith('.sse')
        ? (await session.stream('Go')).at(-1)
        : await session.send('Go');
      expect(turn.stopped).toBe(stopped);
      expect(turn.reply).toMatch(reply ?? (stopped ? /Please/ : /^OK\.$/));
      expect(turn.calls.map(({ name }) => name)).toEqual(calls);
    }
    expect(tools.flatMap(({ runs }) => runs)).toHaveLength(calls.length);
    expect(model.requests).toHaveLength(requests + Math.sign(calls.length));
    expect(model.requests[0].headers.authorization).toBe(
      backend === 'Vertex' ? 'Bearer fixed' : undefined,
    );

    expect((await session.send('Next')).reply).toBe('OK.');
    const kept =
      stopped || code
        ? [{ text: expect.stringMatching(/Please|interrupted/) }]
        : recordedParts(file);
    expect(model.last().contents[1].parts).toEqual(kept);
  });
});
