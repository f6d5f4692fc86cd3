import * as engineA from './engine.js?copy=A';
import * as engineB from './engine.js?copy=B';
import { linkModel } from './model-link.js';
import { CONFIRMATION_MS } from './settings.js';
import { linkStore } from './store-link.js';
import { linkTool } from './tool-link.js';
import { InjectedError, type World } from './world.js';

const ENGINES = { A: engineA, B: engineB };

/**
 * One life of an agent's process. Code cannot be stopped midway, so after a crash it runs on, but
 * all that it asks of the world fails and nobody hears its answers.
 */
export class Instance {
  crashedAt = Infinity;
  /** Each breaks a connection that is open. */
  readonly onCrash = new Set<() => void>();
  lastAnswer = { servedAt: 0, answeredAt: -1 };
  agent;

  constructor(
    readonly name: string,
    readonly world: World,
    readonly engine,
  ) {}

  get crashed() {
    return this.crashedAt < Infinity;
  }

  crash() {
    this.crashedAt = Math.min(this.crashedAt, this.world.clock.now);
    for (const breakConnection of this.onCrash) breakConnection();
  }

  requireAlive() {
    if (this.crashed) throw new InjectedError('the instance has crashed');
  }
}

/** Two instances of one agent over one store. One that has crashed starts again, cold. */
export function createCluster(world: World, app, onCommit) {
  const stepsPerTurn = world.random.pick([2, 20, 20, 20]);
  const running: Record<string, Instance> = {};

  /** For `deliver` and `onInboxItem`, which are slow and may fail before or after they have acted. */
  const linkHook = (instance: Instance, hook) => async (message) => {
    instance.requireAlive();
    await world.pause(1, 300);
    if (world.strikes('deliver fails', instance.name)) throw new InjectedError('a hook failed');
    hook(message);
    if (world.strikes('deliver answer lost', instance.name))
      throw new InjectedError('a hook threw');
  };

  function start(name: string) {
    const instance = new Instance(name, world, ENGINES[name]);
    instance.agent = instance.engine.defineAgent({
      tools: app.listTools().map((tool) => linkTool(instance, app, tool)),
      store: linkStore(instance, world.seam('store', app.store), onCommit),
      gemini: {
        apiKey: 'simulated',
        enterprise: false,
        httpOptions: {
          baseUrl: 'http://127.0.0.1:1',
          fetch: linkModel(instance, world.seam('model', app.model)),
        },
      },
      authenticate: instance.engine.backendAuth(),
      confirmByText: true,
      audit: { roles: ['staff'] },
      limits: { confirmationSeconds: CONFIRMATION_MS / 1000, stepsPerTurn },
      deliver: linkHook(instance, world.seam('deliver', app.deliver)),
      onInboxItem: linkHook(instance, app.onInboxItem),
    });
    return instance;
  }

  return {
    pickInstance() {
      const name = world.random.pick(Object.keys(ENGINES));
      if (!running[name] || running[name].crashed) running[name] = start(name);
      return running[name];
    },
    /** As a deploy of the agent does. */
    replaceInstances() {
      for (const instance of Object.values(running)) instance.crash();
    },
  };
}
