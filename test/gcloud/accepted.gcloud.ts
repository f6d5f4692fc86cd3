import { expect, test } from 'vitest';
import { mapLimited } from '../../infra/deploy/map-limited.js';
import { copyReferenceApp, createEverySetting, plan, run } from '../deploy/run-surehand.js';

// gcloud looks for an account only once it has parsed the whole command.
const accepted = { code: 1, stderr: expect.stringContaining('active account') };

test.each([
  ['the reference app', copyReferenceApp],
  ['a project with every setting', createEverySetting],
])('gcloud accepts every command for %s', async (_name, create) => {
  const cwd = create();
  const commands = await plan(cwd);
  expect(commands.length).toBeGreaterThan(20);
  await mapLimited(commands, async (args) => {
    const result = await run('gcloud', args, { cwd, input: 'value' });
    expect.soft(result, args.join(' ')).toMatchObject(accepted);
  });
});

test('a wrong flag is caught', async () => {
  const cwd = createEverySetting();
  const args = (await plan(cwd)).find(([, verb]) => verb === 'deploy');
  expect(await run('gcloud', [...args, '--memroy=1Gi'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--memroy'),
  });
});
