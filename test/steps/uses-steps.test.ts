import { expect, test } from 'vitest';
import { usesSteps } from '../../shared/tool/steps/uses-steps.js';
import { losingAnswers } from '../support/dying.js';
import { approve, openShop, threeSteps } from './shop.js';

test.each([
  ['async run(args, { step }) { await step(name, {}); }', true],
  ['async ({ a }, { plan, step: take }) => take("a", {})', true],
  ['(args, context) => helper(context.step, args)', true],
  ['function (args, $c) { const { step, plan } = $c; }', true],
  ['({ step }, context) => move(step, context)', false],
  ['(args, { state: { step } }) => move(step)', false],
  ['(args, context) => move(args.step, context.state.step, context.steps)', false],
  ['(args, context) => { const { step } = context.state; }', false],
  ['(args) => step(args)', false],
])('%s: %s', (source, expected) =>
  expect(usesSteps({ run: { toString: () => source } })).toBe(expected),
);

test('a first answer that is lost leaves no doubt, since no step has begun', async () => {
  const shop = openShop();
  let requests = 0;
  const { status } = await approve(
    losingAnswers({ ...threeSteps(shop), runs: [] }, () => ++requests === 1),
  );
  expect([await status(), shop.names()]).toEqual(['done', ['a', 'b', 'c']]);
});
