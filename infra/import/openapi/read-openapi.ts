import type { Api } from '../../../shared/import/http/endpoint.js';
import {
  readCandidates,
  type Candidate,
  type ImportedApi,
  type ImportOptions,
} from '../imported.js';
import { asList, asNode, asText, follow, type Node } from '../schema/node.js';
import { openDocument } from '../schema/open-references.js';
import { SchemaReader } from '../schema/schema-reader.js';
import { readAuth, readSchemes } from './find-supplied.js';
import { readOperation, type Found } from './read-operation.js';

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options'];

export async function readOpenApi(file: string, options: ImportOptions): Promise<ImportedApi> {
  const { root, resolve } = await openDocument(file);
  if (!/^[23](\.|$)/.test(String(root.openapi ?? root.swagger)))
    throw new Error(`${file} is not an OpenAPI 3 or Swagger 2 document.`);
  const requests = new SchemaReader(resolve, 'request', new Set(['RegExp']));
  const reading = { root, resolve, requests, results: new SchemaReader(resolve, 'result') };

  const toCandidate = (found: Found): Candidate => ({
    id: asText(found.operation.operationId) || inventId(found),
    place: `${found.method} ${found.path}`,
    read() {
      const { operation, item } = found;
      const auth = readAuth(operation.security ?? root.security, options.name, reading);
      const read = readOperation(found, auth, reading);
      const url = [operation, item, root].map(readUrl).find(Boolean);
      return { ...read, settings: { ...read.settings, url } };
    },
  });
  const paths = Object.entries(asNode(root.paths)).filter(([path]) => !path.startsWith('x-'));
  const candidates = paths.flatMap(([path, given]) => {
    try {
      const item = follow(given, resolve);
      return METHODS.filter((method) => item[method]).map((method) =>
        toCandidate({ method: method.toUpperCase(), path, item, operation: asNode(item[method]) }),
      );
    } catch (error) {
      const read = (): never => {
        throw error;
      };
      return [{ id: path, place: path, read }];
    }
  });

  const imported = readCandidates(candidates, options);
  const all = imported.operations.map(({ settings }) => settings);
  const settings = { name: options.name, url: hoist(all, 'url'), auth: hoist(all, 'auth') };
  const needsToken = Object.keys(readSchemes(reading)).length > 0;
  return { ...imported, define: 'defineApi', settings, needsToken };
}

/** `GET /orders/{id}/lines` gives `getOrdersByIdLines`. */
function inventId({ method, path }: Found): string {
  const words = path.replaceAll('{', ' by ').match(/[\p{L}\d]+/gu) ?? [];
  const capitals = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return method.toLowerCase() + capitals.join('');
}

function readUrl({ servers, host, basePath, schemes }: Node): string | undefined {
  const scheme = asList(schemes).join() === 'http' ? 'http' : 'https';
  const [{ url, variables } = {}] = asList(servers).map(asNode);
  const text = host
    ? `${scheme}://${asText(host)}${asText(basePath)}`
    : asText(url)
        .replace(/^\/\//, 'https://')
        .replace(/\{(.*?)\}/g, (whole, name: string) =>
          String((asNode(asNode(variables)[name]).default as string | undefined) ?? whole),
        );
  return /^https?:\/\/[^{]+$/i.test(text) && URL.canParse(text) ? text : undefined;
}

/** Takes the commonest value out of the operations, so that the API says it once. */
function hoist<Key extends 'url' | 'auth'>(all: Partial<Api>[], key: Key): Partial<Api>[Key] {
  const groups = new Map<string, Partial<Api>[]>();
  for (const settings of all) {
    const text = JSON.stringify([settings[key]]);
    groups.set(text, [...(groups.get(text) ?? []), settings]);
  }
  // An operation without a value must not come by another's.
  const sorted = [...groups.values()].sort((first, second) => second.length - first.length);
  const largest = groups.get('[null]') ?? sorted[0] ?? [];
  const value = largest[0]?.[key];
  for (const settings of largest) delete settings[key];
  return value;
}
