// Only a worker loads this, so the test runner keeps its own clock.
import { AsyncLocalStorage } from 'node:async_hooks';
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { Timer } from './clock.js';
import type { World } from './world.js';

const RealDate = Date;
const keys = new Map();
let world: World;

/** Has all code in this thread take its time and its chance from a world, and log to it. */
export function enterWorld(next: World) {
  world = next;
  keys.clear();
}

// The bundler gives these to the two copies of the engine, in place of the global one.
export const DateA = createDate(() => 0);
export const DateB = createDate(() => world.skewMs);

function createDate(offset: () => number) {
  const now = () => world.clock.epochMs + offset();
  function FakeDate(...given) {
    return given.length === 0 ? new RealDate(now()) : new RealDate(...(given as [number]));
  }
  const { prototype, parse, UTC } = RealDate;
  return Object.assign(FakeDate, { prototype, parse, UTC, now });
}

export function replaceGlobals() {
  replaceTime();
  replaceChance();
  rememberKeys();
  replaceCipher();
  // It only catches a step inside a step, which no tool here takes, and it slows every promise.
  AsyncLocalStorage.prototype.run = (_store, work) => work();
  console.log = (line) => world.record.logs.push(line);
  syncBuiltinESMExports();
}

function replaceTime() {
  const clear = (timer) => world.clock.clear(timer);
  Object.assign(globalThis, {
    Date: DateA,
    setTimeout: (fire, delay, ...args) => world.clock.set(new Timer(() => fire(...args)), delay),
    setInterval: (fire, delay) => world.clock.set(new Timer(fire, delay), delay),
    clearTimeout: clear,
    clearInterval: clear,
  });
  performance.now = () => world.clock.now;
  timers.setTimeout = async (delay, value, options) => {
    await world.clock.sleep(delay ?? 0, options?.signal);
    return value!;
  };
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException('Timed out.', 'TimeoutError')), delay);
    return controller.signal;
  };
}

function replaceChance() {
  const fraction = () => world.entropy.fraction();
  function fill(array) {
    const values = 256 ** array.BYTES_PER_ELEMENT;
    for (let index = 0; index < array.length; index++) array[index] = fraction() * values;
    return array;
  }
  const randomBytes = (size) => fill(Buffer.allocUnsafe(size));
  Math.random = fraction;
  globalThis.crypto.getRandomValues = fill;
  Object.assign(crypto, { randomBytes, randomUUID: () => randomBytes(16).toString('hex') });
}

/** The engine derives the same few keys again and again, which is slow. */
function rememberKeys() {
  const derive = crypto.hkdfSync;
  crypto.hkdfSync = (...given) => {
    const id = given.join();
    return keys.get(id) ?? keys.set(id, derive(...given)).get(id);
  };
}

/** It hides nothing, and is much faster. What is sealed still opens only with its own key. */
function replaceCipher() {
  function createCipher(_algorithm, key: Buffer) {
    const tag = key.subarray(0, 16);
    return {
      update: (data) => Buffer.from(data),
      final: () => Buffer.alloc(0),
      getAuthTag: () => tag,
      setAuthTag(given: Buffer) {
        if (!tag.equals(given)) throw new Error('It was sealed with another key.');
      },
    };
  }
  Object.assign(crypto, { createCipheriv: createCipher, createDecipheriv: createCipher });
}
