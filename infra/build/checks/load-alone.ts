import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WITH_EMPTY_STORE } from './empty-store.js';

const LOAD_SECONDS = 60;

export interface LoadFault {
  name: string;
  message: string;
  code?: string;
  /** The file of a failed system call. */
  path?: string;
  stack?: string;
  /** What the loaded code said was to blame. */
  subject?: string;
}

// A file, because a worker would inherit the flags of `node --eval`.
const LOADER = `
function report(error) {
  const { name = 'Error', message = String(error), code, path, stack, subject } = error ?? {};
  process.send({ fault: { name, message, code: code && String(code), path: path && String(path), stack, subject } });
}
process.on('uncaughtException', report);
import('./index.js').then(() => {
  // What starts at import, such as a worker, gets a moment in which to fail.
  const pass = () => process.send({});
  process.once('beforeExit', pass);
  setTimeout(pass, 200).unref();
}, report);`;

/** Imports the bundle in `directory` in a process of its own, and gives what went wrong, if any. */
export async function loadAlone(
  directory: string,
  { cwd = directory, env }: { cwd?: string; env: NodeJS.ProcessEnv },
): Promise<LoadFault | undefined> {
  const loader = join(directory, '.load.mjs');
  await writeFile(loader, LOADER);
  const child = spawn(process.execPath, [WITH_EMPTY_STORE, loader], {
    cwd,
    // These two would let it find the project's packages.
    env: { ...env, NODE_PATH: undefined, NODE_OPTIONS: undefined },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: LOAD_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  return new Promise((resolve, reject) => {
    let report: { fault?: LoadFault } | undefined;
    child.once('error', reject);
    child.once('message', (message: typeof report) => {
      report = message;
      child.kill('SIGKILL');
    });
    child.once('close', (code) => {
      const ending = child.killed
        ? { message: `loading it took over ${LOAD_SECONDS} s`, code: 'ETIMEDOUT' }
        : { message: `it exited with code ${code}` };
      resolve(report ? report.fault : { name: 'Error', ...ending });
    });
  });
}
