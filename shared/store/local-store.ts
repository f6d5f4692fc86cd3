import type { Store } from './store.js';

type Provider = () => Store | undefined;

// Global, because the provider is loaded beside a function's bundle and shares no module with it.
const slot = Symbol.for('surehand.localStore');
const globals = globalThis as { [slot]?: Provider };

/** Puts a store in Firestore's place for this process. `undefined` takes it away again. */
export function provideLocalStore(provider: Provider | undefined): void {
  globals[slot] = provider;
}

export function findLocalStore(): Store | undefined {
  const isDeployed = process.env.K_SERVICE && !process.env.FUNCTIONS_EMULATOR;
  return isDeployed ? undefined : globals[slot]?.();
}
