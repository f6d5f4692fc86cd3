import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { startRelay } from './relay.js';

const FRAMEWORK = fileURLToPath(
  new URL('../node_modules/@google-cloud/functions-framework/build/src/main.js', import.meta.url),
);
const PRELOAD = fileURLToPath(new URL('listen-on-loopback.cjs', import.meta.url));

export interface RunningFunction {
  url: string;
  pid: number;
  /** Resident memory, now and at its peak. */
  memory(): { mebibytes: number; peak: number };
  /** The end of what it wrote to standard error. */
  errors(): string;
  /** Has a script that was preloaded into it answer. */
  ask<Answer>(): Promise<Answer>;
  /** Lets it end by itself, which is when Node writes a profile. */
  exit(): Promise<void>;
  stop(): Promise<void>;
}

export interface StartOptions {
  nodeFlags?: string[];
  /** The one core that it may use. */
  core?: number;
}

/** Starts a folder under functions-framework, as Cloud Run does, and resolves once it listens. */
export async function startFunction(
  folder: string,
  env: NodeJS.ProcessEnv,
  { nodeFlags = [], core }: StartOptions = {},
): Promise<RunningFunction> {
  const [command, ...args] = [
    ...(core === undefined ? [] : ['taskset', '--cpu-list', String(core)]),
    process.execPath,
    ...nodeFlags,
    '--require',
    PRELOAD,
    FRAMEWORK,
    '--target=handler',
    `--source=${folder}`,
  ];
  const child = spawn(command, args, {
    env: { PORT: '0', ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let errors = '';
  child.stderr!.on('data', (text) => (errors = (errors + text).slice(-4000)));
  const [exited, closed] = [once(child, 'exit'), once(child, 'close')];
  const [port] = await Promise.race([once(child, 'message'), closed.then(() => [undefined])]);
  if (!port) throw new Error(`${folder} did not start: ${errors}`);
  return {
    url: `http://127.0.0.1:${port}`,
    pid: child.pid!,
    errors: () => errors,
    memory() {
      const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
      const read = (field: string): number =>
        Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
      return { mebibytes: read('VmRSS'), peak: read('VmHWM') };
    },
    async ask() {
      child.send({});
      return (await once(child, 'message'))[0];
    },
    async exit() {
      child.disconnect();
      await exited;
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

/** An address that starts its function with the first request, as Cloud Run's front end does. */
export async function startOnDemand(
  start: () => Promise<RunningFunction>,
): Promise<Pick<RunningFunction, 'url' | 'stop'>> {
  let starting: Promise<RunningFunction> | undefined;
  const relay = await startRelay(async () => (await (starting ??= start())).url);
  return {
    url: relay.url,
    async stop() {
      relay.close();
      await (await starting)?.stop();
    },
  };
}

export async function post(
  url: string,
  body: object,
  userId = 'demo',
  more: Record<string, string> = {},
): Promise<Record<string, unknown>> {
  const headers = { 'content-type': 'application/json', 'x-user-id': userId, ...more };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Record<string, unknown>;
}
