import { listSecrets, type ImportedApi, type ImportedOperation } from '../imported.js';
import { listDefinitions, type Definition, type Shape } from '../schema/shape.js';
import { enclose, quote, writeEntries, writeKey, writeLiteral } from './write-literal.js';
import { writeType } from './write-type.js';
import { writeZod } from './write-zod.js';

export const MARK = 'Written by `surehand import`';
const HEADING = `// ${MARK}, and replaced by the next one. Your rules go in toolset.ts.`;

/** The generated modules, by file name. One that would be empty has no text. */
export function writeModules(api: ImportedApi): Record<string, string | undefined> {
  const { define, settings, operations } = api;
  const gather = (shapes: Shape[]): Definition[] =>
    [...new Set(shapes.flatMap(listDefinitions))].sort((a, b) => (a.name < b.name ? -1 : 1));
  const schemas = gather(operations.map(({ parameters }) => parameters));
  const results = gather(operations.map(({ result }) => result));
  const isTyped = operations.some(({ result }) => result.kind !== 'any');
  const isMcp = define === 'defineMcpServer';
  const names = [...(isMcp ? [] : [define]), ...(isTyped ? ['typeOf'] : [])];
  const imports = [
    ...(names.length > 0 ? [`import { ${names.join(', ')} } from 'surehand/import';`] : []),
    ...(isMcp ? [`import { ${define} } from 'surehand/import/mcp';`] : []),
    "import * as z from 'zod';",
    ...(results.length > 0 ? ["import type * as results from './results.js';"] : []),
    ...(schemas.length > 0 ? ["import * as schemas from './schemas.js';"] : []),
  ];
  return {
    'operations.ts': join([
      imports.join('\n'),
      `const operation = ${define}(${writeLiteral(settings)});`,
      `export default ${enclose('{}', operations.map(writeOperation))};`,
    ]),
    'schemas.ts': schemas[0] && join(["import * as z from 'zod';", ...schemas.map(writeSchema)]),
    'results.ts': results[0] && join(results.map(writeResult)),
  };
}

/** The user's file, as it begins. */
export function writeToolset(api: ImportedApi): string {
  const { settings, operations, needsToken } = api;
  const all = listSecrets(api);
  // Only some operations may want a second credential.
  const [secrets, optionalSecrets] = needsToken ? [all.slice(0, 1), all.slice(1)] : [[], all];
  const cloud = Object.entries({ secrets, optionalSecrets }).filter(([, names]) => names[0]);
  const example = operations.find((one) => one.settings.readOnly) ?? operations[0];
  return `import { defineImportedToolset } from 'surehand/import';
import operations from './operations.js';

// This file is yours, and a later import leaves it alone.
export default defineImportedToolset({
  name: ${quote(settings.name)},
  operations,
  cloud: ${writeLiteral(Object.fromEntries(cloud)).replaceAll('\n', '\n  ')},
  // The credential reaches every customer's data, so a tool is for staff until you give it roles.
  // Name it here to set any option of defineTool, to fill a parameter, or to select from its result.
  tools: {
    // ${writeKey(example?.name ?? '')}: { roles: ['support'] },
  },
});
`;
}

function join(blocks: string[]): string {
  return `${HEADING}\n${blocks.join('\n\n')}\n`;
}

function writeOperation(operation: ImportedOperation): string {
  const { name, description, settings, parameters, result } = operation;
  const type = writeType(result, (definition) => `results.${definition.name}`);
  const entries = [
    ...writeEntries({ description, ...settings }),
    `parameters: () => ${writeZod(parameters, 'schemas.')}`,
    ...(result.kind === 'any' ? [] : [`result: typeOf<${type}>()`]),
  ];
  return `${writeKey(name)}: operation(${enclose('{}', entries)})`;
}

/** Lazy, so that none is built before it is used. TypeScript cannot infer the type of one that holds itself. */
function writeSchema(definition: Definition): string {
  const { name } = definition;
  const value = `z.lazy(() => ${writeZod(definition.read(), '')})`;
  if (!isRecursive(definition)) return `export const ${name} = ${value};`;
  const type = writeType(definition.read(), (other) =>
    isRecursive(other) ? other.name : `z.input<typeof ${other.name}>`,
  );
  return `export type ${name} = ${type};\nexport const ${name}: z.ZodType<${name}, ${name}> = ${value};`;
}

function writeResult(definition: Definition): string {
  return `export type ${definition.name} = ${writeType(definition.read(), ({ name }) => name)};`;
}

const recursive = new WeakMap<Definition, boolean>();

function isRecursive(definition: Definition): boolean {
  if (!recursive.has(definition))
    recursive.set(definition, listDefinitions(definition.read()).includes(definition));
  return recursive.get(definition) === true;
}
