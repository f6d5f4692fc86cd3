import { expect, test } from 'vitest';
import { createProject } from '../build/fixture-project.js';
import { runCli } from '../support/stack.js';

test.each([
  [['--help'], /dev .*\n.*chat .*\n.*eval .*\n.*build /],
  [['dev', '--help'], /--port N .*Default: 8080/],
  [['chat', '-h'], /surehand chat \[URL\]/],
])('%j prints help', async (args, text) => {
  expect(await runCli(args)).toEqual({ code: 0, output: expect.stringMatching(text) });
});

test.each([
  [['constructor'], 2, 'no command "constructor"'],
  [['dev', '--port', '8e3'], 2, '--port must be a number'],
  [['dev', '--store', 'mysql'], 2, '--store must be firestore or embedded'],
  [['dev', '--data', '--port'], 2, '--data needs a value'],
  [['build', '--fast'], 2, 'no option --fast'],
  [['chat', 'localhost:8080'], 2, 'URL must start with http'],
  [['dev'], 1, 'no functions/agent.ts'],
])('%j exits with %i and one line', async (args, code, text) => {
  const result = await runCli(args, { project: createProject({}) });
  expect(result).toEqual({ code, output: expect.stringMatching(/^surehand: .*\n$/) });
  expect(result.output).toContain(text);
});
