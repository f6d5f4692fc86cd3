import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'acorn';
import type { Agent, defineAgent } from '../../shared/agent/define-agent.js';
import type { repairArgs } from '../../shared/coerce/repair-args.js';
import { bundleLinked, specifier, writeBundle } from '../build/bundle/bundle.js';
import { linkPackages } from '../build/packages/link-packages.js';
import { libraryFile } from '../project/library.js';
import { findAgentFile, findProjectModule } from '../project/project.js';

const GIVE = '__surehandGive';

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
  const entry = `import agent from ${specifier(findAgentFile(root))};
    ${seed ? `import seed from ${specifier(seed)};` : 'const seed = undefined;'}
    import { defineAgent } from ${specifier(libraryFile('shared/agent/define-agent'))};
    import { repairArgs } from ${specifier(libraryFile('shared/coerce/repair-args'))};
    ${GIVE}({ agent, seed, defineAgent, repairArgs });`;
  const directory = join(scratch, 'app');
  const built = await bundleLinked({ root, entry, directory });
  const code = wrapInFunction(built.files['index.js'] ?? '');
  await writeBundle({ ...built, files: { ...built.files, 'index.js': code } });
  await linkPackages(scratch);
  const { href } = pathToFileURL(join(directory, 'index.js'));
  const { load } = (await import(href)) as { load: (give: (app: App) => void) => Promise<void> };
  return () => new Promise((resolve, reject) => void load(resolve).catch(reject));
}

/** A copy is a call of one function, so that the code is compiled once. Each line stays in its place. */
function wrapInFunction(code: string): string {
  const { body } = parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
  let [inside, imports, done] = ['', '', 0];
  for (const { start, end } of body.filter(({ type }) => type === 'ImportDeclaration')) {
    const text = code.slice(start, end);
    inside += code.slice(done, start) + text.replace(/./g, '');
    [imports, done] = [imports + text, end];
  }
  return `export async function load(${GIVE}) {${inside}${code.slice(done)}\n}\n${imports}`;
}
