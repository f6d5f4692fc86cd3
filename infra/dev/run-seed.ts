import { once } from 'node:events';
import { join, relative } from 'node:path';
import { bundleLinked, specifier, writeBundle } from '../build/bundle/bundle.js';
import { findProjectModule } from '../project/project.js';
import type { Launch } from './processes/create-launcher.js';

/** Runs the default export of `functions/seed.ts`, if the project has one. */
export async function runSeed(options: {
  root: string;
  buildDirectory: string;
  environment: NodeJS.ProcessEnv;
  launch: Launch;
  signal?: AbortSignal;
}): Promise<void> {
  const { root, buildDirectory, environment, launch, signal } = options;
  const file = findProjectModule(root, 'seed');
  if (!file) return;
  const directory = join(buildDirectory, 'seed');
  const entry = `import seed from ${specifier(file)};
    try {
      await seed();
      process.exit(0);
    } catch (error) {
      process.send(String(error?.message ?? error), () => process.exit(1));
    }`;
  await writeBundle(await bundleLinked({ root, entry, directory }));

  const child = launch('seed', [join(directory, 'index.js')], environment);
  let reason: string | undefined;
  child.once('message', (message: string) => (reason = message));
  try {
    await once(child, 'close', { signal });
  } finally {
    child.kill('SIGKILL');
  }
  if (child.exitCode !== 0) {
    reason ??= `it ended with ${child.signalCode ?? `code ${child.exitCode}`}.`;
    throw new Error(`${relative(root, file)} failed: ${reason}`);
  }
}
