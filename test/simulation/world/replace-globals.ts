// Only a worker loads this, so the test runner keeps its own clock.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { Timer } from './clock.js';
import type { World } from './world.js';

const RealDate = Date;

/** Has all code in this thread take its time and its chance from `current()`, and log to it. */
export function replaceGlobals(current: () => World) {
  replaceTime(current);
  replaceChance(current);
  console.log = (line) => current().record.logs.push(line);
  syncBuiltinESMExports();
}

function replaceTime(current: () => World) {
  const now = () => current().clock.epochMs;
  function FakeDate(...given) {
    return given.length === 0 ? new RealDate(now()) : new RealDate(...(given as [number]));
  }
  const { prototype, parse, UTC } = RealDate;
  const clear = (timer) => current().clock.clear(timer);
  Object.assign(globalThis, {
    Date: Object.assign(FakeDate, { prototype, parse, UTC, now }),
    setTimeout: (fire, delay, ...args) =>
      current().clock.set(new Timer(() => fire(...args)), delay),
    setInterval: (fire, delay) => current().clock.set(new Timer(fire, delay), delay),
    clearTimeout: clear,
    clearInterval: clear,
  });
  performance.now = () => current().clock.now;
  timers.setTimeout = async (delay, value, options) => {
    await current().clock.sleep(delay ?? 0, options?.signal);
    return value!;
  };
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException('Timed out.', 'TimeoutError')), delay);
    return controller.signal;
  };
}

function replaceChance(current: () => World) {
  const fraction = () => current().entropy.fraction();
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
