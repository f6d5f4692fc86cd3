import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { libraryPlugin } from '../build/library-plugin.js';
import { requireGet, type Route } from '../dev/stack-server.js';

// The page ships as source, and is bundled when it is asked for.
const PAGE = join(
  dirname(createRequire(import.meta.url).resolve('surehand/package.json')),
  'infra/playground/page',
);
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export function playgroundRoutes(): Route[] {
  return [
    asset('/', /^\/(\?|$)/, 'text/html', () => readFile(join(PAGE, 'index.html'), 'utf8')),
    asset('', /^\/playground\.css$/, 'text/css', () => bundle('style.css')),
    asset('', /^\/playground\.js$/, 'text/javascript', () => bundle('main.ts')),
  ];
}

function asset(label: string, pattern: RegExp, type: string, read: () => Promise<string>): Route {
  return {
    label,
    pattern,
    async handle(request, response) {
      requireGet(request);
      const content = await read();
      response.writeHead(200, {
        'content-type': `${type}; charset=utf-8`,
        'content-security-policy': POLICY,
        'x-content-type-options': 'nosniff',
        'cache-control': 'no-store',
      });
      response.end(content);
    },
  };
}

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(PAGE, entry)],
    bundle: true,
    format: 'esm',
    plugins: [libraryPlugin],
    tsconfigRaw: {},
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}
