import { existsSync } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { dependencyDirectories, FRAMEWORK } from '../../project/library.js';

/** What a bundle that never leaves this machine links to: slow to bundle, or native. */
export const LINKED_PACKAGES = [
  FRAMEWORK,
  '@google/genai',
  '@google-cloud/firestore',
  'google-auth-library',
  'libsql',
];

/** Lets bundles under `directory` import the packages left out of them, wherever it lies. */
export async function linkPackages(directory: string): Promise<void> {
  for (const name of LINKED_PACKAGES) {
    const link = join(directory, 'node_modules', name);
    if (existsSync(link)) continue;
    await mkdir(dirname(link), { recursive: true });
    await rm(link, { force: true });
    await symlink(findPackage(name), link, 'junction');
  }
}

export function findPackage(name: string): string {
  const found = dependencyDirectories.map((folder) => join(folder, name)).find(existsSync);
  if (found) return found;
  throw new Error(`The package ${name} is not installed. Run npm install.`);
}
