import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { sendJson } from '../../../shared/http/create-handler.js';
import { bundleForBrowser } from '../../build/bundle/bundle-for-browser.js';
import type { Health, ProjectView } from '../../playground/page/stack-api.js';
import { libraryFile, packageDirectory } from '../../project/library.js';
import type { FunctionLog } from '../processes/function-log.js';
import { requireGet, type Route } from '../server/stack-server.js';
import type { LiveBuild } from '../watch/live-build.js';
import { suggestMessages } from './suggest-messages.js';

interface PlaygroundOptions {
  root: string;
  build: LiveBuild;
  log: FunctionLog;
  store: string;
  model: string;
}

// The page ships as source, and is bundled when it is asked for.
const PAGE = join(packageDirectory, 'infra/playground/page');
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The page takes parts of the chat and the inbox, which an installed package has in `lib`. */
const sharedParts: Plugin = {
  name: 'surehand-parts',
  setup(build) {
    build.onResolve({ filter: /^(\.\.\/){3}shared\// }, ({ path }) => ({
      path: libraryFile(path.replace(/^(\.\.\/)+|\.js$/g, '')),
    }));
  },
};

export function playgroundRoutes({ root, build, log, store, model }: PlaygroundOptions): Route[] {
  function readHealth(): Health {
    return { buildId: build.id, buildError: build.error, faults: log.faults };
  }
  function readProject(): ProjectView {
    const tools = build.project?.tools.map(({ manifest }) => manifest) ?? [];
    return { model, store, tools, suggestions: suggestMessages(root, tools) };
  }
  return [
    asset('/', /^\/(\?|$)/, 'text/html', () => readFile(join(PAGE, 'index.html'), 'utf8')),
    asset('', /^\/playground\.css$/, 'text/css', () => bundle('style.css')),
    asset('', /^\/playground\.js$/, 'text/javascript', () => bundle('main.ts')),
    json(/^\/playground\/health$/, readHealth),
    json(/^\/playground\/project$/, readProject),
  ];
}

function json(pattern: RegExp, read: () => object): Route {
  return {
    label: '',
    pattern,
    handle(request, response) {
      requireGet(request);
      return Promise.resolve(sendJson(response, 200, read()));
    },
  };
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

function bundle(entry: string): Promise<string> {
  return bundleForBrowser(join(PAGE, entry), { format: 'esm', plugins: [sharedParts] });
}
