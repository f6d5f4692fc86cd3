import { Clock } from './clock.js';
import { createRandom } from './random.js';
import { RunRecord } from './record.js';

/** How often each fault strikes, per chance that it has, in a run of middling roughness. */
const FAULT_RATES = {
  'crash before a commit': 0.015,
  'crash after a commit': 0.02,
  'store fails': 0.02,
  'store answer lost': 0.04,
  'store stalls': 0.005,
  'store outage': 0.005,
  'crash at a tool': 0.05,
  'tool request lost': 0.1,
  'tool answer lost': 0.12,
  'tool stalls': 0.05,
  'tool outage': 0.04,
  'check refuses': 0.08,
  'check throws': 0.04,
  'fee changes': 0.3,
  'handler throws': 0.08,
  'handler keeps throwing': 0.15,
  'tool restarts': 0.3,
  'provider busy': 0.15,
  'provider answer lost': 0.2,
  'provider applies late': 0.2,
  'lookup fails': 0.2,
  'model fails': 0.05,
  'model hangs': 0.01,
  'model babbles': 0.03,
  'request lost': 0.05,
  'answer lost': 0.08,
  'caller leaves': 0.08,
  'wakeup lost': 0.3,
  'wakeup forged': 0.2,
  'wakeup early': 0.3,
  'deliver fails': 0.15,
  'deliver answer lost': 0.1,
  'rules change': 0.3,
  'steps change': 0.7,
  'tool removed': 0.3,
  'clocks differ': 1,
};

type Fault = keyof typeof FAULT_RATES;

export const FAULTS = Object.keys(FAULT_RATES) as Fault[];

/** Its message lets a check tell the simulation's errors from the engine's own in a log. */
export class InjectedError extends Error {
  static readonly mark = 'Injected:';

  constructor(what: string) {
    super(`${InjectedError.mark} ${what}`);
  }
}

/** What the actors of one run share. */
export class World {
  readonly clock = new Clock();
  readonly record = new RunRecord(this.clock);
  readonly random;
  /** For the product's own ids and jitter, so that one more draw there moves no actor's. */
  readonly entropy;
  readonly trace: { at: number; actor: string; text: string }[] = [];
  /** How far the clock of instance B is ahead of that of A. */
  readonly skewMs: number;
  #planted;
  #rates = new Map<Fault, number>();
  #nextSend = new AbortController();
  #lastNumber = 0;

  constructor(seed: number, planted = {}) {
    this.random = createRandom(seed);
    this.entropy = createRandom(~seed);
    this.#planted = planted;
    // With every fault in every run, few runs would get far enough to meet the rare orders.
    const share = this.random.pick([0.1, 0.2, 0.4, 0.4, 0.8]);
    const roughness = this.random.pick([0.5, 1, 3]);
    for (const fault of FAULTS) {
      if (this.random.chance(share)) this.#rates.set(fault, FAULT_RATES[fault] * roughness);
    }
    this.skewMs = this.strikes('clocks differ', 'B') ? this.random.between(-2000, 2000) : 0;
    this.record.skewMs = Math.abs(this.skewMs);
    this.note('B', `is ${this.skewMs} ms ahead`);
  }

  note(actor: string, text: string) {
    this.trace.push({ at: this.clock.now, actor, text });
  }

  strikes(fault: Fault, actor: string) {
    const rate = this.#rates.get(fault);
    if (!rate || !this.random.chance(rate)) return false;
    this.record.struck.add(fault);
    this.note(actor, `FAULT: ${fault}`);
    return true;
  }

  stopFaults() {
    this.#rates.clear();
  }

  /** A place where a planted fault can wrap a part of the world. */
  seam(name: string, part) {
    return this.#planted[name]?.(part, this) ?? part;
  }

  pause(least: number, most: number, signal?: AbortSignal | null) {
    return this.clock.sleep(this.random.between(least, most), signal);
  }

  /** Until a side effect is next sent, or for `most`. Chance alone would seldom meet that moment. */
  pauseUntilSend(most: number) {
    return this.clock.sleep(most, this.#nextSend.signal).catch(() => {});
  }

  noteSend() {
    this.#nextSend.abort('sent');
    this.#nextSend = new AbortController();
  }

  /** No two inputs, remarks or calls of a run share a number, so each can be traced. */
  nextNumber() {
    return ++this.#lastNumber;
  }
}
