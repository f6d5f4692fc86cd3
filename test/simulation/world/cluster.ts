// The bundler gives each `?copy` its own modules, so the instances share no module's variables.
import { defineAgent as defineAgentA } from '../../../shared/agent/define-agent.js?copy=a';
import { defineAgent as defineAgentB } from '../../../shared/agent/define-agent.js?copy=b';
import { createModel } from '../actors/model.js';
import { defineBank } from '../actors/bank.js';
import { Instance } from './instance.js';
import { createMemoryStore } from './memory-store.js';
import { linkModel } from './model-link.js';
import { CONFIRMATION_SECONDS } from './settings.js';
import { linkStore, type CommitListener } from './store-link.js';
import { linkTool } from './tool-link.js';
import type { World } from './world.js';

const DEFINERS = { A: defineAgentA, B: defineAgentB };

export type Cluster = ReturnType<typeof createCluster>;

/** Two instances of one agent over one store. One that has crashed starts again, cold. */
export function createCluster(world: World, onCommit: CommitListener) {
  const store = createMemoryStore();
  const tools = defineBank(world);
  const model = createModel(world);
  const stepsPerTurn = world.random.pick([2, 20, 20, 20]);
  const running: Record<string, ReturnType<typeof start>> = {};

  function start(name: string) {
    const instance = new Instance(name, world);
    const { handler } = DEFINERS[name]({
      tools: tools.map((tool) => linkTool(instance, tool)),
      store: linkStore(instance, store, onCommit),
      gemini: {
        apiKey: 'simulated',
        enterprise: false,
        httpOptions: { baseUrl: 'http://127.0.0.1:1', fetch: linkModel(instance, model) },
      },
      confirmByText: true,
      limits: { confirmationSeconds: CONFIRMATION_SECONDS, stepsPerTurn },
    });
    return { instance, handler };
  }

  return {
    pickInstance() {
      const name = world.random.pick(Object.keys(DEFINERS));
      if (!running[name] || running[name].instance.crashed) running[name] = start(name);
      return running[name];
    },
  };
}
