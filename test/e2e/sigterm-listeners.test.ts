import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentFile, createProject, toolImports } from '../build/fixture-project.js';
import { connect } from '../support/agent.js';
import { startStack } from '../support/stack.js';

// It signals itself in the middle of its work, which then goes on for a while.
const workTool = `${toolImports}import { setTimeout as sleep } from 'node:timers/promises';
  const note = (text) => console.log('note: ' + text);
  const early = () => note('early');
  process.on('SIGTERM', early);
  const listen = {
    nothing: () => process.off('SIGTERM', early),
    once: () => process.once('SIGTERM', (signal) => note(signal)),
    promise: () => process.on('SIGTERM', () => sleep(1500).then(() => note('flushed'))),
    callback: () => process.on('SIGTERM', () => void setTimeout(() => note('flushed'), 10)),
    named: () => process.on('SIGTERM', function sendCrashResponse() { note('named'); }),
    exit: () => process.prependListener('SIGTERM', () => { note('exit'); process.exit(3); }),
    twice: () => { process.kill(process.pid, 'SIGTERM'); return sleep(50); },
    fault() {
      process.on('SIGTERM', () => { throw new Error('broken'); });
      process.on('SIGTERM', () => note('next'));
    },
  };
  export default defineTool({ name: 'work', description: 'Works.',
    parameters: z.object({ kind: z.string() }),
    async run({ kind }) {
      // An open handle, such as a pool's, must not keep the process alive.
      setInterval(() => {}, 1000);
      await listen[kind]();
      process.kill(process.pid, 'SIGTERM');
      await sleep(200);
      note('worked');
      return success('done');
    } });`;

let stack;
beforeAll(async () => {
  const files = { 'functions/agent.ts': agentFile(['work']), 'functions/work.ts': workTool };
  stack = await startStack({ store: 'embedded', project: createProject(files) });
});
afterAll(() => stack.stop());

test.each([
  ['nothing', ['worked'], 0],
  ['once', ['worked', 'early', 'SIGTERM'], 0],
  ['promise', ['worked', 'early', 'flushed'], 0],
  ['callback', ['worked', 'early', 'flushed'], 0],
  ['named', ['worked', 'early', 'named'], 0],
  ['exit', ['worked', 'exit'], 3],
  ['twice', ['worked', 'early'], 0],
  ['fault', ['worked', 'early', 'next'], 0],
])("a function's own SIGTERM listeners run after its work: %s", async (kind, notes, code) => {
  const start = stack.output().length;
  const output = () => stack.output().slice(start);
  const { body } = await connect(stack.url).request('POST', '/tools/work', { args: { kind } });

  expect(JSON.stringify(body)).toContain('"Success"');
  await expect.poll(output, { timeout: 30_000 }).toContain('[work] ended with');
  expect(output()).toContain(`[work] ended with exit code ${code}`);
  await expect.poll(() => output().match(/(?<=note: )\w+/g)).toEqual(notes);
  expect(output().includes('A SIGTERM listener failed')).toBe(kind === 'fault');
});
