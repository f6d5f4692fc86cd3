import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const HEAD = `import type { Routes } from '../../shared/agent/routes/route.js';
  import { closeRequest, newSessionRequest } from '../../shared/api/requests.js';
  import type { Requester } from '../../shared/client/create-requester.js';
  declare const request: Requester;
  declare function handle<R extends keyof Routes>(route: R, handler: Routes[R]): void;
  const created = { status: 201, body: { sessionId: 'a' } } as const;`;

const FITTING = [
  `handle('POST /sessions', async (_, { readBody }) => (await readBody(newSessionRequest), created))`,
  `handle('GET /inbox', async (_, { query }) => (query.get('cursor'), { status: 200, body: { items: [] } }))`,
  `handle('POST /ag-ui', async () => 'streamed' as const)`,
  `(await request('POST /sessions/{sessionId}/messages', { sessionId: 'a', body: { text: 'b' } })).reply`,
];
const UNFITTING = [
  `handle('POST /sessions', async (_, { readBody }) => (await readBody(closeRequest), created))`,
  `handle('POST /sessions', async () => ({ ...created, status: 200 }))`,
  `handle('POST /sessions', async () => ({ status: 201, body: {} }))`,
  `handle('POST /sessions', async () => 'streamed' as const)`,
  `handle('DELETE /user', async () => {})`,
  `handle('GET /inbox', async (_, { query }) => (query.get('after'), { status: 200, body: { items: [] } }))`,
  `const all: Routes = {} as Omit<Routes, 'GET /audit'>`,
  `request('PUT /sessions', {})`,
  `request('DELETE /sessions/{sessionId}', {})`,
  `request('POST /wakeups', { body: { ticket: 1 } })`,
  `request('GET /inbox', { query: { after: 'a' } })`,
  `(await request('GET /inbox', { query: {} })).records`,
];

test('a handler or a call compiles only if it fits its row of the route table', () => {
  const path = resolve(import.meta.dirname, 'routes.ts');
  const lines = [...HEAD.split('\n'), ...FITTING, ...UNFITTING];
  const { options } = ts.getParsedCommandLineOfConfigFile('tsconfig.json', {}, ts.sys);
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (resolve(name) === path ? lines.join(';\n') : ts.sys.readFile(name));
  const program = ts.createProgram([path], options, host);
  const file = program.getSourceFile(path);

  const faulty = program
    .getSemanticDiagnostics(file)
    .map(({ start }) => lines[file.getLineAndCharacterOfPosition(start).line]);
  expect([...new Set(faulty)]).toEqual(UNFITTING);
}, 120_000);
