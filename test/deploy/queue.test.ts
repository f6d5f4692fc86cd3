import { expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { emptyProject } from '../../infra/deploy/cloud/cloud-state.js';
import { deploy } from '../../infra/deploy/deploy.js';
import { planOnly } from '../../infra/deploy/deployment.js';
import { readTarget } from '../../infra/deploy/target/read-target.js';
import { usesQueue } from '../../shared/agent/agent-options.js';
import { defineAgent } from '../../shared/agent/index.js';
import { defineToolset } from '../../shared/index.js';
import { agentFile, createProject, toolFile } from '../build/fixture-project.js';
import { spyTool } from '../support/agent.js';

const root = createProject({
  'functions/agent.ts': agentFile(['order']),
  'functions/order.ts': toolFile('order').replace('readOnly: true,', ''),
});
const built = await buildProject(root, process.env);
const target = readTarget(root, { project: 'demo-shop', region: 'us-central1' });
const signer = 'serviceAccount:sh-tasks@demo-shop.iam.gserviceaccount.com';

async function listCommands(options = {}, { state = {}, functions = {} } = {}) {
  const commands = [];
  const apply = async (changes) => void commands.push(...changes.map(({ args }) => args.join(' ')));
  const deployment = {
    ...planOnly({ ...target, functions }),
    state: { ...emptyProject, ...state },
  };
  await deploy({ ...deployment, apply }, built, { names: [], ...options });
  return commands.join('\n');
}

test.each([
  ['a lookup', { readOnly: true }, false],
  ['a side effect', { readOnly: false }, true],
  ['a lookup with confirm', { readOnly: true, confirm: () => 'Look?' }, true],
  ['a lookup with recover', { readOnly: true, recover() {} }, true],
])('%s decides on the queue, alone or in a toolset', (_kind, definition, expected) => {
  const tool = spyTool('act', definition);
  for (const entry of [tool, defineToolset({ name: 'shop', tools: [tool] })])
    expect(usesQueue(defineAgent({ tools: [entry] }).options)).toBe(expected);
});

test.each([{}, { only: 'provision' }])(
  'with %j, a side effect brings a queue and a sweep every minute',
  async (options) => {
    const commands = await listCommands(options);
    expect(commands).toContain('tasks queues create surehand ');
    expect(commands).toMatch(/jobs create http agent-surehand-sweep .*--schedule=\* \* \* \* \* /);
  },
);

test('queue: false is refused for an agent that needs one', async () => {
  await expect(listCommands({}, { functions: { agent: { queue: false } } })).rejects.toThrow(
    'The agent needs its queue',
  );
});

function deployed({ hasQueue = false, invokers = [] }) {
  const agent = { name: 'agent', labels: { 'surehand-deployment': 'surehand' }, secrets: [] };
  const bindings = async () => invokers.map((member) => ({ role: 'roles/run.invoker', member }));
  return {
    state: {
      services: async () => [{ ...agent, variables: hasQueue ? ['SUREHAND_QUEUE'] : [] }],
      bindings,
    },
  };
}

test.each([{ names: ['order'] }, { only: 'code' }])(
  'a deploy with %j may not leave the agent without its queue',
  async (options) => {
    await expect(listCommands(options, deployed({}))).rejects.toThrow('now needs a queue');
    expect(await listCommands(options, deployed({ hasQueue: true }))).toContain('run deploy order');
  },
);

test('code alone may be deployed once the queue is provisioned', async () => {
  expect(await listCommands({ only: 'code' }, deployed({ invokers: [signer] }))).toMatch(
    /run deploy agent .*SUREHAND_QUEUE=/,
  );
});
