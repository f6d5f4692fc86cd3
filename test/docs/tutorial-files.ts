import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createProject, writeFiles } from '../build/fixture-project.js';
import { repository, runCli } from '../support/stack.js';
import { readBlocks, readDoc, readPage, readSection } from './read-page.js';

export const step = (number) => readSection(readDoc('tutorial.md'), `${number}. `);

export const findCommand = (text, start) =>
  readBlocks(text, 'sh')
    .flatMap((block) => block.split('\n'))
    .find((line) => line.startsWith(start));

/** Writes the files that a step of the tutorial has the reader write. */
export function writeStep(project, number) {
  const { samples } = readPage(step(number));
  writeFiles(project, Object.fromEntries(samples.map(({ file, code }) => [file, code])));
}

/** Follows the tutorial's first three steps, with this checkout in place of the tarball. */
export async function beginTutorial() {
  const folder = createProject({ 'node_modules/.keep': '', 'shop/.keep': '' });
  const project = join(folder, 'shop');
  const run = (command) => execFileSync('sh', ['-c', command], { cwd: project });
  symlinkSync(repository, join(folder, 'node_modules/surehand'));
  expect(await runCli(['init'], { project })).toMatchObject({ code: 0 });
  symlinkSync(join(repository, 'node_modules'), join(project, 'node_modules'));
  run(findCommand(step(1), 'rm '));
  run(findCommand(step(1), 'cp ').replace('node_modules', '../node_modules'));

  const words = findCommand(step(2), 'npx surehand ').split(' ').slice(2);
  expect(await runCli(words, { project })).toMatchObject({ code: 0 });
  run(findCommand(step(2), 'echo '));
  writeStep(project, 2);
  writeStep(project, 3);
  return project;
}
