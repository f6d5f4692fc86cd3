import { randomUUID } from 'node:crypto';
import { createFirestoreStore } from 'surehand/store';
import { expect, test } from 'vitest';
import { runCli } from '../support/stack.js';
import { emulatorHost } from '../support/stores.js';

test.runIf(emulatorHost)("seed loads the sample data into the project's database", async () => {
  const projectId = `demo-${randomUUID().slice(-12)}`;
  const env = { FIRESTORE_EMULATOR_HOST: emulatorHost };
  const { code } = await runCli(['seed', '--project', projectId, '--region', 'us-central1'], {
    env,
  });
  const accounts = await createFirestoreStore({ projectId, emulatorHost }).query('accounts', {
    limit: 9,
  });
  expect([code, accounts.map(({ id }) => id)]).toEqual([0, ['B-1001', 'B-2002', 'B-3003']]);
});
