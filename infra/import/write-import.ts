import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { variableOf } from '../../shared/import/operation.js';
import { readText } from '../common/read-text.js';
import { MARK, writeModules, writeToolset } from './code/write-modules.js';
import { listSecrets, type ImportedApi } from './imported.js';
import { listChanges, PINS, writePins } from './pins.js';

/** Writes `functions/{name}/`, and gives the lines that tell the user of it. */
export function writeImport(root: string, api: ImportedApi): string[] {
  const { settings, operations, skipped } = api;
  if (operations.length === 0)
    throw new Error(['There is nothing to import.', ...skipped.slice(0, 3)].join(' '));
  const folder = `functions/${settings.name}`;
  const read = (name: string): string | undefined =>
    existsSync(join(root, folder, name)) ? readText(join(root, folder, name)) : undefined;
  const files = { ...writeModules(api), [PINS]: writePins(operations) };
  const foreign = Object.keys(files).find((name) => read(name)?.includes(MARK) === false);
  if (foreign)
    throw new Error(`${folder}/${foreign} was not written by an import. Give another --name.`);

  const earlier = read(PINS);
  const changes = earlier === undefined ? [] : listChanges(earlier, operations);
  const own = read('toolset.ts') === undefined && { 'toolset.ts': writeToolset(api) };
  mkdirSync(join(root, folder), { recursive: true });
  for (const [name, text] of Object.entries({ ...files, ...own })) {
    if (text) writeFileSync(join(root, folder, name), text);
    else rmSync(join(root, folder, name), { force: true });
  }

  const count = operations.length + skipped.length;
  const reads = operations.filter((one) => one.settings.readOnly).map(({ name }) => name);
  return [
    `Imported ${operations.length} of ${count} operations into ${folder}/.`,
    ...skipped,
    ...changes,
    ...(reads.length > 0 ? [`Taken for reads, which run unasked: ${reads.join(', ')}.`] : []),
    `A tool is for the role staff, and ${reads.length > 0 ? 'any other ' : ''}asks first, until ${folder}/toolset.ts says otherwise.`,
    describeSettings(api),
  ];
}

function describeSettings(api: ImportedApi): string {
  const { settings, operations } = api;
  const urls = [...new Set(operations.map((one) => ({ ...settings, ...one.settings }).url))];
  const [variable, secrets] = [variableOf(settings.name, 'URL'), listSecrets(api).join(' and ')];
  const local = urls.includes(undefined)
    ? `Set ${variable} and ${secrets} in .env.`
    : `Set ${secrets} in .env. Calls go to ${urls.join(' and ')}, unless you set ${variable}.`;
  return `${local} For a deploy, ${variable} goes in the toolset's cloud.variables.`;
}
