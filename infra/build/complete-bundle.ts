import type { Bundle } from './bundle.js';
import { readPackageFile } from './installed-package.js';
import { FRAMEWORK, libraryPackage } from './library.js';
import { findPackage } from './link-packages.js';
import { isInstalled } from './packages-plugin.js';
import { findLocked, findOrigin, pruneLock, refuseLocalPackage } from './prune-lock.js';
import type { Locked } from './prune-lock.js';
import { stabilizePaths } from './stabilize-paths.js';

const NAME = 'surehand-function';

/** Turns a bundle that runs on this machine into a folder that installs and runs on any. */
export function completeBundle(root: string, bundle: Bundle): Bundle {
  const installed = { [FRAMEWORK]: findPackage(FRAMEWORK), ...bundle.links };
  const dependencies: Record<string, string> = {};
  const roots = new Map<string, Locked>();
  for (const [name, directory] of Object.entries(installed).sort()) {
    if (!isInstalled(directory)) throw refuseLocalPackage(name);
    const locked = findLocked(directory);
    if (locked) roots.set(name, locked);
    dependencies[name] = (locked && findOrigin(locked.entry)) ?? pinVersion(name, directory);
  }

  const { engines } = libraryPackage;
  const files = stabilizePaths(root, bundle);
  files['.gcloudignore'] = '.gcloudignore\nnode_modules/\n.env*\n*.local\n*.log\n';
  files['package.json'] = formatJson({
    name: NAME,
    private: true,
    type: 'module',
    main: 'index.js',
    engines,
    // Empty, it tells Cloud Build that there is nothing left to build.
    scripts: { 'gcp-build': '' },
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
  return { ...bundle, files, links: {} };
}

function pinVersion(importedAs: string, directory: string): string {
  const { name = importedAs, version } = readPackageFile(directory);
  if (!version) throw new Error(`The package ${importedAs} has no version to pin.`);
  return name === importedAs ? version : `npm:${name}@${version}`;
}

function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
