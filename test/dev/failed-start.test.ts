import { expect, test } from 'vitest';
import { agentFile, createProject } from '../build/fixture-project.js';
import { runCli } from '../support/stack.js';

test.each([
  [
    'functions/seed.ts failed: no rows',
    { 'functions/seed.ts': `export default async () => { throw new Error('no rows'); };` },
  ],
  ['SUREHAND_KEY_SECRET must be at least 32', { '.env': 'SUREHAND_KEY_SECRET=short' }],
  ['SUREHAND_VAULT_SECRET_PREVIOUS must be', { '.env': 'SUREHAND_VAULT_SECRET_PREVIOUS=short' }],
  ['Cannot keep data in', { '.surehand': 'a file' }],
])('the stack ends with "%s"', async (text, files) => {
  const project = createProject({ 'functions/agent.ts': agentFile([]), ...files });
  const { code, output } = await runCli(['dev', '--port', '0', '--store', 'embedded'], { project });
  expect(code).toBe(1);
  expect(output.trim().split('\n').at(-1)).toContain(`surehand: ${text}`);
});
