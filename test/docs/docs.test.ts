import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeModules } from '../../infra/import/code/write-modules.js';
import { readOpenApi } from '../../infra/import/openapi/read-openapi.js';
import { readPage } from './read-page.js';

const root = resolve(import.meta.dirname, '../..');
const read = (path) => readFileSync(join(root, path), 'utf8');
const load = (path) => ({ path, ...readPage(read(path)) });
const pages = globSync(['README.md', 'CHANGELOG.md', 'docs/**/*.md'], { cwd: root }).map(load);

const importShop = async (path) =>
  writeModules(await readOpenApi(join(root, path), { name: 'shop' }));

/** The files that samples import and their page does not show, by their folder. */
const unshown = {
  'README.md.samples': { 'services.ts': read('test/docs/readme-services.ts') },
  'docs/import.md.samples/functions/shop': await importShop('test/import/shop.yaml'),
  'docs/tutorial.md.samples/functions/shop': await importShop('docs/shop-api/openapi.yaml'),
  'docs/tutorial.md.samples/shop-api': { 'shop.ts': read('docs/shop-api/shop.ts') },
};

const faulty = {
  path: 'docs/faulty.md',
  ...readPage(
    [
      '# Here',
      '```ts',
      "import { defineTool, missing } from 'surehand';",
      'defineTool(1);',
      'export const echo = (value) => value;',
      '```',
      '[a](tools.md#order) [b](#here) [c](https://example.com) `[d](code.md)`',
      '[e](missing.md) [f](tools.md#missing) [g](#missing)',
    ].join('\n'),
  ),
};

/** A page's named samples can import each other. Of two with one name, they get the later. */
function placeSample(page, sample, samples) {
  const { file = 'sample.ts', line } = sample;
  const isLatest = sample === samples.findLast((other) => other.file === file);
  return join(root, `${page}.samples`, isLatest ? file : `${file}.${line}.ts`);
}

/** Compiles all samples in one program, against the source. Each fault is `page:line TScode …`. */
function compileSamples(pages) {
  const samples = new Map(
    pages.flatMap(({ path, samples }) =>
      samples.map((sample) => [placeSample(path, sample, samples), { path, ...sample }]),
    ),
  );
  for (const [folder, files] of Object.entries(unshown))
    for (const [name, code = ''] of Object.entries(files))
      samples.set(join(root, folder, name), { path: `${folder}/${name}`, line: 0, code });
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => samples.get(name)?.code ?? ts.sys.readFile(name);
  host.fileExists = (name) => samples.has(name) || ts.sys.fileExists(name);
  host.directoryExists = (name) => name.includes('.md.samples') || ts.sys.directoryExists(name);
  const program = ts.createProgram([...samples.keys()], options, host);

  return [...samples].flatMap(([name, { path, line }]) => {
    const file = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start, code, messageText }) =>
        `${path}:${line + file.getLineAndCharacterOfPosition(start).line} TS${code} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  });
}

function findBrokenLinks(page) {
  return page.links.filter((link) => {
    if (/^[a-z]+:/.test(link)) return false;
    const [file, anchor] = link.split('#');
    if (!file) return !page.anchors.includes(anchor);
    const target = resolve(root, dirname(page.path), file);
    if (!existsSync(target)) return true;
    return anchor !== undefined && !load(relative(root, target)).anchors.includes(anchor);
  });
}

describe('samples', () => {
  const isPlanted = (fault) => fault.startsWith(faulty.path);
  let faults;
  beforeAll(() => {
    faults = compileSamples([...pages, faulty]);
  });

  test('all compile under strict TypeScript', () => {
    expect(pages.flatMap(({ samples }) => samples)).not.toEqual([]);
    expect(faults.filter((fault) => !isPlanted(fault))).toEqual([]);
  });

  test('a missing export, a wrong argument and an implicit any are found', () => {
    expect(faults.filter(isPlanted).map((fault) => fault.split(' ', 2).join(' '))).toEqual([
      'docs/faulty.md:3 TS2305',
      'docs/faulty.md:4 TS2345',
      'docs/faulty.md:5 TS7006',
    ]);
  });
});

describe('links', () => {
  test.each(pages)('those of $path resolve', (page) => {
    expect(findBrokenLinks(page)).toEqual([]);
  });

  test('a missing page or heading is found', () => {
    expect(findBrokenLinks(faulty)).toEqual(['missing.md', 'tools.md#missing', '#missing']);
  });
});

test('every source file that the architecture page names is there', () => {
  const sources = globSync('{shared,infra,functions,test}/**/*.ts');
  const named = read('docs/maintainers/architecture.md').match(/(?<=`)[\w/.-]+\.ts(?=`)/g);
  const exists = (name) => sources.some((path) => `/${path}`.endsWith(`/${name}`));
  expect(named.length).toBeGreaterThan(15);
  expect(named.filter((name) => !name.startsWith('vitest') && !exists(name))).toEqual([]);
});
