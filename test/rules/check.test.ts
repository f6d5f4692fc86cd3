import { expect, test, vi } from 'vitest';
import { failure, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { call, outcomesOf, say, spyTool, startSession } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

const tooOld = () => failure('too_old', 'Refunds end after 90 days. Offer a credit.');

test('a check refuses before the summary is written', async () => {
  const confirm = vi.fn(() => 'Refund?');
  const tool = spyTool('refund', { check: tooOld, confirm });
  const { session } = await startSession({ tools: [tool], script: [call('refund')] });
  const turn = await session.send('Refund it');
  expect(turn.calls).toMatchObject([
    { result: tooOld(), decisions: [{ rule: 'check', verdict: 'refused', detail: 'too_old' }] },
  ]);
  expect([confirm.mock.calls, tool.runs]).toEqual([[], []]);
});

test('a check is asked again after the approval', async () => {
  const check = vi.fn().mockReturnValueOnce(undefined).mockImplementation(tooOld);
  const tool = spyTool('refund', { check, confirm: () => 'Refund?' });
  const { session } = await startSession({ tools: [tool], script: [call('refund')] });
  const turn = await session.approve(await session.send('Refund it'));
  expect(outcomesOf(turn)).toEqual(['too_old']);
  expect(turn.receipts).toMatchObject([{ status: 'not_done' }]);
  expect(tool.runs).toEqual([]);
});

test('a check that passes adds no approval and nothing to the prompt', async () => {
  const prompts = [];
  for (const rules of [{}, { check() {} }]) {
    const tools = [spyTool('refund', rules)];
    const { session, model } = await startSession({ tools, script: [call('refund')] });
    expect(outcomesOf(await session.send('Refund it'))).toEqual(['Success']);
    prompts.push(
      JSON.stringify(model.last(), (key, value) =>
        ['id', 'thoughtSignature'].includes(key) ? '' : value,
      ),
    );
  }
  expect(prompts[1]).toEqual(prompts[0]);
});

test.each([
  ['false', () => false],
  ['a reason', () => 'Too old'],
  ['a throw', () => Promise.reject(new Error('down'))],
])('a check that gives %s stops the call, unless it only logs', async (_, check) => {
  const tool = spyTool('refund', { check });
  expect((await callTool(tool)).error.code).toBe('internal');
  expect(tool.runs).toEqual([]);
  expect(await callTool(spyTool('refund', { check, logOnly: ['check'] }))).toMatchObject({
    status: 'Success',
    decisions: [{ rule: 'check', verdict: 'would_refuse' }],
  });
});

test('a check that only logs is in the log and the transcript, and not before the model', async () => {
  const write = vi.spyOn(console, 'log');
  const tool = spyTool('refund', { check: tooOld, logOnly: ['check'] });
  const { session, model } = await startSession({ tools: [tool], script: [call('refund')] });
  await session.send('Refund it');
  const logged = write.mock.calls.join('\n');
  vi.restoreAllMocks();
  expect(logged).toMatch(/would_refuse.*Rule decided/);
  expect((await session.read()).messages[1].calls).toMatchObject([
    { result: { status: 'Success' }, decisions: [{ verdict: 'would_refuse' }] },
  ]);
  expect(JSON.stringify(model.last())).not.toMatch(/too_old|would_refuse/);
});

test('a changed version asks again, though the summary is the same', async () => {
  let version = 1;
  const display = { type: 'order', card: '4242 4242 4242 4242' };
  const tool = spyTool('ship', { confirm: () => ({ summary: 'Ship?', version, display }) });
  const { session } = await startSession({ tools: [tool], script: [call('ship')] });
  const first = await session.send('Ship it');
  expect(first.displays).toEqual([{ type: 'order', card: '•••• 4242' }]);
  version++;
  const second = await session.approve(first);
  expect([second.confirmation.summary, tool.runs]).toEqual(['Ship?', []]);
  expect(outcomesOf(await session.approve(second))).toEqual(['Success']);
});

test('a condition of confirm that is not known is not dropped', async () => {
  const tool = spyTool('ship', { confirm: () => ({ summary: 'Ship?', verison: 1 }) });
  expect((await callTool(tool, {}, { approve: true })).error.code).toBe('internal');
});

async function startVerified({ readOnly = true, ...rules } = {}, script = []) {
  stopClock();
  const verify = spyTool('verify', { readOnly });
  const pay = spyTool('pay', { after: [{ tool: verify, withinSeconds: 300 }], ...rules });
  const started = await startSession({ tools: [verify, pay], script: [call('verify'), ...script] });
  return { ...started, pay, verify };
}

test.each([
  [299, {}, 'Success'],
  [301, {}, 'prerequisite_missing'],
  [301, { logOnly: ['withinSeconds'] }, 'Success'],
])('after %i seconds, with %j, a verification gives %s', async (seconds, rules, outcome) => {
  const { session } = await startVerified(rules, [say('Verified.'), call('pay')]);
  await session.send('Verify me');
  skipTime(seconds * 1000);
  expect(outcomesOf(await session.send('Pay'))).toEqual([outcome]);
});

test('a stale prerequisite is mended by calling it again', async () => {
  const { session } = await startVerified({}, [say('.'), call('pay'), call('verify'), call('pay')]);
  await session.send('Verify me');
  skipTime(301_000);
  const turn = await session.send('Pay');
  expect(turn.calls[0].result.error.message).toContain('Call verify again');
  expect(outcomesOf(turn)).toEqual(['prerequisite_missing', 'Success', 'Success']);
});

test('a prerequisite that goes stale before the approval stops the call, and a repeat is no refresh', async () => {
  const rules = { readOnly: false, confirm: () => 'Pay?' };
  const { session, pay, verify } = await startVerified(rules, [
    call('pay'),
    call('verify'),
    call('pay'),
  ]);
  const asked = await session.send('Pay');
  skipTime(301_000);
  const turn = await session.approve(asked);
  expect(outcomesOf(turn)).toEqual(['prerequisite_missing', 'Success', 'prerequisite_missing']);
  expect([verify.runs.length, pay.runs.length]).toEqual([1, 0]);
});

test.each([
  [{ check: true }, /check must be a function/],
  [{ logOnly: ['confirm'] }, /logOnly must be a list of these rules: check, from/],
  [{ after: [undefined] }, /after\[0\] is neither a tool nor a name/],
  [{ after: [{ tool: 'verify', seconds: 5 }] }, /needs a withinSeconds/],
])('refuses the definition %j', (rules, message) => {
  expect(() => spyTool('pay', rules)).toThrow(message);
});

test('a failed verification and then a repeat of the old one make nothing fresh', async () => {
  stopClock();
  const verify = spyTool('verify', { run: ({ note }) => (note ? tooOld() : success({})) });
  const pay = spyTool('pay', {
    after: [{ tool: verify, withinSeconds: 300 }],
    confirm: () => 'Pay?',
  });
  const script = [
    call('verify'),
    call('pay'),
    call('verify', { note: 'x' }),
    call('verify'),
    call('pay'),
  ];
  const { session } = await startSession({ tools: [verify, pay], script });
  const asked = await session.send('Pay');
  skipTime(301_000);
  expect(outcomesOf(await session.approve(asked)).at(-1)).toBe('prerequisite_missing');
});

test('a check that only logs cannot stop a call by hanging', async () => {
  const rules = { check: () => new Promise(() => {}), logOnly: ['check'], timeoutSeconds: 2 };
  expect((await callTool(spyTool('refund', rules))).status).toBe('Success');
});
