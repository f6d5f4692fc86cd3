import { realpathSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { $RefParser } from '@apidevtools/json-schema-ref-parser';
import { isRecord } from '../../../shared/values/json.js';
import { readText } from '../../common/read-text.js';
import { asNode, asText, type Node, type Resolve } from './node.js';

/** Parses a document, with the files in its folder that it refers to. It fetches nothing. */
export async function openDocument(path: string): Promise<{ root: Node; resolve: Resolve }> {
  readText(path);
  const file = realpathSync(path);
  function read({ url }: { url: string }): string {
    const other = realpathSync(fileURLToPath(new URL(url, 'file:')));
    const parts = relative(dirname(file), other).split(sep);
    if (other === file || !parts.some((part) => part.startsWith('.'))) return readText(other);
    throw new Error("It is hidden, or outside the document's folder.");
  }
  const parser = new $RefParser();
  const options = {
    continueOnError: true,
    resolve: { http: false, file: { read } },
    parse: { text: false, binary: false, yaml: { canParse: true } },
  };
  // What is wrong with a reference is said of each operation that needs it.
  const fault = await parser.resolve(file, options).then(
    () => undefined,
    (error: Error & { errors?: Error[] }) => error.errors?.[0] ?? error,
  );
  if (!isRecord(parser.schema))
    throw new Error(`${path} is no JSON or YAML document. ${fault?.message.split('\n')[0] ?? ''}`);
  for (const [place, value] of Object.entries(parser.$refs.values()))
    prepare(value, place === file ? undefined : pathToFileURL(place), new Set());
  return { root: parser.schema, resolve: createResolve(parser) };
}

/** For a schema that may refer only to its own parts. */
export async function openSchema(schema: object): Promise<Resolve> {
  const parser = new $RefParser();
  await parser.resolve(schema, { resolve: { external: false } });
  return createResolve(parser);
}

/** Applies YAML's merge keys, and has the references of another file say where they start from. */
function prepare(value: unknown, base: URL | undefined, seen: Set<unknown>): void {
  if (typeof value !== 'object' || value === null || seen.has(value)) return;
  seen.add(value);
  for (const child of Object.values(value)) prepare(child, base, seen);
  const node = asNode(value);
  if (base && asText(node.$ref)) node.$ref = new URL(asText(node.$ref), base).href;
  if (!node['<<']) return;
  for (const [key, child] of [node['<<']].flat().flatMap((part) => Object.entries(asNode(part))))
    if (!(key in node)) node[key] = child;
  delete node['<<'];
}

function createResolve({ $refs }: $RefParser): Resolve {
  const found = new Map<string, unknown>();
  return (reference) => {
    if (/^(https?:)?\/\//i.test(reference))
      throw new Error(`the reference ${reference} is to another host, and is not followed`);
    try {
      if (!found.has(reference))
        found.set(reference, $refs.get(reference.replace(/^file:\/\//, '')));
    } catch {
      found.set(reference, undefined);
    }
    const target = found.get(reference);
    if (isRecord(target) || typeof target === 'boolean') return target;
    throw new Error(`the reference ${reference} leads nowhere`);
  };
}
