import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';

const here = (path: string) => resolve(import.meta.dirname, path);
const DATES = here('../world/replace-globals.ts');
const ADVANCE = here('../../../shared/agent/actions/advance.ts');
const WRAPPED_ADVANCE = here('../planted/advance.ts');

const bundles = new Map<boolean, string>();

/** Bundles the simulation with the product, so that no import needs real I/O during a run. */
export async function bundle({ wrapsAdvance = false }) {
  if (!bundles.has(wrapsAdvance)) bundles.set(wrapsAdvance, await runBundler(wrapsAdvance));
  return bundles.get(wrapsAdvance)!;
}

async function runBundler(wrapsAdvance: boolean) {
  const { outputFiles } = await build({
    entryPoints: [here('worker.ts')],
    write: false,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['@opentelemetry/api'],
    banner: {
      js: `import { createRequire as makeRequire } from 'node:module';
        const require = makeRequire(import.meta.url);`,
    },
    plugins: [copyModules(wrapsAdvance)],
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

/** An import with `?copy=A` gets its own copy of all that it imports, which tells time by `DateA`. */
function copyModules(wrapsAdvance: boolean): Plugin {
  return {
    name: 'copy-modules',
    setup(builder) {
      builder.onResolve({ filter: /^\./ }, ({ path: written, importer, pluginData }) => {
        const [file, query] = written.split('?');
        const suffix = query ? `?${query}` : pluginData?.suffix;
        if (!suffix) return undefined;
        const path = resolve(dirname(importer), file).replace(/\.js$/, '.ts');
        const isWrapped = wrapsAdvance && path === ADVANCE && !importer.startsWith(WRAPPED_ADVANCE);
        return { path: isWrapped ? WRAPPED_ADVANCE : path, suffix };
      });
      builder.onLoad({ filter: /\.ts$/ }, async ({ path, suffix }) => {
        if (!suffix) return undefined;
        const date = `import { Date${suffix.at(-1)} as Date } from ${JSON.stringify(DATES)};`;
        const contents = date + (await readFile(path, 'utf8'));
        return { contents, loader: 'ts', pluginData: { suffix } };
      });
    },
  };
}
