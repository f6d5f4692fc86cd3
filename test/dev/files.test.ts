import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { agentFile, createProject, writeFiles } from '../build/fixture-project.js';
import { png } from '../support/files.js';
import { startStack } from '../support/stack.js';

test('files are in the data folder, outlast the stack, and do not stop a deletion once turned off', async () => {
  const project = createProject({
    'functions/agent.ts': agentFile([]).replace('tools:', 'files: true, tools:'),
  });
  let stack = await startStack({ store: 'embedded', project });
  onTestFinished(() => stack.stop());
  const client = () => createClient({ url: `${stack.url}/agent`, userId: 'ada' });
  const session = await client().createSession();
  const fileId = await session.upload(new Blob([png()]), { name: 'chair.png' });
  expect(readdirSync(join(stack.data, 'files'))).toHaveLength(1);
  expect(existsSync(join(project, '.surehand'))).toBe(false);

  await stack.stop();
  stack = await startStack({ store: 'embedded', project, data: stack.data });
  const ask = (method, path = '') =>
    fetch(`${stack.url}/agent/sessions/${session.id}${path}`, {
      method,
      headers: { 'x-user-id': 'ada' },
    });
  expect(Buffer.from(await (await ask('GET', `/files/${fileId}`)).arrayBuffer())).toEqual(png());

  writeFiles(project, { 'functions/agent.ts': agentFile([]) });
  await expect
    .poll(async () => (await ask('GET', `/files/${fileId}`)).status, { timeout: 30_000 })
    .toBe(404);
  expect((await ask('DELETE')).status).toBe(204);
}, 300_000);
