import { expect, test, vi } from 'vitest';
import { call, say, spyTool, startAgent, startModel } from '../support/agent.js';

const fault = (status, message = '') => ({
  status,
  raw: JSON.stringify({ error: { code: status, message } }),
});
const never = () => new Promise(() => {});
const signaturesIn = ({ body }) =>
  body.contents.flatMap(({ parts }) => parts.flatMap((part) => part.thoughtSignature ?? []));

async function start(script, options = {}) {
  const [look, onTurn] = [spyTool('look'), vi.fn()];
  const model = await startModel(script);
  const agent = await startAgent({
    model,
    tools: [look],
    fallbackModel: 'spare',
    thinkingLevel: 'LOW',
    onTurn,
    ...options,
  });
  const asked = () =>
    model.requests.map((request) => (request.model === 'spare' ? 'spare' : 'main'));
  return { session: await agent.open(), requests: model.requests, asked, look, onTurn };
}

test.each([429, 500, 503, 404])(
  'after a %i the fallback takes the rest of the turn',
  async (status) => {
    const script = [
      call('look', { note: 'a' }),
      fault(status),
      call('look', { note: 'b' }),
      say('Found.'),
    ];
    const { session, requests, asked, look, onTurn } = await start(script);
    expect((await session.send('Look.')).reply).toBe('Found.');
    await session.send('Thanks.');
    expect(asked()).toEqual(['main', 'main', 'spare', 'spare', 'main']);
    expect(look.runs).toHaveLength(2);
    expect(onTurn.mock.calls.map(([{ model }]) => model === 'spare')).toEqual([true, false]);

    const skipped = 'skip_thought_signature_validator';
    expect(signaturesIn(requests[1])).not.toContain(skipped);
    expect(signaturesIn(requests[2])).toEqual([skipped]);
    expect(signaturesIn(requests[3]).map((one) => one === skipped)).toEqual([true, false]);
    expect(signaturesIn(requests[4])).toEqual([skipped, skipped]);
    expect(requests[2].body.generationConfig?.thinkingConfig).toBeUndefined();
  },
);

test('after a silence, the next turns begin with the fallback', async () => {
  const { session, asked } = await start([never], { limits: { secondsPerTurn: 2 } });
  await session.send('Hello');
  await session.send('Again');
  expect(asked()).toEqual(['main', 'spare', 'spare']);
});

test('a fallback that does not exist costs the first model none of its retries', async () => {
  const { session, asked } = await start([fault(503), fault(404), fault(503)]);
  expect((await session.send('Hello')).reply).toBe('OK.');
  expect(asked()).toEqual(['main', 'spare', 'main', 'main']);
});

test("a filter's refusal is not put to the fallback", async () => {
  const { session, asked } = await start([{ parts: [], finishReason: 'SAFETY' }]);
  expect((await session.send('Hello')).stopped).toBe('safety');
  expect(asked()).toEqual(['main']);
});

test('when no model answers, that is an error in the log', async () => {
  const quota = fault(429, '').raw.replace('}}', ',"quotaId":"RequestsPerDay"}}');
  const { session } = await start([
    { status: 429, raw: quota },
    { status: 429, raw: quota },
  ]);
  const log = vi.spyOn(console, 'log');
  expect((await session.post('Hello')).status).toBe(503);
  expect(log.mock.calls.map(([line]) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ severity: 'ERROR', message: 'No model answered' }),
  );
});
