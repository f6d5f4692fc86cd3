import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { build, type BuildFailure, type Plugin } from 'esbuild';
import { libraryPlugin } from './library-plugin.js';
import { dependencyDirectories, FRAMEWORK, libraryPackage } from './library.js';

export interface BundleOptions {
  /** The project's folder. */
  root: string;
  /** The source of the entry module. */
  entry: string;
  /** The folder that the bundle is meant for. */
  directory: string;
  plugins?: Plugin[];
  external?: string[];
}

export interface Bundle {
  directory: string;
  /** Contents by file name. */
  files: Record<string, string>;
  /** The files that it was made from, apart from installed packages. */
  sources: string[];
}

// Bundled CommonJS packages, Google's clients among them, expect these three.
const COMMONJS_GLOBALS = [
  `import { createRequire as __surehandRequire } from 'node:module';`,
  `const require = __surehandRequire(import.meta.url);`,
  `const __filename = require('node:url').fileURLToPath(import.meta.url);`,
  `const __dirname = require('node:path').dirname(__filename);`,
].join(' ');

const PACKAGE = {
  private: true,
  type: 'module',
  main: 'index.js',
  dependencies: { [FRAMEWORK]: libraryPackage.dependencies[FRAMEWORK] },
};

/** Makes a runnable folder in memory, so that a failure leaves the last good one untouched. */
export async function bundle(options: BundleOptions): Promise<Bundle> {
  const { root, entry, directory, plugins = [], external = [] } = options;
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
    plugins: [libraryPlugin, ...plugins],
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: 'silent',
  }).catch(explainFailure);

  return {
    directory,
    files: {
      ...Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])),
      'package.json': `${JSON.stringify(PACKAGE, null, 2)}\n`,
    },
    sources: Object.keys(metafile.inputs)
      .filter((path) => path !== '<entry>' && !path.includes('node_modules/'))
      .map((path) => resolve(root, path)),
  };
}

export async function writeBundle({ directory, files }: Bundle): Promise<void> {
  await mkdir(directory, { recursive: true });
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFile(join(directory, name), text)),
  );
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
