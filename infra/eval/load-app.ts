import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Agent, defineAgent } from '../../shared/agent/define-agent.js';
import type { repairArgs } from '../../shared/coerce/repair-args.js';
import { bundleLinked, specifier, writeBundle } from '../build/bundle/bundle.js';
import { linkPackages } from '../build/packages/link-packages.js';
import { libraryFile } from '../project/library.js';
import { findAgentFile, findProjectModule } from '../project/project.js';

/** A project in this process, with the copy of the library that it was bundled with. */
export interface App {
  agent: Agent;
  seed?: () => Promise<void>;
  defineAgent: typeof defineAgent;
  repairArgs: typeof repairArgs;
}

/** Gives a loader. Each copy that it loads has its own variables at the top of the project's modules. */
export async function bundleApp(root: string, scratch: string): Promise<() => Promise<App>> {
  const seed = findProjectModule(root, 'seed');
  const entry = `export { default as agent } from ${specifier(findAgentFile(root))};
    ${seed ? `export { default as seed } from ${specifier(seed)};` : ''}
    export { defineAgent } from ${specifier(libraryFile('shared/agent/define-agent'))};
    export { repairArgs } from ${specifier(libraryFile('shared/coerce/repair-args'))};`;
  const directory = join(scratch, 'app');
  await writeBundle(await bundleLinked({ root, entry, directory }));
  await linkPackages(scratch);
  const { href } = pathToFileURL(join(directory, 'index.js'));
  let copies = 0;
  return () => import(`${href}?copy=${copies++}`) as Promise<App>;
}
