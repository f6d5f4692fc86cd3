import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { build, type BuildFailure, type Plugin } from 'esbuild';
import { BUILTINS_NAMESPACE, builtinsPlugin } from './builtins-plugin.js';
import { googleClientsPlugin, UNUSED_NAMESPACE } from './google-clients-plugin.js';
import { locatePackage } from './installed-package.js';
import { libraryPlugin } from './library-plugin.js';
import { dependencyDirectories, FRAMEWORK } from './library.js';
import { packageNameOf, packagesPlugin, type Unbundled } from './packages-plugin.js';
import { LOCALES_NAMESPACE, usesLocales, zodLocalesPlugin } from './zod-locales-plugin.js';

export interface BundleOptions {
  /** The project's folder. */
  root: string;
  /** The source of the entry module. */
  entry: string;
  /** The folder that the bundle is meant for. */
  directory: string;
  plugins?: Plugin[];
  /** Packages that the caller makes available to the bundle. */
  external?: string[];
  /** Packages to link to instead of bundling. `all` by default. */
  packages?: Unbundled;
}

export interface Bundle {
  directory: string;
  /** Contents by file name. */
  files: Record<string, string>;
  /** The files that it was made from, apart from installed packages. */
  sources: string[];
  /** The folders of the packages that were left out of it, by name. */
  links: Record<string, string>;
}

// Bundled CommonJS packages, Google's clients among them, expect these three.
const COMMONJS_GLOBALS = [
  `import { createRequire as __surehandRequire } from 'node:module';`,
  `const require = __surehandRequire(import.meta.url);`,
  `const __filename = require('node:url').fileURLToPath(import.meta.url);`,
  `const __dirname = require('node:path').dirname(__filename);`,
].join(' ');

const PACKAGE = { private: true, type: 'module', main: 'index.js' };

/** Makes a runnable folder in memory, so that a failure leaves the last good one untouched. */
export async function bundle(options: BundleOptions): Promise<Bundle> {
  const { plugins = [] } = options;
  const clients = googleClientsPlugin();
  const trims = [zodLocalesPlugin, clients.plugin];
  const lean = await runBundler({ ...options, plugins: [...plugins, ...trims] });
  // Only a finished bundle shows whether the project's own code needs what was left out.
  const needed = [usesLocales(lean.sources, lean.files['index.js'] ?? ''), clients.isShared()];
  if (!needed.includes(true)) return lean;
  return runBundler({
    ...options,
    plugins: [...plugins, ...trims.filter((_, index) => !needed[index])],
  });
}

async function runBundler(options: BundleOptions): Promise<Bundle> {
  const { root, entry, directory, plugins = [], external = [], packages = 'all' } = options;
  const found = new Map<string, Set<string>>();
  const { outputFiles, metafile } = await build({
    stdin: { contents: entry, resolveDir: root, sourcefile: '<entry>' },
    absWorkingDir: root,
    outfile: join(directory, 'index.js'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    banner: { js: COMMONJS_GLOBALS },
    external: [FRAMEWORK, ...external],
    nodePaths: dependencyDirectories,
    plugins: [builtinsPlugin, libraryPlugin, ...plugins, packagesPlugin(packages, found)],
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: 'silent',
  }).catch(explainFailure);

  // Only now is it known which imports were in code that was dropped.
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => packageNameOf(path)))
    .filter((name) => found.has(name));
  const names = packages === 'all' ? imported : [...imported, ...packages];

  return {
    directory,
    files: {
      ...Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])),
      'package.json': `${JSON.stringify(PACKAGE, null, 2)}\n`,
    },
    sources: Object.keys(metafile.inputs)
      .filter((path) => path !== '<entry>' && !path.includes('node_modules/'))
      .filter((path) => !/^(\(disabled\)|<data:)/.test(path))
      .filter(
        (path) =>
          ![BUILTINS_NAMESPACE, LOCALES_NAMESPACE, UNUSED_NAMESPACE].some((name) =>
            path.startsWith(name),
          ),
      )
      .map((path) => resolve(root, path)),
    links: Object.fromEntries(names.map((name) => [name, chooseFolder(name, root, found)])),
  };
}

function chooseFolder(name: string, root: string, found: Map<string, Set<string>>): string {
  const [folder, other] = found.get(name) ?? [locatePackage(name, root)];
  if (!folder) {
    throw new Error(
      `cloud.packages names ${name}, which is not installed. Install it, and give its name with no version.`,
    );
  }
  if (other) {
    throw new Error(
      `A function needs two copies of ${name}: ${folder} and ${other}. Run npm dedupe, or add the package that brings one of them to cloud.packages.`,
    );
  }
  return folder;
}

export async function writeBundle({ directory, files, links }: Bundle): Promise<void> {
  await mkdir(directory, { recursive: true });
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFile(join(directory, name), text)),
  );
  await rm(join(directory, 'node_modules'), { recursive: true, force: true });
  for (const [name, target] of Object.entries(links)) {
    const link = join(directory, 'node_modules', name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(target, link, 'junction');
  }
}

/** A file's path as it stands in generated source. */
export function specifier(path: string): string {
  return JSON.stringify(path);
}

function explainFailure(cause: Error & Partial<BuildFailure>): never {
  const [first, ...others] = cause.errors ?? [];
  if (!first) throw cause;
  const { location, text } = first;
  const place = location ? `${location.file}:${location.line}:${location.column + 1}: ` : '';
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  throw new Error(place + text + more, { cause });
}
