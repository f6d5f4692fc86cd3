import { spawn, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { bundleLinked, specifier, writeBundle } from '../../build/bundle/bundle.js';
import { linkPackages } from '../../build/packages/link-packages.js';
import { libraryFile } from '../../project/library.js';
import type { LocalStore } from '../store/choose-store.js';
import type { FunctionLog } from './function-log.js';

/** Starts a Node process that belongs to the stack: it is logged, has the store, and ends with it. */
export type Launch = (name: string, args: string[], environment: NodeJS.ProcessEnv) => ChildProcess;

export async function createLauncher(options: {
  root: string;
  buildDirectory: string;
  store: LocalStore;
  log: FunctionLog;
}): Promise<Launch> {
  const { root, buildDirectory, store, log } = options;
  const directory = join(buildDirectory, 'preload');
  const entry = ['join-stack', ...(store.preload ? [store.preload] : [])]
    .map((name) => `import ${specifier(libraryFile(`infra/dev/preload/${name}`))};`)
    .join('\n');
  await writeBundle(await bundleLinked({ root, entry, directory }));
  await linkPackages(buildDirectory);
  const preload = pathToFileURL(join(directory, 'index.js')).href;

  return (name, args, env) => {
    const child = spawn(process.execPath, ['--import', preload, ...args], {
      cwd: root,
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // Ctrl-C should reach only the stack, which then stops its parts in order.
      detached: process.platform !== 'win32',
    });
    for (const stream of ['stdout', 'stderr'] as const) {
      const input = child[stream];
      if (input) createInterface({ input }).on('line', (line) => log.write(name, stream, line));
    }
    return child;
  };
}
