import { execFileSync, spawn } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createProject, writeFiles } from '../build/fixture-project.js';
import { png } from '../support/files.js';
import { cliArguments, repository, runCli, startStack } from '../support/stack.js';
import { readBlocks } from './read-page.js';
import { readDoc, readFiles, readSection } from './tutorial-files.js';

const page = readDoc('tutorial.md');
const step = (number) => readSection(page, `${number}. `);
const findCommand = (text, start) =>
  readBlocks(text, 'sh')
    .flatMap((block) => block.split('\n'))
    .find((line) => line.startsWith(start));
const TYPED = /^(?:you>|Approve\? \[y\/N\]) (.+)$/;

/** The project as it stands after these steps. */
async function followSteps(...numbers) {
  const project = createProject({});
  expect(await runCli(['init'], { project })).toMatchObject({ code: 0 });
  symlinkSync(join(repository, 'node_modules'), join(project, 'node_modules'));
  execFileSync('sh', ['-c', findCommand(step(1), 'rm ')], { cwd: project });
  for (const number of numbers) writeFiles(project, readFiles(step(number)));
  return project;
}

async function openChat(project) {
  const stack = await startStack({ store: 'embedded', project });
  onTestFinished(() => stack.stop());
  const chat = spawn(process.execPath, [...cliArguments, 'chat', `${stack.url}/agent`]);
  onTestFinished(() => void chat.kill());
  let unread = '';
  chat.stdout.setEncoding('utf8').on('data', (text) => (unread += text));

  /** Types what a listing has the reader type, and waits for each of its other lines in turn. */
  async function play(listing) {
    for (const line of listing.trimEnd().split('\n')) {
      const typed = TYPED.exec(line)?.[1];
      if (typed) {
        chat.stdin.write(`${typed}\n`);
        continue;
      }
      await vi.waitFor(() => expect(unread).toContain(`${line}\n`), 20_000);
      unread = unread.slice(unread.indexOf(`${line}\n`) + line.length);
    }
  }
  const readSessionId = () => vi.waitFor(() => /Session ([\w-]+)[,\n]/.exec(unread)[1], 20_000);
  return { url: stack.url, play, readSessionId };
}

let finished;
beforeAll(async () => {
  finished = await followSteps(2, 5, 6);
  execFileSync('sh', ['-c', findCommand(step(5), 'echo ')], { cwd: finished });
});

test('the approval and the rule go as the page shows', async () => {
  const { play } = await openChat(await followSteps(2));
  await play(readBlocks(step(3), 'text')[0]);
  await play(readBlocks(step(4), 'text')[0]);
});

test('the refund waits for the bank, whose webhook takes only the right token', async () => {
  const { url, play } = await openChat(finished);
  const [untilPending, afterWebhook] = readBlocks(step(5), 'text');
  const [, path, header, token, body] =
    /^curl http:\/\/127\.0\.0\.1:8080(\S+) -H '(\S+): (\S+)' -d (\S+)$/.exec(
      findCommand(step(5), 'curl '),
    );
  const post = async (token) =>
    (await fetch(url + path, { method: 'POST', headers: { [header]: token }, body })).status;

  expect(await post(token)).toBe(404);
  await play(untilPending);
  expect(await post('a guess')).toBe(403);
  expect(await post(token)).toBe(200);
  await play(afterWebhook);
});

test('the dry run begins with the summary on the page', async () => {
  const flags = findCommand(step(7), 'npm run deploy').split(' -- ')[1].split(' ');
  expect(flags).toContain('--dry-run');
  const { code, output } = await runCli(['deploy', ...flags], { project: finished });
  expect(output).toContain(readBlocks(step(7), 'text')[0]);
  expect(code).toBe(0);
});

test("a photo reaches the tool by the page's commands", async () => {
  const project = await followSteps(2, 5, 8);
  execFileSync('sh', ['-c', findCommand(step(5), 'echo ')], { cwd: project });
  writeFileSync(join(project, 'chair.png'), png());
  const { url, readSessionId } = await openChat(project);
  const [address, upload, send] = readBlocks(step(8), 'sh')[0]
    .replace('http://127.0.0.1:8080', url)
    .replace('SESSION_ID', await readSessionId())
    .split('\n');
  const run = (command) =>
    JSON.parse(execFileSync('sh', ['-c', `${address}\n${command} -s`], { cwd: project }));

  const { receipts } = run(send.replace('FILE_ID', run(upload).fileId));
  expect(receipts).toMatchObject([{ status: 'done', text: /receipt `(.+)`/.exec(step(8))[1] }]);
});
