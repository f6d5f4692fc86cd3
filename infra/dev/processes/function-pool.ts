import type { Socket } from 'node:net';
import { join } from 'node:path';
import { HttpProblem } from '../../../shared/http/problem.js';
import { findPackage } from '../../build/packages/link-packages.js';
import { FRAMEWORK } from '../../project/library.js';
import { connectSocket } from '../connect-socket.js';
import type { LiveBuild } from '../watch/live-build.js';
import type { Launch } from './create-launcher.js';
import { functionEnvironment, type StackEnvironment } from './function-environment.js';
import { FunctionProcess } from './function-process.js';

interface PoolOptions {
  build: LiveBuild;
  launch: Launch;
  environment: StackEnvironment;
  print: (text: string) => void;
}

/** Runs each function on demand, from its newest good build. */
export class FunctionPool {
  readonly #options: PoolOptions;
  readonly #current = new Map<string, { process: FunctionProcess; version: string }>();
  /** Includes replaced processes that are still finishing their requests. */
  readonly #alive = new Set<FunctionProcess>();
  #isStopped = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** The functions' names, after any rebuild that is due. */
  async list(): Promise<string[]> {
    const { build } = this.#options;
    if (!this.#isStopped) await build.refresh();
    for (const name of this.#current.keys()) if (!build.functions.has(name)) this.#retire(name);
    return [...build.functions.keys()];
  }

  /** Connects before anything is sent, so that replacing a dead process repeats no request. */
  async connect(
    name: string,
    attemptsLeft = 2,
  ): Promise<{ socket: Socket } & Pick<FunctionProcess, 'pid' | 'ended'>> {
    const process = await this.#ensureRunning(name);
    const port = await process.port.catch((error: Error) => {
      if (process.wasStopped) return undefined;
      throw new HttpProblem(
        502,
        'unavailable',
        `${name} did not start: ${error.message}. See the stack's output.`,
      );
    });
    const socket = port && (await connectSocket(port).catch(() => undefined));
    if (socket) return { socket, pid: process.pid, ended: process.ended };
    if (this.#current.get(name)?.process === process) this.#retire(name);
    if (attemptsLeft > 0) return this.connect(name, attemptsLeft - 1);
    throw new HttpProblem(502, 'unavailable', `${name} accepts no connection.`);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#alive].map((process) => process.stop()));
  }

  async #ensureRunning(name: string): Promise<FunctionProcess> {
    const { build, launch, print } = this.#options;
    const built = build.functions.get(name);
    if (!built) throw new HttpProblem(404, 'not_found', `There is no function ${name}.`);
    const plans = [...build.functions.values()].map(({ plan }) => plan);
    const environment = await functionEnvironment(built.plan, plans, this.#options.environment);
    if (this.#isStopped) throw new HttpProblem(503, 'unavailable', 'The stack is stopping.');
    const version = [built.digest, ...Object.keys(environment)].join();
    const current = this.#current.get(name);
    if (current?.version === version) return current.process;

    this.#retire(name);
    const framework = join(findPackage(FRAMEWORK), 'build/src/main.js');
    const args = [
      framework,
      '--target=handler',
      '--signature-type=http',
      `--source=${built.directory}`,
    ];
    const process = new FunctionProcess(launch(name, args, environment));
    this.#current.set(name, { process, version });
    this.#alive.add(process);
    void process.ended.then((ending) => {
      this.#alive.delete(process);
      if (this.#current.get(name)?.process === process) this.#current.delete(name);
      if (!process.wasStopped)
        print(`[${name}] ended with ${ending}. Its next request restarts it.`);
    });
    return process;
  }

  #retire(name: string): void {
    void this.#current.get(name)?.process.stop();
    this.#current.delete(name);
  }
}
