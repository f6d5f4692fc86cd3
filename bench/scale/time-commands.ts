// The compiled command, and MCP, in a project with a function for each tool.
import assert from 'node:assert';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createClient } from 'surehand/client';
import { repository, spawnCommand, waitUntilReady } from '../../test/support/stack.js';
import { readPeakMiB, type Scale, type Sheet } from './sheet.js';
import { count, type Shop } from './shop.js';

const CLI = join(repository, 'lib/infra/cli/main.js');
const USUAL_TOOLS = 30;
const REPORT_PEAK = `process.on('exit', () => console.error('Peak', process.resourceUsage().maxRSS))`;

function writeProject(tools: number): string {
  const root = mkdtempSync(join(tmpdir(), 'surehand-bench-'));
  const names = count(tools).map((index) => `tool${index}`);
  const parameters = [{ name: 'id', in: 'query', schema: { type: 'string' } }];
  const paths = names.map((name) => [`/${name}`, { get: { operationId: name, parameters } }]);
  const files = [
    ...names.map((name) => [
      `functions/${name}.ts`,
      `import { defineTool, success } from 'surehand'; import * as z from 'zod';
      export default defineTool({ name: '${name}', description: 'Finds an order.', readOnly: true,
        parameters: z.object({ id: z.string() }), run: (args) => success(args) });`,
    ]),
    [
      'functions/agent.ts',
      `import { defineAgent } from 'surehand/agent';
      ${names.map((name) => `import ${name} from './${name}.js';`).join('\n')}
      export default defineAgent({ tools: [${names}] });`,
    ],
    ['evals/hello.yaml', 'turns: [{ say: Hello }]\nexpect: { receipts: [] }'],
    ['package.json', '{ "type": "module" }'],
    ['api.json', JSON.stringify({ openapi: '3.1.0', paths: Object.fromEntries(paths) })],
  ];
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path!)), { recursive: true });
    writeFileSync(join(root, path!), text!);
  }
  return root;
}

async function timeCommand(sheet: Sheet, name: string, args: string[], project: string) {
  const started = performance.now();
  const flags = [`--import=data:text/javascript,${REPORT_PEAK}`, CLI];
  const cli = spawnCommand(process.execPath, [...flags, ...args], { project, input: 'Hello\n' });
  assert.equal(await cli.closed, 0, cli.output());
  const peak = Number(/Peak (\d+)/.exec(cli.output())?.[1]) / 1024;
  sheet.note(name, 'grows', performance.now() - started, peak);
}

export async function timeCommands(scale: Scale, sheet: Sheet): Promise<void> {
  const project = writeProject(USUAL_TOOLS * scale);
  const run = (name: string, ...args: string[]) =>
    timeCommand(sheet, name, [name, ...args], project);
  const started = performance.now();
  const args = [CLI, 'dev', '--port=0', '--store=embedded'];
  const dev = spawnCommand(process.execPath, args, { project });
  try {
    const url = await waitUntilReady(dev);
    sheet.note('dev: start', 'grows', performance.now() - started, readPeakMiB(dev.child.pid!));
    await timeStack(url, project, scale, sheet.watch(dev.child.pid!));
    await run('chat', `${url}/agent`);
    dev.child.kill();
    await dev.closed;
    await run('eval');
    await run('build');
    await run('deploy', '--dry-run', '--project=demo-bench', '--region=us-central1');
    await run('import', 'openapi', 'api.json', '--name=api');
    await run('init');
  } finally {
    dev.child.kill();
    rmSync(project, { recursive: true });
  }
}

async function timeStack(
  url: string,
  project: string,
  scale: Scale,
  time: ReturnType<Sheet['watch']>,
): Promise<void> {
  const session = await createClient({ url: `${url}/agent`, userId: 'demo' }).createSession();
  await time('dev: a turn', 'grows', () => session.send('Hello'));

  const mcp = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: { 'X-User-Id': 'demo' } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  const call = async () =>
    JSON.stringify(await mcp.callTool({ name: 'tool7', arguments: { id: 'A' } }));
  await time('MCP: list', 'grows', async () =>
    assert.equal((await mcp.listTools()).tools.length, USUAL_TOOLS * scale),
  );
  await time('MCP: a call', 'level', async () => assert.match(await call(), /Success/), {
    rounds: 15,
  });
  let edits = 0;
  await time('dev: from an edit to its answer', 'level', async () => {
    const file = join(project, 'functions/tool7.ts');
    const edited = `success({ edit: 'number ${++edits}' })`;
    writeFileSync(file, readFileSync(file, 'utf8').replace(/success\(.*?\)/, edited));
    assert.match(await call(), new RegExp(`number ${edits}`));
  });
  await mcp.close();
}

/** On the long session. */
export async function timeSessionCommands({ stack, long }: Shop, sheet: Sheet): Promise<void> {
  const local = [long.id, '--local', '--data', stack.data];
  const out = ['--force', '--out', join(stack.data, 'scenario.yaml')];
  await timeCommand(sheet, 'sessions show', ['sessions', 'show', ...local], stack.data);
  await timeCommand(sheet, 'sessions export', ['sessions', 'export', ...local, ...out], stack.data);
}
