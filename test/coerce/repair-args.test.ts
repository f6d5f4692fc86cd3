import { expect, it } from 'vitest';
import * as z from 'zod';
import { repairArgs } from '../../shared/coerce/repair-args.js';

const schema = z.object({
  accountId: z.string(),
  price: z
    .number()
    .transform((price) => price * 100)
    .optional(),
  note: z.string().nullable().default('none'),
});
const fallbacks = { accountId: 'kept', note: 'kept' };

it('gives the input before transforms and defaults, which needs no more repair', () => {
  const first = repairArgs(schema, { account_id: 7, price: '2' });
  expect(first.input).toStrictEqual({ accountId: '7', price: 2 });
  expect(first.value).toEqual({ accountId: '7', price: 200, note: 'none' });
  expect(repairArgs(schema, first.input)).toEqual({ ...first, repairs: [] });
});

it.each([{}, { accountId: null }])('fills %j from fallbacks without a repair', (input) => {
  const result = repairArgs(schema, input, { fallbacks });
  expect(result).toEqual({ ok: true, value: fallbacks, input: fallbacks, repairs: [] });
});

it('prefers what was passed, in any spelling, and a null that is allowed', () => {
  const result = repairArgs(schema, { args: '{"account-id":"new","note":null}' }, { fallbacks });
  expect(result.value).toEqual({ accountId: 'new', note: null });
});

it('does not cover a wrong value with a fallback', () => {
  const result = repairArgs(schema, { accountId: ['a', 'b'] }, { fallbacks });
  expect(result.issues).toMatchObject([{ path: 'accountId' }]);
});

it('treats a fallback that no longer fits as absent', () => {
  const result = repairArgs(schema, {}, { fallbacks: { accountId: { old: true }, price: 'x' } });
  expect(result.issues).toEqual([
    { path: 'accountId', message: expect.stringContaining('missing') },
  ]);
});
