import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { addToAgent } from '../../infra/import/add-to-agent.js';
import { agentFile, createProject, toolFile, writeFiles } from '../build/fixture-project.js';
import { runCli, startStack } from '../support/stack.js';
import { oddDocument } from './odd-document.js';
import { listTypeFaults, startService, useProjects } from './support.js';

const { importDocument } = useProjects();
const SHOP = readFileSync(new URL('shop.yaml', import.meta.url), 'utf8');
const IMPORT = ['import', 'openapi', 'shop.yaml', '--name', 'shop', '--add'];
const withRules = (rules) => `import { defineImportedToolset } from 'surehand/import';
  import operations from './operations.js';
  export default defineImportedToolset({ name: 'shop', operations, ${rules} });`;

// test/package/run does the same with a toolset that is declared whole.
test('three commands lead from a document to an approved write, with tools on demand', async () => {
  const more = [...Array(20).keys()].map((n) => `\n  /n${n}: { get: {} }`).join('');
  const { url, requests } = await startService();
  const project = createProject({
    'shop.yaml': SHOP.replace('paths:', `paths:${more}`),
    '.env': `SHOP_URL=${url}\nSHOP_TOKEN=t`,
  });
  expect(await runCli(IMPORT, { project })).toMatchObject({ code: 0 });
  const stack = await startStack({ store: 'embedded', project });
  onTestFinished(() => stack.stop());
  const input = 'Refund 5 of order A-17\ny\n';
  const { output } = await runCli(['chat', `${stack.url}/agent`, '--roles', 'staff'], { input });
  expect(output).toContain('Done, as you approved');
  expect(requests).toMatchObject([
    { url: '/orders/A-17/refunds', body: '{"amount":5}', headers: { authorization: 'Bearer t' } },
  ]);
}, 180_000);

test('only the toolset holds the runtime, and the build fails once a filled parameter is gone', async () => {
  const project = createProject({
    'shop.yaml': SHOP,
    'functions/weather.ts': toolFile('weather'),
    'functions/agent.ts': agentFile(['weather']),
    'functions/shop/toolset.ts': withRules(
      'tools: { listOrders: { fill: { customerId: () => "c" } } }',
    ),
  });
  await runCli(IMPORT, { project });
  const { bundles } = await buildProject(project, process.env);
  const holders = (text) =>
    [...bundles].filter(([, { files }]) => files['index.js'].includes(text)).map(([name]) => name);
  expect(holders('one segment of a path')).toEqual(['shop']);
  expect(holders('StreamableHTTPClientTransport')).toEqual([]);
  expect(holders('json-schema-ref-parser')).toEqual([]);

  writeFiles(project, { 'shop.yaml': SHOP.replace('name: customerId', 'name: customer') });
  expect((await runCli(IMPORT, { project })).output).toContain(
    'Changed listOrders: its parameters',
  );
  await expect(buildProject(project, process.env)).rejects.toThrow('fills customerId');
}, 180_000);

test("generated code passes the type check, and types the user's file", async () => {
  const [odd, shop] = [await importDocument(oddDocument), await importDocument(SHOP)];
  writeFiles(shop.folder, {
    'right.ts': withRules(`tools: {
      listOrders: { fill: { customerId: ({ userId }) => userId }, select: (all) => all.map(({ id }) => id) },
      createOrder: { fill: { body: { customerId: async ({ userId }) => userId } } },
      refundOrder: { confirm: ({ body }) => body.amount.toFixed(2), lock: ({ orderId }) => orderId },
      cancelOrder: false,
    }`),
    'operation.ts': withRules('tools: { gone: {} }'),
    'parameter.ts': withRules('tools: { getOrder: { fill: { gone: () => 1 } } }'),
    'result.ts': withRules('tools: { getOrder: { select: (order) => order.id.gone } }'),
    'step.ts': `import shop from './operations.js'; void shop.refundOrder({ orderId: 'A', body: {} });`,
  });
  const names = ['toolset', 'right', 'operation', 'parameter', 'result', 'step'];
  const files = [
    join(odd.folder, 'toolset.ts'),
    ...names.map((name) => join(shop.folder, `${name}.ts`)),
  ];
  const faulty = listTypeFaults(files).map((fault) =>
    /gone|amount/.test(fault) ? fault.split(' ')[0] : fault,
  );
  expect(faulty).toEqual(['operation.ts', 'parameter.ts', 'result.ts', 'step.ts']);
}, 180_000);

test.each([
  [['import', 'graphql', 'a', '--name', 'a'], 2, 'KIND must be openapi or mcp'],
  [['import', 'openapi', 'a.yaml'], 2, '--name is needed'],
  [['import', 'openapi', 'a.yaml', '--name', '../up'], 2, '--name must be a letter'],
  [['import', 'openapi', 'a.yaml', '--name', 'shop'], 1, 'Cannot read a.yaml'],
  [['import', 'mcp', 'a.yaml', '--name', 'shop'], 2, 'must start with http'],
])('%j exits with %i and one line', async (args, code, text) => {
  const result = await runCli(args, { project: createProject({}) });
  expect(result).toEqual({ code, output: expect.stringMatching(/^surehand: .*\n$/) });
  expect(result.output).toContain(text);
});

test.each([
  [agentFile([]), false],
  [`${agentFile([])}\nconst other = { tools: [] };`, true],
  [agentFile([]).replace('tools: []', 'tools'), true],
])("the agent's file is left alone unless that is asked for and plain", (source, isWanted) => {
  const project = createProject({ 'functions/agent.ts': source });
  expect(addToAgent(project, 'my-shop', isWanted)[0]).toContain('list myShopTools in tools');
  expect(readFileSync(join(project, 'functions/agent.ts'), 'utf8')).toBe(source);
});
