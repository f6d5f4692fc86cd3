const { setImmediate } = globalThis;
const START = Date.UTC(2030, 0, 1);

/** As much of Node's `Timeout` as its callers use. */
export class Timer {
  at = 0;
  keepsAlive = true;
  constructor(
    readonly fire: () => void,
    readonly every?: number,
  ) {}
  ref = () => Object.assign(this, { keepsAlive: true });
  unref = () => Object.assign(this, { keepsAlive: false });
}

/** Time passes only when nothing else can happen, and then jumps to the next timer. */
export class Clock {
  /** Milliseconds since the run began. */
  now = 0;
  /** The next to fire is last. */
  #timers: Timer[] = [];
  #whenIdle?: () => void;

  get epochMs() {
    return START + this.now;
  }

  set(timer: Timer, delay = 0) {
    timer.at = this.now + Math.max(1, Math.trunc(delay) || 0);
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return timer;
  }

  clear(timer?: Timer) {
    const index = this.#timers.indexOf(timer!);
    if (index >= 0) this.#timers.splice(index, 1);
  }

  sleep(delay: number, signal?: AbortSignal | null) {
    return new Promise<void>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => (this.clear(timer), reject(signal!.reason));
      const wake = () => (signal?.removeEventListener('abort', abort), resolve());
      const timer = this.set(new Timer(wake), delay);
      signal?.addEventListener('abort', abort);
    });
  }

  /** Waits until nothing is under way, and then jumps ahead. The agent's own timers fire late. */
  async skip(delay: number) {
    await new Promise<void>((resolve) => (this.#whenIdle = resolve));
    this.#whenIdle = undefined;
    this.now += delay;
  }

  /** Fires timers until none would keep a process alive. Gives false if `most` were not enough. */
  run(most: number) {
    return new Promise<boolean>((resolve) => {
      const fireNext = () => {
        const isIdle = !this.#timers.some(({ keepsAlive }) => keepsAlive);
        if (most-- === 0 || (isIdle && !this.#whenIdle)) return resolve(isIdle);
        // A real immediate runs only after every promise that this timer settles.
        setImmediate(fireNext);
        if (isIdle) return this.#whenIdle!();
        const timer = this.#timers.pop()!;
        this.now = Math.max(this.now, timer.at);
        if (timer.every !== undefined) this.set(timer, timer.every);
        timer.fire();
      };
      setImmediate(fireNext);
    });
  }
}
