import { expect, onTestFinished, test } from 'vitest';
import { startStack } from '../support/stack.js';

test("with Stripe's secret key alone, the local stack does not serve the sandbox", async () => {
  const env = { STRIPE_SECRET_KEY: 'sk_test_loopback', STRIPE_BASE_URL: 'http://127.0.0.1:1' };
  const stack = await startStack({ store: 'embedded', env });
  onTestFinished(() => stack.stop());
  const response = await fetch(`${stack.url}/webhooks/sandbox?payment=any`);
  expect([response.status, await response.text()]).toEqual([
    404,
    expect.stringContaining('Stripe is configured'),
  ]);
});
