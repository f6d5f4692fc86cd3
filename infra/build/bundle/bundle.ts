import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { build, type BuildFailure, type Plugin } from 'esbuild';
import { dependencyDirectories, FRAMEWORK } from '../../project/library.js';
import { findOwner, isFile, listImporters, splitModules } from '../modules/bundled-modules.js';
import type { Draft } from '../modules/draft.js';
import { locateAtSources, LOCATION_NAMES } from '../modules/locate-modules.js';
import { findTransports } from '../needs/transports.js';
import { locatePackage } from '../packages/installed-package.js';
import { LINKED_PACKAGES } from '../packages/link-packages.js';
import { packageNameOf, packagesPlugin, type Unbundled } from '../packages/packages-plugin.js';
import { builtinsPlugin } from '../plugins/builtins-plugin.js';
import { geminiClientPlugin } from '../plugins/gemini-client-plugin.js';
import { installedLibrariesPlugin } from '../plugins/installed-libraries-plugin.js';
import { libraryPlugin } from '../plugins/library-plugin.js';
import { textPlugin } from '../plugins/text-plugin.js';
import { zodEntryPlugin } from '../plugins/zod-entry-plugin.js';
import { usesLocales, zodLocalesPlugin } from '../plugins/zod-locales-plugin.js';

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
  /** Further packages to link to, if the bundle imports them. */
  unbundled?: string[];
}

export interface Bundle extends Omit<Draft, 'modules' | 'importers'> {
  /** Copies of the files that it reads, by their paths in its folder. */
  shipped: Record<string, Buffer>;
}

// For bundled CommonJS packages. The bundler renames any `require` that a module declares itself.
const BANNER = `import { createRequire as __surehandRequire } from 'node:module'; const require = __surehandRequire(import.meta.url);`;

const PACKAGE = { private: true, type: 'module', main: 'index.js' };

/** Makes a folder that runs on this machine, in memory, so that a failure leaves the last good one. */
export async function bundle(options: BundleOptions): Promise<Bundle> {
  const draft = await draftBundle(options);
  const links = { ...findTransports(options.root, draft.modules), ...draft.links };
  return finishLocally(options.root, { ...draft, links });
}

/** For what is never deployed. It needs `linkPackages` in a folder above it. */
export function bundleLinked({ plugins = [], ...options }: BundleOptions): Promise<Bundle> {
  const all = [...plugins, installedLibrariesPlugin];
  return bundle({ ...options, plugins: all, external: LINKED_PACKAGES });
}

export function finishLocally(root: string, draft: Draft): Bundle {
  const { directory, files, sources, links, modules } = draft;
  const code = locateAtSources(root, modules);
  return { directory, files: { ...files, 'index.js': code }, shipped: {}, sources, links };
}

export async function draftBundle(options: BundleOptions): Promise<Draft> {
  const { plugins = [] } = options;
  const gemini = geminiClientPlugin();
  const trims = [zodLocalesPlugin, gemini.plugin];
  const lean = await runBundler({ ...options, plugins: [...plugins, ...trims] });
  // Only a finished bundle shows whether the project's own code needs what was left out.
  const needed = [usesLocales(lean.sources, lean.files['index.js'] ?? ''), gemini.isShared()];
  if (!needed.includes(true)) return lean;
  return runBundler({
    ...options,
    plugins: [...plugins, ...trims.filter((_, index) => !needed[index])],
  });
}

async function runBundler(options: BundleOptions): Promise<Draft> {
  const { root, entry, directory, plugins = [], external = [], packages = 'all' } = options;
  const unbundled = packages === 'all' ? packages : [...packages, ...(options.unbundled ?? [])];
  const found = new Map<string, Set<string>>();
  const { outputFiles, metafile } = await build({
    stdin: { contents: entry, resolveDir: root, sourcefile: '<entry>' },
    absWorkingDir: root,
    outfile: join(directory, 'index.js'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    banner: { js: BANNER },
    define: LOCATION_NAMES,
    external: [FRAMEWORK, ...external],
    nodePaths: dependencyDirectories,
    plugins: [
      builtinsPlugin,
      libraryPlugin,
      textPlugin,
      zodEntryPlugin,
      ...plugins,
      packagesPlugin(unbundled, found),
    ],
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
  const files = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));

  return {
    directory,
    files: { ...files, 'package.json': `${JSON.stringify(PACKAGE, null, 2)}\n` },
    modules: splitModules(root, files['index.js'] ?? '', metafile),
    importers: listImporters(metafile),
    sources: Object.keys(metafile.inputs)
      .filter((path) => isFile(path) && !findOwner(path))
      // The bundler keeps apart the imports of one file that differ in their attributes.
      .map((path) => resolve(root, path.replace(/ with \{.*\}$/, ''))),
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

export async function writeBundle({ directory, files, shipped, links }: Bundle): Promise<void> {
  await mkdir(directory, { recursive: true });
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFile(join(directory, name), text)),
  );
  for (const [path, bytes] of Object.entries(shipped)) {
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await writeFile(join(directory, path), bytes);
  }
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
  const owner = findOwner(location?.file ?? '')?.name;
  const remedy =
    owner && owner !== 'surehand'
      ? `. ${owner} cannot be bundled, so add '${owner}' to the function's cloud.packages.`
      : '';
  throw new Error(place + text + more + remedy, { cause });
}
