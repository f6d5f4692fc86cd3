import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { agentFile, createProject, toolImports } from '../build/fixture-project.js';
import { connect } from './agent.js';
import { followMessage } from './durability.js';
import { startStack } from './stack.js';

// Its side effect is a request to the test. Given a session, it ends that one's lease instead.
const payTool = `${toolImports}import { commit } from 'surehand/store';
  export default defineTool({ name: 'pay', description: 'Pays.',
    parameters: z.object({ session: z.string().optional() }),
    async run({ session: id }, { idempotencyKey: body }) {
      const data = { leaseUntil: new Date(0) };
      if (id) await commit([{ operation: 'update', collection: 'surehandSessions', id, data }]);
      else await fetch(process.env.GATEWAY_URL, { method: 'POST', body });
      return success('paid');
    } });`;

/** A built agent and one tool, whose model and gateway wait at each point for `world.onPoint`. */
export async function startCrashStack(store) {
  const world = { charges: [], lastPrompt: undefined, onPoint: async () => {} };
  const gateway = createServer(async (request, response) => {
    world.charges.push(await text(request));
    await world.onPoint('during the call');
    response.end();
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  const model = await startGeminiServer(async (request) => {
    world.lastPrompt = request.body;
    const answer = followMessage(request);
    await world.onPoint(answer.parts[0].functionCall ? 'before the call' : 'after the call');
    return answer;
  });
  const stack = await startStack({
    store,
    project: createProject({
      'functions/agent.ts': agentFile(['pay']),
      'functions/pay.ts': payTool,
    }),
    env: {
      GEMINI_API_KEY: 'test',
      GOOGLE_GEMINI_BASE_URL: model.url,
      GATEWAY_URL: `http://127.0.0.1:${gateway.address().port}`,
    },
  });
  const root = connect(stack.url);
  const endings = (name) =>
    stack.output().match(new RegExp(`(?<=\\[${name}\\] ended with )[^.]+`, 'g')) ?? [];

  /** Sends the signal, and gives a function that waits for the process to end, and says how. */
  async function signal(name, kind) {
    const { functions } = (await root.request('GET', '/status')).body;
    const before = endings(name).length;
    process.kill(functions.find((running) => running.name === name).pid, kind);
    return async () => {
      await expect.poll(() => endings(name)[before], { timeout: 30_000 }).toBeDefined();
      return endings(name)[before];
    };
  }

  return {
    url: stack.url,
    world,
    agent: connect(`${stack.url}/agent`),
    signal,
    kill: async (name) => (await signal(name, 'SIGKILL'))(),
    /** Does `act` the first time that a turn comes to `point`. */
    at(point, act) {
      world.charges = [];
      world.onPoint = async (reached) => {
        if (reached !== point) return;
        world.onPoint = async () => {};
        await act();
      };
    },
    endLease: ({ id }) => root.request('POST', '/tools/pay', { args: { session: id } }),
    async stop() {
      await stack.stop();
      await model.close();
      gateway.close().closeAllConnections();
    },
  };
}
