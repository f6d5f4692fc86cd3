import { logFault, rootLog } from './log.js';

// For work that a listener starts and does not return. An open pool would otherwise never let go.
const LINGER_MS = 1000;

type Listener = ((...args: unknown[]) => unknown) & { listener?: Listener };

/**
 * On SIGTERM: `drain`, then the process's other listeners, then exit. They wait their turn because
 * a listener often exits, or closes something that running work still needs.
 */
export function drainOnSigterm(drain: () => Promise<void>): void {
  const wrappers = new WeakSet<Listener>();
  // By wrapper, so that a second signal runs no listener twice.
  const postponed = new Map<Listener, () => unknown>();
  let shutdown: Promise<void> | undefined;

  function onSignal(): void {
    shutdown ??= shutDown();
  }

  async function shutDown(): Promise<void> {
    await drain();
    if (postponed.size === 0) process.exit(0);
    await Promise.all([...postponed.values()].map(runListener));
    setTimeout(() => process.exit(0), LINGER_MS).unref();
  }

  function postpone(original: Listener): Listener {
    const wrapper: Listener = (...args) =>
      postponed.set(wrapper, () => original.apply(process, args));
    // As on the wrappers of `once`, this lets `process.off` find it.
    wrapper.listener = original.listener ?? original;
    wrappers.add(wrapper);
    return wrapper;
  }

  function postponeOthers(): void {
    const others = (process.rawListeners('SIGTERM') as Listener[]).filter(
      (one) => one !== onSignal,
    );
    if (others.every((one) => wrappers.has(one))) return;
    // All are added again, which keeps their order.
    for (const one of others) process.off('SIGTERM', one);
    for (const one of others) process.on('SIGTERM', wrappers.has(one) ? one : postpone(one));
  }

  process.on('SIGTERM', onSignal);
  postponeOthers();
  // This event comes just before the listener is added.
  process.on('newListener', (event: string | symbol) => {
    if (event === 'SIGTERM') queueMicrotask(postponeOthers);
  });
}

async function runListener(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    logFault(rootLog, 'A SIGTERM listener failed', error);
  }
}
