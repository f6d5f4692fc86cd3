import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool, useTestStore } from 'surehand/testing';
import processAuthorization from '../functions/payments/process-authorization.js';
import seed from '../functions/seed.js';

test('only its owner is authorized for an account', async () => {
  useTestStore();
  await seed();
  const args = { billingId: 'B-1001' };
  assert.equal((await callTool(processAuthorization, args, { userId: 'demo' })).status, 'Success');
  assert.equal((await callTool(processAuthorization, args, { userId: 'other' })).status, 'Error');
});
