import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createProject, toolFile } from '../build/fixture-project.js';
import { plan } from '../deploy/run-surehand.js';
import { call, connect, outcomesOf, startModel } from '../support/agent.js';
import { startStack } from '../support/stack.js';

const SETS = ['bills', 'crm', 'parcels', 'stock'];

function createShop() {
  const toolset = (name) => `import { defineTool, defineToolset, success } from 'surehand';
    import * as z from 'zod';
    export default defineToolset({ name: '${name}', instructions: 'Mind the ${name}.',
      tools: Array.from({ length: 15 }, (_, at) => defineTool({
        name: '${name}' + at, description: 'Does it.', parameters: z.object({ count: z.int() }),
        confirm: at === 1 ? () => 'Sure?' : undefined,
        sweep: at === 2 ? () => ({ settled: 0 }) : undefined,
        run: ({ count }) => success({ count, at, code: 'code of ${name}' }),
      })) });`;
  return createProject({
    ...Object.fromEntries(SETS.map((name) => [`functions/${name}.ts`, toolset(name)])),
    'functions/agent.ts': `import { defineAgent } from 'surehand/agent';
      ${SETS.map((name) => `import ${name} from './${name}.js';`).join('\n')}
      export default defineAgent({ tools: [${SETS}],
        gemini: { apiKey: 'test', httpOptions: { baseUrl: process.env.MODEL_URL } } });`,
  });
}

test('sixty tools in four toolsets are five functions, each with only its own code', async () => {
  const root = createShop();
  const deploys = (await plan(root)).filter(
    ([group, verb]) => group === 'run' && verb === 'deploy',
  );
  expect(deploys.map(([, , service]) => service.split('-').at(-1))).toEqual([...SETS, 'agent']);
  expect(
    deploys
      .at(-1)
      .join()
      .match(/SUREHAND_URL_\w+/g),
  ).toHaveLength(4);
  const built = join(root, 'dist/functions');
  const holders = readdirSync(built).filter((name) =>
    readFileSync(join(built, name, 'index.js'), 'utf8').includes('code of crm'),
  );
  expect(holders).toEqual(['crm']);
});

test('a turn calls a tool of a toolset, and the local stack serves it under its own name', async () => {
  const model = await startModel([call('crm1', { count: '2' })]);
  const stack = await startStack({
    store: 'embedded',
    project: createShop(),
    env: { MODEL_URL: model.url },
  });
  onTestFinished(() => stack.stop());
  const session = await connect(`${stack.url}/agent`).open();
  const turn = await session.approve(await session.send('Go'));
  expect(outcomesOf(turn)).toEqual(['Success']);
  expect(turn.calls[0].result.result).toMatchObject({ count: 2, at: 1 });
  expect(model.last().systemInstruction.parts[0].text).toContain('Mind the crm.');

  const { request } = connect(`${stack.url}/tools`);
  expect((await request('POST', '/crm7', { args: { count: 1 } })).body.result.at).toBe(7);
  expect((await request('GET', '/crm')).body.tools).toHaveLength(15);
  expect((await request('GET', '/crm/ready')).status).toBe(200);
  expect((await request('POST', '/crm/sweep')).body).toEqual({ crm2: { settled: 0 } });
  expect((await request('POST', '/crm/tools/bills1', {})).status).toBe(404);
});

describe('a toolset whose tools have files of their own', () => {
  const create = (agentHead, options = '') =>
    createProject({
      'functions/look.ts': `${toolFile('look')}\nexport const LIMIT = 5;`,
      'functions/pay.ts': toolFile('pay', undefined, "confirm: () => 'Pay?'"),
      'functions/till.ts': `import { defineToolset } from 'surehand';
        import look from './look.js'; import pay from './pay.js';
        export default defineToolset({ name: 'till', tools: [look, pay] });`,
      'functions/agent.ts': `import { defineAgent } from 'surehand/agent';
        import till from './till.js'; ${agentHead}
        export default defineAgent({ tools: [till], ${options} });`,
    });

  test('is refused if the agent imports one of them', async () => {
    const root = create("import { LIMIT } from './look.js';", 'limits: { stepsPerTurn: LIMIT }');
    await expect(plan(root)).rejects.toThrow('which defines the tool look');
  });

  test('cannot be invoked by MCP if one of them needs the agent', async () => {
    const grants = (await plan(create('', 'mcp: {}'))).filter((args) =>
      args.includes('--role=roles/run.invoker'),
    );
    expect(grants.map((args) => /sh-([\w-]+)@/.exec(args.join())?.[1])).toEqual([
      'fn-agent',
      'tasks',
    ]);
  });
});
