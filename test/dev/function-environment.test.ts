import { expect, test } from 'vitest';
import { functionEnvironment } from '../../infra/dev/processes/function-environment.js';

const KEY = ['SUREHAND_KEY_SECRET', 'SUREHAND_KEY_SECRET_PREVIOUS'];
const VAULT = ['SUREHAND_VAULT_SECRET', 'SUREHAND_VAULT_SECRET_PREVIOUS'];
const plans = [
  { name: 'agent', kind: 'agent', cloud: {} },
  { name: 'stock', kind: 'tool', cloud: {} },
  { name: 'bank', kind: 'webhook', cloud: {} },
  { name: 'links', kind: 'webhook', cloud: { secrets: ['SUREHAND_KEY_SECRET'] } },
];

test.each([
  ['agent', [...KEY, ...VAULT]],
  ['stock', [...KEY, ...VAULT]],
  ['bank', []],
  ['links', KEY],
])('%s gets a previous secret only with the current one', async (name, secrets) => {
  const common = Object.fromEntries([...KEY, ...VAULT].map((secret) => [secret, 'value']));
  const plan = plans.find((one) => one.name === name);
  const environment = await functionEnvironment(plan, plans, { url: 'http://127.0.0.1', common });
  expect(Object.keys(environment).filter((key) => key.includes('SECRET'))).toEqual(secrets);
});
