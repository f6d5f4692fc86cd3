import { FRAMEWORK } from '../../project/library.js';
import { layOutFiles } from '../needs/lay-out-files.js';
import type { FunctionDraft } from '../needs/meet-needs.js';
import { readPackageFile } from '../packages/installed-package.js';
import { findPackage } from '../packages/link-packages.js';
import { isInstalled } from '../packages/packages-plugin.js';
import { findLocked, findOrigin, pruneLock, refuseLocalPackage } from '../packages/prune-lock.js';
import type { Locked } from '../packages/prune-lock.js';
import type { Bundle } from './bundle.js';
import { CACHE_FILES, FILL_SCRIPT } from './compile-cache.js';
import { stabilizePaths } from './stabilize-paths.js';

const NAME = 'surehand-function';
// The buildpack may build native packages with this Node, so it must be the base image's.
const engines = { node: '24.x' };

/** Makes a folder that installs and runs on any machine. */
export function completeBundle(root: string, draft: FunctionDraft): Bundle {
  const installed = { [FRAMEWORK]: findPackage(FRAMEWORK), ...draft.links };
  const dependencies: Record<string, string> = {};
  const roots = new Map<string, Locked>();
  for (const [name, directory] of Object.entries(installed).sort()) {
    if (!isInstalled(directory)) throw refuseLocalPackage(name);
    const locked = findLocked(directory);
    if (locked) roots.set(name, locked);
    dependencies[name] = (locked && findOrigin(locked.entry)) ?? pinVersion(name, directory);
  }

  const { code, shipped } = layOutFiles(root, draft);
  const { directory, sources } = draft;
  const files = stabilizePaths(root, { directory, files: { ...draft.files, 'index.js': code } });
  Object.assign(files, CACHE_FILES);
  files['.gcloudignore'] = writeIgnoreFile(Object.keys(shipped));
  files['package.json'] = formatJson({
    name: NAME,
    private: true,
    type: 'module',
    main: 'index.js',
    engines,
    scripts: { 'gcp-build': FILL_SCRIPT },
    dependencies,
  });
  // `npm ci` refuses a lock that lacks a dependency, so it is whole or absent.
  if (roots.size === Object.keys(dependencies).length) {
    files['package-lock.json'] = formatJson({
      name: NAME,
      lockfileVersion: 3,
      requires: true,
      packages: { '': { name: NAME, dependencies, engines }, ...pruneLock(roots) },
    });
  }
  return { directory, files, shipped, sources, links: {} };
}

function writeIgnoreFile(shipped: string[]): string {
  const kept = shipped.flatMap((path) =>
    [...path.matchAll(/\.(local|log)(?=\/|$)/g)].map(
      ({ 0: ending, index }) => `!/${path.slice(0, index).replace(/[*?[\\]/g, '\\$&')}${ending}\n`,
    ),
  );
  return [
    '.gcloudignore\nnode_modules/\n.compile-cache/\n.env*\n*.local\n*.log\n',
    ...new Set(kept),
  ].join('');
}

function pinVersion(importedAs: string, directory: string): string {
  const { name = importedAs, version } = readPackageFile(directory);
  if (!version) throw new Error(`The package ${importedAs} has no version to pin.`);
  return name === importedAs ? version : `npm:${name}@${version}`;
}

function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
