import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { readProse } from '../common/read-text.js';
import { scenarioSchema, type Scenario } from './scenario.js';
import { findLosses, toTypedValue } from './typed-text.js';

/** Reads files, and the YAML files in folders. A scenario may name `tools`, and read with `readers`. */
export function readScenarios(paths: string[], tools: string[], readers = tools): Scenario[] {
  const files = paths.flatMap((path) => {
    if (!existsSync(path)) throw new Error(`There is no ${path}.`);
    if (!statSync(path).isDirectory()) return [path];
    return readdirSync(path)
      .filter((name) => /\.ya?ml$/i.test(name))
      .sort()
      .map((name) => join(path, name));
  });
  if (files.length === 0) throw new Error(`There are no .yaml scenarios in ${paths.join(', ')}.`);
  return files.map((file) => readScenario(file, tools, readers));
}

function readScenario(file: string, tools: string[], readers: string[]): Scenario {
  const lineCounter = new LineCounter();
  // Text copied from a web page has no-break spaces, which YAML takes for letters.
  const text = readProse(file)
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Zs}/gu, ' ');
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  function fail(offset: number, message: string): never {
    throw new Error(`${file}:${lineCounter.linePos(offset).line}: ${message.replace(/\.?$/, '.')}`);
  }
  const [syntaxError] = document.errors;
  if (syntaxError) fail(syntaxError.pos[0], syntaxError.message);
  if (!document.contents) fail(0, 'the file is empty');
  const [loss] = findLosses(document);
  if (loss) fail(loss.offset, loss.message);

  const parsed = scenarioSchema.safeParse(toTypedValue(document));
  if (!parsed.success) {
    const { issues } = parsed.error;
    // A misspelt key is the cause of the missing one.
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
    const path =
      issue?.code === 'unrecognized_keys'
        ? [...issue.path, ...issue.keys.slice(0, 1)]
        : (issue?.path ?? []);
    fail(locate(document, path), `${path.join('.') || 'the file'}: ${issue?.message}`);
  }
  for (const list of ['calls', 'forbidden', 'refusals', 'effects', 'allowed'] as const) {
    for (const [index, { name }] of (parsed.data.expect[list] ?? []).entries()) {
      if (!tools.includes(name) && !['withdrawRequest', 'findTools'].includes(name))
        fail(
          locate(document, ['expect', list, index]),
          `there is no tool ${name}. There are: ${tools.join(', ')}`,
        );
    }
  }
  for (const [index, { name }] of (parsed.data.expect.reads ?? []).entries()) {
    if (!readers.includes(name))
      fail(
        locate(document, ['expect', 'reads', index]),
        `there is no read-only tool ${name}. There are: ${readers.join(', ') || 'none'}`,
      );
  }
  return { ...parsed.data, name: basename(file, extname(file)) };
}

/** Where the deepest part of `path` that the file has begins. */
function locate(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : locate(document, path.slice(0, -1));
}
