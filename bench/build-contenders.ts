import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildProject } from '../infra/build/build-project.js';

const here = fileURLToPath(new URL('.', import.meta.url));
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

/** Gives each function's folder. The peers are bundled and minified by the same esbuild. */
export async function buildContenders(): Promise<Record<string, string>> {
  const peers = join(here, 'peers');
  if (!existsSync(join(peers, 'node_modules'))) {
    execFileSync('npm', ['ci', '--ignore-scripts', '--legacy-peer-deps'], {
      cwd: peers,
      stdio: 'inherit',
    });
  }
  const { bundles } = await buildProject(join(here, 'surehand'), process.env);
  const folders = Object.fromEntries(
    [...bundles].map(([name, { directory }]) => [name, directory]),
  );
  for (const name of ['empty', 'ai-sdk', 'genkit', 'adk']) {
    const folder = (folders[name] = join(peers, 'dist', name));
    await build({
      entryPoints: [join(peers, `${name}.js`)],
      outfile: join(folder, 'index.js'),
      bundle: true,
      minify: true,
      platform: 'node',
      format: 'esm',
      banner: { js: BANNER },
      external: UNUSED,
      logLevel: 'error',
    });
    await writeFile(join(folder, 'package.json'), '{ "type": "module", "main": "index.js" }');
  }
  return folders;
}
