import { execFileSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { buildProject } from '../infra/build/build-project.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const peers = join(here, 'peers');
const BANNER = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;
// Optional parts of the peers, which they load only on demand.
const UNUSED = [
  '@mikro-orm/*',
  '@google-cloud/storage',
  '@google-cloud/opentelemetry-*',
  '@modelcontextprotocol/*',
  '@opentelemetry/exporter-jaeger',
  '@opentelemetry/winston-transport',
];

const PEERS = ['empty', 'ai-sdk', 'genkit', 'adk'];

/** The emulator's token must not cost a peer a second copy of the library that Firestore loads. */
const sameAuthLibrary: Plugin = {
  name: 'same-auth-library',
  setup(bundler) {
    bundler.onResolve({ filter: /^google-auth-library$/ }, ({ path, kind, resolveDir }) =>
      resolveDir === peers
        ? bundler.resolve(path, { kind, resolveDir: join(peers, 'node_modules', 'google-gax') })
        : undefined,
    );
  },
};

/** The name of a function's copy that has no compile cache. */
export const withoutCache = (name: string): string => `${name} without its cache`;

/** Gives each function's folder. The peers are bundled and minified by the same esbuild. */
export async function buildContenders(): Promise<Record<string, string>> {
  installPeers();
  const { bundles } = await buildProject(join(here, 'surehand'), process.env);
  const folders = Object.fromEntries(
    [...bundles].map(([name, { directory }]) => [name, directory]),
  );
  for (const name of ['agent', 'getWeather']) {
    const bare = (folders[withoutCache(name)] = `${folders[name]}-bare`);
    cpSync(folders[name]!, bare, { recursive: true });
  }
  // As Cloud Build does.
  for (const { directory } of bundles.values())
    execFileSync('npm', ['run', 'gcp-build'], { cwd: directory, stdio: 'ignore' });
  for (const name of PEERS) {
    const folder = (folders[name] = join(peers, 'dist', name));
    await build({
      entryPoints: [join(peers, `${name}.js`)],
      outfile: join(folder, 'index.js'),
      bundle: true,
      minifyWhitespace: true,
      minifySyntax: true,
      // Genkit stores integers, whose class Google's REST client recognizes by its name.
      minifyIdentifiers: name !== 'genkit',
      platform: 'node',
      format: 'esm',
      banner: { js: BANNER },
      external: UNUSED,
      plugins: [sameAuthLibrary],
      logLevel: 'error',
    });
    await writeFile(join(folder, 'package.json'), '{ "type": "module", "main": "index.js" }');
  }
  return folders;
}

function installPeers(): void {
  const changedAt = (path: string): number =>
    statSync(join(peers, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // npm writes this file last, so an install that was cut short is made again.
  if (changedAt('node_modules/.package-lock.json') > changedAt('package-lock.json')) return;
  execFileSync('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: peers,
    stdio: 'inherit',
  });
}
