import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { defineImportedToolset } from 'surehand/import';
import { callTool } from 'surehand/testing';
import ts from 'typescript';
import { afterAll, onTestFinished } from 'vitest';
import { readOpenApi } from '../../infra/import/openapi/read-openapi.js';
import { writeImport } from '../../infra/import/write-import.js';
import { writeFiles } from '../build/fixture-project.js';
import { repository } from '../support/stack.js';

/** Call it at the top of a test file. Its folders are in the checkout, where generated code finds its imports. */
export function useProjects() {
  mkdirSync(join(repository, '.surehand'), { recursive: true });
  const parent = mkdtempSync(join(repository, '.surehand', 'import-'));
  afterAll(() => rmSync(parent, { recursive: true }));
  const createRoot = () => mkdtempSync(join(parent, 'a project-'));

  async function importDocument(document, { files = {}, root = createRoot(), ...options } = {}) {
    const source = typeof document === 'string' ? document : JSON.stringify(document);
    writeFiles(root, { 'api/shop.yaml': source, ...files });
    const api = await readOpenApi(join(root, 'api/shop.yaml'), { name: 'shop', ...options });
    return load(root, api);
  }
  return { createRoot, importDocument };
}

export async function load(root, api) {
  const report = writeImport(root, api).join('\n');
  const folder = join(root, 'functions', api.settings.name);
  const { default: operations } = await import(join(folder, 'operations.ts'));
  const { default: toolset } = await import(join(folder, 'toolset.ts'));
  const withRules = (more) => open(defineImportedToolset({ name: 'shop', operations, ...more }));
  return { root, folder, report, operations, withRules, ...open(toolset) };
}

function open(toolset) {
  const tools = Object.fromEntries(toolset.tools.map((tool) => [tool.name, tool]));
  const call = (name, args = {}, options = {}) =>
    callTool(tools[name], args, { roles: ['staff'], approve: true, ...options });
  return { toolset, tools, call };
}

/** Answers each request with the next of `answers`, as `[status, body, headers]` or a function, and then with 200. */
export async function startService(...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    const answer = answers.shift() ?? [200, { id: 'made' }];
    if (typeof answer === 'function') return answer(response);
    const [status, body = '', more] = answer;
    response.writeHead(status, more).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** Each is `file TScode message`, under this repository's own strict options. */
export function listTypeFaults(files) {
  const { config } = ts.readConfigFile(join(repository, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, repository);
  const program = ts.createProgram(files, { ...options, noUnusedLocals: true });
  return program
    .getSourceFiles()
    .filter(({ fileName }) => fileName.includes('/.surehand/'))
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ])
    .map(
      ({ file, code, messageText }) =>
        `${file.fileName.split('/').at(-1)} TS${code} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
}

export const json = (schema) => ({ required: true, content: { 'application/json': { schema } } });
export const object = (properties, more) => ({ type: 'object', properties, ...more });
export const string = { type: 'string' };
export const describing = (paths, more) => ({ openapi: '3.1.0', paths, ...more });
