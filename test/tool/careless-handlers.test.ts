import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { call, spyTool, startAgent } from '../support/agent.js';

const CARD = '5555555555554444';
const parameters = z.object({ card: fields.cardNumber(), cvv: fields.cvv() });
const fail = () => Promise.reject(new Error('Halfway.'));
const pay = (run, extra = {}) =>
  callTool(spyTool('pay', { parameters, run }), { card: CARD, cvv: '123', ...extra });

beforeEach(() => void vi.spyOn(console, 'log').mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

test.each([
  [{ run: fail }, true],
  [{ run: fail, readOnly: true }, false],
  [{ confirm: fail }, false],
])('a throw in %o warns that it may have taken effect: %s', async (definition, warns) => {
  const { error, instructions } = await callTool(spyTool('send', definition));
  expect(error.code).toBe('internal');
  expect(instructions.join().includes('do not repeat it')).toBe(warns);
});

test('a side effect that threw is not made again for a model that repeats it', async () => {
  const send = spyTool('send', { run: fail });
  const agent = await startAgent({ tools: [send], script: [call('send'), call('send')] });
  const { calls } = await (await agent.open()).send('Send it');
  expect(calls.map(({ result }) => result.error.code)).toEqual(['internal', 'internal']);
  expect(send.runs).toHaveLength(1);
});

test('an amount that equals the security code is kept', async () => {
  const result = { amount: '123', units: 123, text: 'With the code: $123, or code 123.50' };
  expect((await pay(() => success(result))).result).toEqual(result);
});

test('the security code is hidden where it stands alone or is called a code', async () => {
  const { result } = await pay(() => success({ sent: '123', cvc: 123, text: 'Bad CVV: 123.' }));
  expect(result).toEqual({ sent: '[hidden]', cvc: '[hidden]', text: 'Bad CVV: [hidden].' });
});

test('a card is hidden as a key, of a result or of the arguments', async () => {
  const response = await pay(() => success({ [CARD]: 'paid' }), { [CARD]: true });
  expect(response).toMatchObject({ status: 'Success', repairs: [{ path: '[hidden]' }] });
  expect(JSON.stringify(response)).not.toContain(CARD);
});
