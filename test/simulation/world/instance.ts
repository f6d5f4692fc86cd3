import { InjectedError, type World } from './world.js';

/**
 * One life of an agent's process. Code cannot be stopped midway, so after a crash it runs on, but
 * all that it asks of the world fails and nobody hears its answers.
 */
export class Instance {
  crashed = false;
  /** Each breaks a connection that is open. */
  readonly onCrash = new Set<() => void>();

  constructor(
    readonly name: string,
    readonly world: World,
  ) {}

  crash() {
    this.crashed = true;
    for (const breakConnection of this.onCrash) breakConnection();
  }

  requireAlive() {
    if (this.crashed) throw new InjectedError('the instance has crashed');
  }
}
